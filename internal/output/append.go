package output

import (
	"bytes"
	"io"
	"os"
)

// An appender adds whole lines to the ends of files. In a compressed file each addition is a
// complete gzip member or zstd frame, so the file can be read at any time.
type appender struct {
	header     func() []byte
	compressor compressor // nil for plain files
	packed     bytes.Buffer
}

func openToAppend(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
}

// lead returns what must go into f before more lines can: a header, or the line end that it lacks.
func (a *appender) lead(f *os.File) ([]byte, error) {
	size, err := f.Seek(0, io.SeekEnd)
	switch {
	case err != nil:
		return nil, err
	case size == 0:
		return a.header(), nil
	case a.compressor != nil:
		return nil, nil
	}
	var last [1]byte
	if _, err := f.ReadAt(last[:], size-1); err != nil || last[0] == '\n' {
		return nil, err
	}
	return []byte{'\n'}, nil
}

// add writes lead and text in one piece. If the disk fills, it takes back the part that fitted.
func (a *appender) add(f *os.File, lead, text []byte) error {
	if len(lead) > 0 {
		text = append(bytes.Clone(lead), text...)
	}
	if a.compressor != nil {
		a.packed.Reset()
		a.compressor.Reset(&a.packed)
		if _, err := a.compressor.Write(text); err != nil {
			return err
		}
		if err := a.compressor.Close(); err != nil {
			return err
		}
		text = a.packed.Bytes()
	}
	n, err := f.Write(text)
	if err != nil && n > 0 {
		if end, seekErr := f.Seek(0, io.SeekCurrent); seekErr == nil {
			_ = os.Truncate(f.Name(), end-int64(n)) // failing that, the next run starts on a new line
		}
	}
	return err
}

// appendedFile is one file that grows as the events come.
type appendedFile struct {
	appender
	file    *os.File
	started bool
}

func openAppended(path string, header func() []byte) (sink, error) {
	f, err := openToAppend(path)
	if err != nil {
		return nil, err
	}
	return &appendedFile{appender: appender{header: header, compressor: compressorFor(path)}, file: f}, nil
}

func (a *appendedFile) write(_ string, text []byte) (err error) {
	var lead []byte
	if !a.started {
		if lead, err = a.lead(a.file); err != nil {
			return err
		}
	}
	err = a.add(a.file, lead, text)
	a.started = err == nil
	return err
}

func (a *appendedFile) commit() error {
	if size, err := a.file.Seek(0, io.SeekEnd); err == nil && size == 0 {
		if err := a.write("", nil); err != nil {
			return err
		}
	}
	return a.file.Close()
}

func (a *appendedFile) abort()            { _ = a.file.Close() }
func (a *appendedFile) sync() error       { return a.file.Sync() }
func (*appendedFile) flush() error        { return nil }
func (*appendedFile) replacesInput() bool { return false }
