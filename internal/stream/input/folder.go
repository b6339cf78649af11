package input

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// appendFolder adds the files under a folder, in name order and without hidden ones.
func appendFolder(sources []Source, folder string) ([]Source, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, readError(folder, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			sources, err = appendFolder(sources, path)
		default:
			var s Source
			s, err = fromFolder(path)
			sources = append(sources, s)
		}
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

var errNotAFile = errors.New("it is not a file, nor a link to one")

// fromFolder follows a link to a file, but not one to a folder, which could lead in a circle.
func fromFolder(path string) (Source, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		refuse := func() (io.ReadCloser, error) { return nil, errNotAFile }
		return Source{Name: path, Open: refuse, inFolder: true, rereadable: true, steady: true}, nil
	}
	s, err := fromPath(path)
	if err != nil {
		return s, readError(path, err)
	}
	s.inFolder = true
	return s, nil
}

// passesOver reports whether a failure to begin reading calls only for a notice, since nobody named this file.
func (s Source) passesOver(err error) bool {
	return s.inFolder && (errors.Is(err, errNotText) || errors.Is(err, errNotAFile))
}

// Without returns the sources, less those files found in folders for which unwanted is true.
func Without(sources []Source, unwanted func(path string, file fs.FileInfo) bool) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.inFolder && s.file != nil && unwanted(s.Name, s.file) })
}

// ShortNames returns the names of the sources without the folders that they all start with.
func ShortNames(sources []Source) []string {
	var folder string
	for i, s := range sources {
		if i == 0 {
			folder, _ = filepath.Split(s.Name)
		}
		for !strings.HasPrefix(s.Name, folder) {
			folder, _ = filepath.Split(folder[:len(folder)-1])
		}
	}
	names := make([]string, len(sources))
	for i, s := range sources {
		names[i] = s.Name[len(folder):]
	}
	return names
}
