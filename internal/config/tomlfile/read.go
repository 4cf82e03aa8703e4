package tomlfile

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"director/internal/system/smallfile"
)

const maxBytes = 64 << 10

// Read returns a file's text in UTF-8, with plain line ends. A carriage return would stay in a
// string of several lines, and break the shell script in it. Each error is an *fs.PathError.
func Read(path string) ([]byte, error) {
	data, err := smallfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), nil
}

// Dir is a folder of the user's, for fs.Glob and fs.ReadFile.
type Dir string

// Open implements fs.FS.
func (d Dir) Open(name string) (fs.File, error) { return os.DirFS(string(d)).Open(name) }

// ReadDir implements fs.ReadDirFS.
func (d Dir) ReadDir(name string) ([]fs.DirEntry, error) {
	return os.ReadDir(filepath.Join(string(d), name))
}

// ReadFile is Read.
func (d Dir) ReadFile(name string) ([]byte, error) { return Read(filepath.Join(string(d), name)) }
