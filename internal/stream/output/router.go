package output

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/restamp/restamp/internal/diag"
	"github.com/restamp/restamp/internal/stream/appendfile"
	"github.com/restamp/restamp/internal/stream/input"
)

// router writes events to the files that their fields name. It gathers some megabytes, then
// opens, adds to and closes each file in turn, so neither memory nor open files grow with the
// number of paths. Unless it appends, it builds a copy of the tree in a hidden folder, which
// is also its only record of the paths it has seen.
type router struct {
	appender
	inputs  []input.Source
	folder  string
	staging string // "" until it is needed
	inPlace bool

	replacing bool

	gathered map[string]*pending // by path
	spare    map[string][]byte   // the memory of what was last written, by path
	size     int                 // of all that is gathered
	failed   bool                // what is gathered is only for salvage
}

// pending is the text that is gathered for one file.
type pending struct{ text []byte }

const (
	gatherBytes  = 4 << 20
	worthOpening = 256 << 10 // for each file, after which gathering more saves nothing
	pendingBytes = 128       // about what a path costs, beside its name and text
)

var errExists = diag.Errorf("the file already exists; use {Append} to add to it, or {Overwrite} to replace it")

func newRouter(d *Destination, inputs []input.Source) *router {
	return &router{appender: newAppender(d), inputs: inputs, folder: cmp.Or(d.route.folder, ".")}
}

func (r *router) write(path string, text []byte) error {
	if r.failed || r.gathered == nil {
		r.gathered, r.size, r.failed = map[string]*pending{}, 0, false
	}
	file := r.gathered[path]
	if file == nil {
		file = &pending{text: r.spare[path]}
		r.gathered[strings.Clone(path)] = file
		delete(r.spare, path)
		r.size += len(path) + pendingBytes
	}
	file.text = append(file.text, text...)
	r.size += len(text)
	return nil
}

func (r *router) flush() error {
	// The first batch goes at once, so that a folder that cannot be written stops the run early.
	if r.staging != "" && r.size < min(gatherBytes, worthOpening*len(r.gathered)) {
		return nil
	}
	return r.scatter()
}

// scatter writes out what has been gathered.
func (r *router) scatter() error {
	r.spare = map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(r.gathered)) {
		if err := r.addTo(path, r.gathered[path].text); err != nil {
			r.failed = true
			return newWriteError(filepath.Join(r.folder, path), err)
		}
		if text := r.gathered[path].text; len(text) > cap(text)/4 { // or paths that take turns at being busy would each keep the most
			r.spare[path] = text[:0]
		}
		delete(r.gathered, path)
	}
	r.size = 0
	return nil
}

func (r *router) addTo(path string, text []byte) error {
	f, err := r.open(path)
	if err != nil {
		return err
	}
	if r.dst.options.Append {
		appendfile.Lock(f) // until it is closed
	}
	end, err := r.endOf(f)
	if err == nil {
		err = r.add(f, end, text)
	}
	if err == nil && r.dst.options.Append && r.dst.options.Sync {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// endOf need not look into a staged file, which holds only whole lines from this run.
func (r *router) endOf(f *os.File) (ending, error) {
	if r.dst.options.Append {
		return r.examine(f)
	}
	if size, err := f.Seek(0, io.SeekEnd); size == 0 {
		return noText, err
	}
	return atLineEnd, nil
}

func (r *router) open(path string) (*os.File, error) {
	final := filepath.Join(r.folder, path)
	if r.dst.options.Append {
		if info, err := os.Stat(final); err == nil && input.Includes(r.inputs, info) {
			return nil, errAppendToInput
		}
		return createWithFolders(final)
	}
	if r.staging == "" {
		if err := r.makeStaging(); err != nil {
			return nil, err
		}
	}
	staged := filepath.Join(r.staging, path)
	f, err := os.OpenFile(staged, os.O_RDWR|os.O_APPEND, 0)
	if !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	if err := r.checkFree(final); err != nil {
		return nil, err
	}
	return createWithFolders(staged)
}

func createWithFolders(path string) (*os.File, error) {
	f, err := openToAppend(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return openToAppend(path)
}

// makeStaging uses the nearest folder that exists, so that a failed run leaves no new one behind.
func (r *router) makeStaging() error {
	for folder := filepath.Clean(r.folder); ; folder = filepath.Dir(folder) {
		staging := temporaryName(folder)
		err := os.Mkdir(staging, 0o700)
		if err == nil {
			r.staging = staging
		}
		if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			return err
		}
	}
}

// checkFree fails if a file may not be put at path.
func (r *router) checkFree(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("a folder or device of that name is in the way")
	case !r.dst.options.Overwrite:
		return errExists
	}
	r.replacing, r.inPlace = true, r.inPlace || input.Includes(r.inputs, info)
	_, _, err = replaced(path)
	return err
}

func (r *router) commit() error {
	if r.dst.options.Append {
		return nil // each batch has been written, or has had its error
	}
	if err := r.scatter(); err != nil || r.staging == "" {
		return err
	}
	// Another run may have made a file since it was first checked.
	if err := r.eachStaged(".", func(_, final string) error { return r.checkFree(final) }); err != nil {
		return err
	}
	err := r.eachStaged(".", func(staged, final string) error {
		if info, err := os.Stat(staged); err != nil || info.Size() == 0 { // it was claimed by an event that then failed
			return err
		}
		if err := os.MkdirAll(filepath.Dir(final), 0o777); err != nil {
			return err
		}
		return moveOver(staged, final)
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(r.staging)
}

// eachStaged visits the files below a staged folder. Unlike filepath.WalkDir it never holds a whole listing.
func (r *router) eachStaged(folder string, visit func(staged, final string) error) error {
	dir, err := os.Open(filepath.Join(r.staging, folder))
	if err != nil {
		return err
	}
	defer dir.Close() //nolint:errcheck // only read
	for {
		entries, err := dir.ReadDir(256)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, e := range entries {
			path := filepath.Join(folder, e.Name())
			if final := filepath.Join(r.folder, path); e.IsDir() {
				err = r.eachStaged(path, visit)
			} else if err = visit(filepath.Join(r.staging, path), final); err != nil {
				err = newWriteError(final, err)
			}
			if err != nil {
				return err
			}
		}
	}
}

func (r *router) abort() {
	if r.staging != "" {
		_ = os.RemoveAll(r.staging) // the run has already failed
	}
}

func (r *router) salvage() (aside string, unwritten []byte) {
	if !r.failed {
		_ = r.scatter() // what it leaves is returned
	}
	for _, path := range slices.Sorted(maps.Keys(r.gathered)) {
		unwritten = append(unwritten, r.gathered[path].text...)
	}
	if r.staging != "" {
		aside = setAside(r.staging, filepath.Join(filepath.Dir(r.staging), ".restamp-"))
	}
	return aside, unwritten
}

func (r *router) replaces() (file, input bool) { return r.replacing, r.inPlace }
func (*router) keepsUnwritten() bool           { return true }
func (*router) sync() error                    { return nil } // addTo has done it
