package lookup

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// numbered returns a table of the keys, each after its position.
func numbered(keys []string) *Table {
	t := &Table{Columns: []string{"n", "key"}, path: "t.csv"}
	for i, key := range keys {
		t.add(i+2, []string{strconv.Itoa(i), key})
	}
	return t
}

func TestFind(t *testing.T) {
	long := strings.Repeat("k", 300)
	for _, c := range []struct {
		kind Kind
		keys []string
		want map[string]string
	}{
		{Exact, nil, map[string]string{"": ""}},
		{Exact, []string{"a", long, "", "a", "b"}, map[string]string{"a": "0", long: "1", "": "2", "b": "4", "A": ""}},
		{Exact, []string{" a", "b ", "a"}, map[string]string{" a": "0", "b": "1", "a": "2", " b": ""}},
		{IgnoreCase, []string{"Web", "WEB", "ΟΔΌΣ", long}, map[string]string{"wEb": "0", "οδός": "2", strings.ToUpper(long): "3", "we": ""}},
		{
			CIDR,
			[]string{"10.1.0.0/16", "10.0.0.0/8", " 10.1.2.9/24", "10.1.2.3", "2001:db8::/32", "", "10.0.0.0/8", "::ffff:192.0.2.0/120"},
			map[string]string{"10.1.9.9": "0", "10.9.9.9": "1", "::ffff:10.1.2.4": "2", "10.1.2.3": "3", "2001:db8::1%eth0": "4", "192.0.2.7": "7", "11.0.0.1": "", "x": ""},
		},
		{Regex, []string{"", `^db-\d`, `(?i)web`, `-`}, map[string]string{"db-1": "1", "my-WEB": "2", "db-x": "3", "x": ""}},
	} {
		table := numbered(c.keys)
		index, err := table.newIndex(c.kind, 1)
		if err != nil {
			t.Fatal(err)
		}
		for value, want := range c.want {
			got := ""
			if row, ok := index.Find(value); ok {
				got = table.Cell(row, 0)
			}
			if got != want {
				t.Errorf("kind %d, %q: got row %q, want %q", c.kind, value, got, want)
			}
		}
	}
}

func TestNarrowestRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		octet := rapid.SampledFrom([]byte{0, 1, 127, 128, 255})
		address := rapid.Custom(func(t *rapid.T) netip.Addr {
			a, b := octet.Draw(t, "first"), octet.Draw(t, "last")
			if rapid.Bool().Draw(t, "v6") {
				return netip.AddrFrom16([16]byte{0: a, 15: b})
			}
			return netip.AddrFrom4([4]byte{0: a, 3: b})
		})
		value, want, narrowest := address.Draw(t, "value"), "", -1
		var keys []string
		for i, a := range rapid.SliceOfN(address, 0, 20).Draw(t, "ranges") {
			prefix := netip.PrefixFrom(a, rapid.IntRange(0, a.BitLen()).Draw(t, "bits"))
			keys = append(keys, prefix.String())
			if prefix.Contains(value) && prefix.Bits() > narrowest {
				want, narrowest = strconv.Itoa(i), prefix.Bits()
			}
		}
		table := numbered(keys)
		index, _ := table.newIndex(CIDR, 1)
		if row, ok := index.Find(value.String()); ok != (want != "") || ok && table.Cell(row, 0) != want {
			t.Fatalf("want row %q", want)
		}
	})
}

func TestBadKeyNamesItsLine(t *testing.T) {
	for _, kind := range []Kind{CIDR, Regex} {
		if _, err := numbered([]string{"10.0.0.0/8", "(10"}).newIndex(kind, 1); err == nil || !strings.HasPrefix(err.Error(), "t.csv:3: ") {
			t.Errorf("kind %d: got %v", kind, err)
		}
	}
}

func BenchmarkMillionRows(b *testing.B) {
	keys := make([]string, 1_000_000)
	for i := range keys {
		keys[i] = fmt.Sprintf("%d.%d.%d.%d", 10+i>>18, i>>10&255, i>>2&255, i&3*64)
	}
	table := numbered(keys)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	keys = strings.Fields(strings.Join(keys, " ")) // in the order of use, as the values of events are
	for name, kind := range map[string]Kind{"exact": Exact, "ignore case": IgnoreCase, "CIDR": CIDR} {
		b.Run(name, func(b *testing.B) {
			index, err := table.newIndex(kind, 1)
			if err != nil {
				b.Fatal(err)
			}
			for i := 0; b.Loop(); i++ {
				if row, ok := index.Find(keys[i%len(keys)]); !ok || table.Cell(row, 0) == "" {
					b.Fatal("no row")
				}
			}
		})
	}
}
