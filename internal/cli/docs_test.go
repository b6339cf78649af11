package cli_test

import (
	"bufio"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/restamp/restamp/internal/diag/termtext"
)

// shippedFiles copies what the docs' commands use, and returns the root of the copy.
func shippedFiles(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the docs' commands need a POSIX shell")
	}
	exitPromptly(t)
	root := t.TempDir()
	for _, folder := range []string{"examples", "scripts", "testdata"} {
		if err := os.CopyFS(filepath.Join(root, folder), os.DirFS(filepath.Join("../..", folder))); err != nil {
			t.Fatal(err)
		}
	}
	// A reader who has followed the docs has left their output in examples.
	ignored, err := os.ReadFile("../../examples/.gitignore")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(ignored)) {
		if err := os.RemoveAll(filepath.Join(root, "examples", name)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func shell(t *testing.T, dir, command string) (string, error) {
	sh := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(command, "go run ./cmd/restamp", "restamp", 1))
	sh.Dir = dir
	out, err := sh.CombinedOutput()
	return string(out), err
}

// terminal runs the commands of one page. One that ends in & starts a server, which gets a free
// loopback port in place of 8080, and whose process is $! from then on.
type terminal struct {
	dir, address, pid string
}

func (term *terminal) run(t *testing.T, command string) (string, error) {
	command, background := strings.CutSuffix(command, " &")
	if !background {
		return shell(t, term.dir, strings.NewReplacer("localhost:8080", term.address, "$!", term.pid).Replace(command))
	}
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("the server's commands need curl")
	}
	t.Setenv("no_proxy", "*")
	t.Setenv("RESTAMP_TOKEN", "")
	server := exec.CommandContext(t.Context(), "sh", "-c", "exec env "+command+" --listen 127.0.0.1:0")
	server.Dir = term.dir
	messages, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it by then, if the page has not
	line, err := bufio.NewReader(messages).ReadString('\n')
	_, address, listening := strings.Cut(strings.TrimSpace(line), "listening on http://")
	if !listening {
		t.Fatalf("%s said %q (%v)", command, line, err)
	}
	term.address, term.pid = address, strconv.Itoa(server.Process.Pid)
	return strings.Replace(line, address, "127.0.0.1:8080", 1), nil
}

func manualPages() []string {
	pages, _ := filepath.Glob("../../docs/*.md")
	return append(pages, "../../examples/README.md", "../../scripts/README.md", "../../README.md")
}

// TestDocs follows each page as a reader would: it saves each block that comes after "Save this as",
// and runs each command of a console block. The README's run in the root, and the others in examples.
func TestDocs(t *testing.T) {
	blocks := regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n)?```(\\w+)\n(.*?)```\n")
	commands := regexp.MustCompile(`(?m)^\$ (.*)\n((?:(?:[^$\n].*)?\n)*)`)
	untested := regexp.MustCompile(`(?m)^restamp (?:run|convert|merge|inspect|preview|check|test|serve) .*`)
	for _, path := range manualPages() {
		t.Run(strings.TrimPrefix(path, "../../"), func(t *testing.T) {
			dir := shippedFiles(t)
			if path != "../../README.md" {
				dir = filepath.Join(dir, "examples")
			}
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			current, term := string(page), terminal{dir: dir}
			for _, block := range blocks.FindAllStringSubmatch(strings.ReplaceAll(current, "\r\n", "\n"), -1) {
				if block[1] != "" {
					writeFile(t, filepath.Join(dir, block[1]), block[3])
				}
				if block[2] != "console" {
					if command := untested.FindString(block[3]); command != "" {
						t.Errorf("%s is not in a console block, so nothing runs it", command)
					}
					continue
				}
				for _, step := range commands.FindAllStringSubmatch(block[3], -1) {
					got, err := term.run(t, step[1]) // some steps show a failure, which their output spells out
					if *update {
						current = strings.Replace(current, step[0], "$ "+step[1]+"\n"+got, 1)
					} else if got != step[2] {
						t.Errorf("%s (%v) printed\n%s\nbut the page shows\n%s\nmake generate rewrites it", step[1], err, got, step[2])
					}
				}
			}
			if *update {
				writeFile(t, path, current)
			}
		})
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```")
	links := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	headings := regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	prose := func(path string) string {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Error(err)
		}
		return code.ReplaceAllString(string(page), "")
	}
	for _, path := range append(manualPages(), "../../CHANGELOG.md") {
		for _, link := range links.FindAllStringSubmatch(prose(path), -1) {
			target, anchor := path, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			isAnchor := func(heading []string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.ContainsFunc(headings.FindAllStringSubmatch(prose(target), -1), isAnchor) {
				t.Errorf("%s: %s has no heading for #%s", path, target, anchor)
			}
		}
	}
}

func TestTheExamplesInHelpRun(t *testing.T) {
	dir := filepath.Join(shippedFiles(t), "examples")
	// These wait for more input, or need another program or a case file.
	endless := regexp.MustCompile(`serve|curl|--watch|tail -f|jq|restamp test`)
	for _, command := range []string{"", "run", "convert", "merge", "inspect", "preview", "check", "doc", "types", "deps"} {
		help, _ := shell(t, dir, "restamp "+command+" --help")
		_, examples, found := strings.Cut(help, "\nExamples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		for example := range strings.Lines(examples) {
			if endless.MatchString(example) {
				continue
			}
			if out, err := shell(t, dir, example); err != nil {
				t.Errorf("%s: %v\n%s", example, err, out)
			}
		}
		if !found || strings.Contains(help, "[=true") {
			t.Errorf("restamp %s --help is\n%s", command, help)
		}
	}
}

// TestThePictureIsRealOutput draws the README's picture, with a colour for each file as on a terminal.
func TestThePictureIsRealOutput(t *testing.T) {
	const path, command = "../../docs/merge.svg", `restamp merge incident/ --tz 'app*.log=Europe/Berlin' --unroll Records \
    --since '2025-10-26 00:57' --until '2025-10-26 01:02' --output-format text`
	out, err := shell(t, filepath.Join(shippedFiles(t), "examples"), command)
	if err != nil {
		t.Fatal(err, out)
	}
	const columns, lineHeight = 128, 18
	colours, files := []string{"#56d4dd", "#e3b341", "#d2a8ff", "#7ee787", "#79c0ff", "#ffa657", "#ff9bce"}, []string{}
	stamped := regexp.MustCompile(`^(\S+Z  )(\S+)`)
	var text strings.Builder
	lines := strings.Split(strings.TrimSuffix("$ "+command+"\n"+out, "\n"), "\n")
	for i, line := range lines {
		line = html.EscapeString(termtext.Shorten(strings.ReplaceAll(line, "\t", "    "), columns))
		if parts := stamped.FindStringSubmatch(line); parts != nil {
			if !slices.Contains(files, parts[2]) {
				files = append(files, parts[2])
			}
			line = fmt.Sprintf(`<tspan fill="#8b949e">%s</tspan><tspan fill="%s">%s</tspan>%s`, parts[1], colours[slices.Index(files, parts[2])], parts[2], line[len(parts[0]):])
		}
		fmt.Fprintf(&text, `<text x="14" y="%d" xml:space="preserve">%s</text>`+"\n", 26+i*lineHeight, line)
	}
	picture := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="monospace" font-size="12" fill="#e6edf3">
<rect width="100%%" height="100%%" rx="6" fill="#0d1117"/>
%s</svg>
`, columns*73/10+28, len(lines)*lineHeight+22, &text)
	if *update {
		writeFile(t, path, picture)
	} else if stored, _ := os.ReadFile(path); string(stored) != picture {
		t.Errorf("%s is stale; make generate draws it again", path)
	}
}
