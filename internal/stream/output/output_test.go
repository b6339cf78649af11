package output_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/event"
	"github.com/restamp/restamp/internal/stream/input"
	"github.com/restamp/restamp/internal/stream/output"
)

// write copies the events of a text to dst, in one batch, and returns the failures.
func write(t testing.TB, dst *output.Destination, name, text string) (failures []string, err error) {
	var batch output.Batch
	for item, err := range input.Events([]input.Source{input.FromReader(name, strings.NewReader(text))}, input.Options{}, nil) {
		if err != nil || item.Err != nil {
			t.Fatal(err, item)
		}
		if err := dst.Encode(&batch, item.Event, item.Record); err != nil {
			failures = append(failures, diag.ForUsers(err))
		}
	}
	return failures, dst.Write(&batch)
}

// save writes and commits the events of an NDJSON text.
func save(t testing.TB, o output.Options, text string) (failures []string, err error) {
	dst, err := output.Open(o, nil, nil)
	if err != nil {
		return nil, err
	}
	defer dst.Abort()
	if failures, err = write(t, dst, "", text); err != nil {
		return nil, err
	}
	return failures, dst.Commit()
}

type tree = map[string]string

func inFolderWith(t *testing.T, files tree) {
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func wantTree(t *testing.T, want tree) {
	t.Helper()
	got := tree{}
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && (!d.IsDir() || strings.Contains(path, ".restamp")) {
			text, _ := os.ReadFile(path)
			got[path] = string(text)
		}
		return err
	})
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestEncodings(t *testing.T) {
	csv, tsv := output.Options{Format: output.CSV}, output.Options{Format: output.TSV}
	for _, c := range []struct {
		name, file, text string
		options          output.Options
		want, failure    string
	}{
		{name: "kinds", options: csv, text: `{"a":1.10,"b":null,"c":[1,"x"],"d":"x\ny","e":true}`, want: "a,b,c,d,e\n1.10,,\"[1,\"\"x\"\"]\",\"x\ny\",true\n"},
		{name: "order and gaps", options: csv, text: "{\"a\":1,\"b\":2}\n{\"b\":3,\"a\":0,\"a\":4}\n{\"b\":5}\n{}", want: "a,b\n1,2\n4,3\n,5\n\"\",\n"},
		{name: "another field", options: csv, text: "{\"a\":1}\n{\"a\":2,\"b\":3}", want: "a\n1\n", failure: `"b" is not a column`},
		{name: "empty first event", options: csv, text: "{}\n{\"a\":1}", want: "a\n1\n", failure: "no fields"},
		{name: "columns", options: output.Options{Format: output.CSV, Columns: []string{"b", "a"}}, text: `{"a":1}`, want: "b,a\n,1\n"},
		{name: "columns and no rows", options: output.Options{Format: output.CSV, Columns: []string{"a"}}, want: "a\n"},
		{name: "formulas", options: csv, text: `{"=a":"=1","b":"@x","c":"\t+A1","d":"-2+3","e":"-2.5","f":-1e3,"g":"-"}`,
			want: "'=a,b,c,d,e,f,g\n'=1,'@x,'\t+A1,'-2+3,-2.5,-1e3,-\n"},
		{name: "a table's own formulas", options: csv, file: "in.csv", text: "=a;b\n=1+1;-x,y\n", want: "=a;b\n=1+1;-x,y\n"},
		{name: "TSV to CSV", options: csv, file: "in.tsv", text: "a\tb\n1\t5\" pipe\n", want: "a,b\n1,\"5\"\" pipe\"\n"},
		{name: "TSV", options: tsv, text: `{"a":"5\" pipe","b":"x\ty","c":"\"q"}`, want: "a\tb\tc\n5\" pipe\t\"x\ty\"\t\"\"\"q\"\n"},
		{name: "field", options: output.Options{Field: "a.b"}, text: `{"a":{"b":"x\"y"}}` + "\n{\"a\":{\"b\":[1]}}\n{}", want: "x\"y\n[1]\n", failure: "no a.b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out bytes.Buffer
			dst, err := output.Open(c.options, &out, nil)
			if err != nil {
				t.Fatal(err)
			}
			failures, err := write(t, dst, c.file, c.text)
			failure := strings.Join(failures, "\n")
			if err := errors.Join(err, dst.Commit()); err != nil || out.String() != c.want || !strings.Contains(failure, c.failure) || (failure == "") != (c.failure == "") {
				t.Errorf("got %q, %q, %v; want %q", out.String(), failure, err, c.want)
			}
		})
	}
}

func TestOptionMistakes(t *testing.T) {
	for _, o := range []output.Options{
		{Format: "xml"}, {Append: true, Overwrite: true}, {Field: "a", Format: output.CSV}, {Field: "a["}, {Columns: []string{"a"}},
		{Path: "a.csv", Columns: []string{"a", "a"}}, {Path: "{a"}, {Path: "a}"}, {Path: "{}"}, {Path: "{a}/../b"}, {Path: "{a}/"},
	} {
		if o.Validate() == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}

func TestFileAppearsOnlyOnCommit(t *testing.T) {
	for _, path := range []string{"out", "{a}", "new/{a}"} {
		inFolderWith(t, tree{"out": "old"})
		dst, err := output.Open(output.Options{Path: path, Overwrite: true}, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := write(t, dst, "", `{"a":"out"}`); err != nil {
			t.Fatal(err)
		}
		dst.Abort()
		wantTree(t, tree{"out": "old"})
		if _, err := os.Stat("new"); err == nil {
			t.Error("an aborted run left a folder")
		}
	}
}

func TestReplacingKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and modes")
	}
	inFolderWith(t, tree{"real": "old"})
	if err := errors.Join(os.Symlink("real", "link"), os.Chmod("real", 0o640)); err != nil {
		t.Fatal(err)
	}
	inputs, _ := input.Files([]string{"real"}, nil)
	if _, err := output.Open(output.Options{Path: "link", Append: true}, nil, inputs); err == nil {
		t.Error("an input can be appended to")
	}
	dst, err := output.Open(output.Options{Path: "link"}, nil, inputs)
	if err != nil || !dst.ReplacesInput() {
		t.Fatal("the input is not recognised through its link: ", err)
	}
	if _, err := write(t, dst, "", "{}"); err != nil || dst.Commit() != nil {
		t.Fatal(err)
	}
	wantTree(t, tree{"real": "{}\n", "link": "{}\n"})
	if info, _ := os.Stat("real"); info.Mode() != 0o640 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestALinkToANewFileIsFollowed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links")
	}
	inFolderWith(t, tree{"a/other": ""})
	if err := os.Symlink("../real", "a/link"); err != nil {
		t.Fatal(err)
	}
	if _, err := save(t, output.Options{Path: "a/link"}, "{}"); err != nil {
		t.Fatal(err)
	}
	wantTree(t, tree{"a/other": "", "a/link": "{}\n", "real": "{}\n"})
}

func TestInputThatGrewIsNotReplaced(t *testing.T) {
	inFolderWith(t, tree{"log": "one\n"})
	inputs, _ := input.Files([]string{"log"}, nil)
	dst, err := output.Open(output.Options{Path: "log"}, nil, inputs)
	if err := errors.Join(err, os.WriteFile("log", []byte("one\ntwo\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if dst.Commit() == nil {
		t.Error("the commit succeeded")
	}
	dst.Abort()
	wantTree(t, tree{"log": "one\ntwo\n"})
}

func TestAppend(t *testing.T) {
	inFolderWith(t, tree{"cut.ndjson": "{}", "old.csv": "b;a\n1;2\n", "x.tsv": "b\n1\n"})
	for _, path := range []string{"cut.ndjson", "old.csv", "new.csv", "new.csv"} {
		if _, err := save(t, output.Options{Path: path, Append: true}, `{"a":"x"}`); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := save(t, output.Options{Path: "{a}.tsv", Append: true}, `{"a":"x"}`); err == nil {
		t.Error("a row was added under another table's header")
	}
	wantTree(t, tree{"cut.ndjson": "{}\n{\"a\":\"x\"}\n", "old.csv": "b;a\n1;2\n;x\n", "new.csv": "a\nx\nx\n", "x.tsv": "b\n1\n"})
}

func TestAppendRefusesWhatItWouldSpoil(t *testing.T) {
	files := tree{"wide.ndjson": "\xff\xfe{\x00}\x00", "packed.ndjson": "\x1f\x8b\x08"}
	inFolderWith(t, files)
	for path, want := range map[string]string{"wide.ndjson": "UTF-16", "packed.ndjson": "compressed"} {
		if _, err := save(t, output.Options{Path: path, Append: true}, `{"a":"x"}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	wantTree(t, files)
}

func TestAppendFollowsRotation(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be moved")
	}
	inFolderWith(t, nil)
	dst, err := output.Open(output.Options{Path: "x.csv", Append: true, Sync: true}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer dst.Abort()
	for i, rotate := range []func() error{
		func() error { return os.Rename("x.csv", "moved") },
		func() error { return os.Remove("x.csv") },
		func() error { return os.Truncate("x.csv", 0) },
		dst.Commit,
	} {
		if _, err := write(t, dst, "", fmt.Sprintf(`{"a":%d}`, i)); errors.Join(err, rotate()) != nil {
			t.Fatal(i, err)
		}
	}
	wantTree(t, tree{"moved": "a\n0\n", "x.csv": "a\n3\n"})
}

func TestCompressedByName(t *testing.T) {
	for ext, magic := range map[string]string{".csv.gz": "\x1f\x8b", ".ndjson.zst": "\x28\xb5"} {
		for _, stem := range []string{"x", "{a}"} {
			inFolderWith(t, nil)
			for _, appending := range []bool{false, true} {
				if _, err := save(t, output.Options{Path: stem + ext, Append: appending}, `{"a":"x"}`); err != nil {
					t.Fatal(err)
				}
			}
			packed, _ := os.ReadFile("x" + ext)
			if got := readBack(t, "x"+ext, string(packed)); !bytes.HasPrefix(packed, []byte(magic)) || !slices.Equal(got, []string{"x", "x"}) {
				t.Errorf("%s%s holds %q", stem, ext, got)
			}
		}
	}
}

func TestAppendRefusesATornArchive(t *testing.T) {
	for _, ext := range []string{".gz", ".zst"} {
		inFolderWith(t, nil)
		var whole [2][]byte
		for i := range whole {
			if _, err := save(t, output.Options{Path: "x" + ext, Append: true}, `{"a":"x"}`); err != nil {
				t.Fatal(err)
			}
			whole[i], _ = os.ReadFile("x" + ext)
		}
		for size := 1; size < len(whole[1]); size++ {
			if size == len(whole[0]) {
				continue
			}
			torn := tree{"x" + ext: string(whole[1][:size])}
			inFolderWith(t, torn)
			for _, stem := range []string{"x", "{a}"} {
				if _, err := save(t, output.Options{Path: stem + ext, Append: true}, `{"a":"x"}`); err == nil || !strings.Contains(err.Error(), "move it aside") {
					t.Errorf("%s%s, cut to %d bytes: got %v", stem, ext, size, err)
				}
			}
			wantTree(t, torn)
		}
	}
}

func TestAppendToAnotherProgramsArchive(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"x.gz", `{"a":"no line end"}`, "no line end,x"},
		{"x.csv.gz", "a\nno line end", "no line end,x"},
		{"x.csv.gz", "", "x"},
	} {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		w.Name = "x"
		_, _ = w.Write([]byte(c.text))
		_ = w.Close()
		inFolderWith(t, tree{c.name: packed.String()})
		failures, err := save(t, output.Options{Path: c.name, Append: true}, `{"a":"x"}`)
		after, _ := os.ReadFile(c.name)
		if got := strings.Join(readBack(t, c.name, string(after)), ","); got != c.want || failures != nil || err != nil {
			t.Errorf("%s with %q: got %q, %q, %v", c.name, c.text, got, failures, err)
		}
	}
}

func TestArchiveDependsOnlyOnItsText(t *testing.T) {
	var lines, want []string
	for i := range 12_000 {
		want = append(want, strings.Repeat(fmt.Sprint(i*i), 40))
		lines = append(lines, `{"a":"`+want[i]+"\"}\n")
	}
	inFolderWith(t, nil)
	for _, name := range []string{"x.gz", "x.zst"} {
		archives := map[string]bool{}
		for _, batchSize := range []int{700, len(lines)} {
			dst, _ := output.Open(output.Options{Path: name}, nil, nil)
			for batch := range slices.Chunk(lines, batchSize) {
				if _, err := write(t, dst, "", strings.Join(batch, "")); err != nil {
					t.Fatal(err)
				}
			}
			err := dst.Commit()
			packed, _ := os.ReadFile(name)
			archives[string(packed)] = true
			if err != nil || len(archives) > 1 || !slices.Equal(readBack(t, name, string(packed)), want) {
				t.Errorf("%s in batches of %d differs: %v", name, batchSize, err)
			}
		}
	}
}

func readBack(t *testing.T, name, text string) (values []string) {
	for item, err := range input.Events([]input.Source{input.FromReader(name, strings.NewReader(text))}, input.Options{}, nil) {
		if err != nil || item.Err != nil {
			t.Fatalf("%q: %v %v", text, err, item)
		}
		for _, value := range item.Event.All() {
			values = append(values, strings.Clone(value.Text()))
		}
	}
	return values
}

func TestPathValuesStayInside(t *testing.T) {
	inFolderWith(t, nil)
	bad := []string{`".."`, `"a/../../b"`, `"/etc"`, `"."`, `"a//b"`, `""`, `null`, `{}`, `"a\u0000"`, `"` + strings.Repeat("x", 256) + `"`}
	text := "{}\n"
	for _, value := range append(bad, `"{__p}/*"`, `7`) {
		text += `{"__p":0,"__p":` + value + "}\n"
	}
	if runtime.GOOS == "windows" {
		text = strings.Replace(text, "/*", "/x", 1)
	}
	failures, err := save(t, output.Options{Path: "out/{{x}}/{__p}/e"}, text)
	if err != nil || len(failures) != len(bad)+1 {
		t.Errorf("got %q, %v", failures, err)
	}
	if runtime.GOOS != "windows" {
		wantTree(t, tree{"out/{x}/{__p}/*/e": "{}\n", "out/{x}/7/e": "{}\n"})
	}
}

func TestExistingPartitionStopsEverything(t *testing.T) {
	inFolderWith(t, nil)
	dst, _ := output.Open(output.Options{Path: "{p}"}, nil, nil)
	if _, err := write(t, dst, "", "{\"p\":\"a\"}\n{\"p\":\"b\"}"); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("b", []byte("from another run"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := dst.Commit(); err == nil || !strings.Contains(diag.ForUsers(err), "--append") {
		t.Errorf("got %v", err)
	}
	dst.Abort()
	wantTree(t, tree{"b": "from another run"})
}

func TestAValueThatCannotBeAPathFailsAlone(t *testing.T) {
	for _, appends := range []bool{false, true} {
		inFolderWith(t, tree{"file": "", "folder.txt/x": ""})
		_, _ = save(t, output.Options{Path: "{__p}.txt", Append: appends}, `{"__p":"a.txt/b"} {"__p":"a"} {"__p":"file/a"} {"__p":"folder"}`)
		failures, err := save(t, output.Options{Path: "o/{__p}", Append: appends}, `{"__p":"a"} {"__p":"a/secret"} {"__p":"b/c"} {"__p":"b"}`)
		if err != nil || len(failures) != 2 || strings.Contains(failures[0], "secret") {
			t.Errorf("got %q, %v", failures, err)
		}
		wantTree(t, tree{"file": "", "folder.txt/x": "", "a.txt": "{}\n", "o/a": "{}\n", "o/b/c": "{}\n"})
	}
}

func TestSalvageReturnsWhatPartitionsCouldNotTake(t *testing.T) {
	inFolderWith(t, nil)
	dst, _ := output.Open(output.Options{Path: "{__p}.txt"}, nil, nil)
	for _, text := range []string{`{"__p":"a","n":1}`, `{"__p":"b","n":2}`} {
		if _, err := write(t, dst, "", text); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile("b.txt", nil, 0o600); err != nil || dst.Commit() == nil {
		t.Fatal("the commit succeeded, or ", err)
	}
	aside, unwritten := dst.Salvage()
	if first, _ := os.ReadFile(filepath.Join(aside, "a.txt")); string(first)+string(unwritten) != "{\"n\":1}\n{\"n\":2}\n" {
		t.Errorf("got %q and %q", first, unwritten)
	}
}

func TestManyPartitionsKeepTheirOrder(t *testing.T) {
	inFolderWith(t, nil)
	dst, _ := output.Open(output.Options{Path: "{__p}/e.csv"}, nil, nil)
	want := tree{}
	for round := range 3 {
		var text strings.Builder
		for p := range 600 {
			fmt.Fprintf(&text, "{\"n\":%d,\"__p\":%d}\n", round, p)
			want[fmt.Sprint(p, "/e.csv")] = "n\n0\n1\n2\n"
		}
		if _, err := write(t, dst, "", text.String()); err != nil {
			t.Fatal(err)
		}
	}
	if err := dst.Commit(); err != nil {
		t.Fatal(err)
	}
	wantTree(t, want)
}

// FuzzTableRoundTrip checks that any cells are read back as they were written, apart from a formula's quote.
func FuzzTableRoundTrip(f *testing.F) {
	f.Add("x,\"\n", "\t=1", true)
	f.Add(" \t", "", false)
	f.Add("\x00 a", "b", true)
	f.Add("\x1ea", "b", false)
	f.Fuzz(func(t *testing.T, a, b string, tabs bool) {
		isControl := func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\r\n", r) }
		if !utf8.ValidString(a) || !utf8.ValidString(b) || strings.IndexFunc(a+b, isControl) != strings.LastIndexFunc(a+b, isControl) {
			return // a reader refuses what is not UTF-8, or does not look like text
		}
		format := map[bool]output.Format{false: output.CSV, true: output.TSV}[tabs]
		var (
			out   bytes.Buffer
			batch output.Batch
			ev    event.Object
		)
		ev.Add("a", event.Text(a))
		ev.Add("b", event.Text(b))
		dst, _ := output.Open(output.Options{Format: format}, &out, nil)
		if err := errors.Join(dst.Encode(&batch, &ev, nil), dst.Write(&batch)); err != nil {
			t.Fatal(err)
		}
		got := readBack(t, "t."+string(format), out.String())
		if !slices.EqualFunc(got, []string{a, b}, func(got, want string) bool { return got == want || got == "'"+want }) {
			t.Fatalf("wrote %q and read %q", out.String(), got)
		}
	})
}

// FuzzPath checks that no template and no value puts a file outside the template's folder.
func FuzzPath(f *testing.F) {
	f.Add(".{p}/e", ".")
	f.Add("{p}{{", "a/b")
	f.Fuzz(func(t *testing.T, template, value string) {
		if before, _, hasField := strings.Cut(template, "{p}"); !hasField || strings.ContainsAny(before, `/\{`) {
			t.Skip()
		}
		inFolderWith(t, nil)
		_, _ = save(t, output.Options{Path: "a/b/out/" + template}, `{"p":`+string(event.AppendQuoted(nil, value))+"}")
		_ = filepath.WalkDir(".", func(path string, _ fs.DirEntry, _ error) error {
			path = filepath.ToSlash(path)
			if !slices.Contains([]string{".", "a", "a/b"}, path) && !strings.HasPrefix(path+"/", "a/b/out/") {
				t.Errorf("made %s", path)
			}
			return nil
		})
	})
}
