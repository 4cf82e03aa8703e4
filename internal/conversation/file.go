package conversation

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"sync"
	"syscall"
)

// Part is a file that a conversation began in.
type Part struct {
	Path string
	// Borrowed is how many of its bytes count, if the file is another conversation's.
	Borrowed int64
}

// joinedFile is several files read as one, at the sizes that they had when they were opened.
type joinedFile struct {
	parts []*io.SectionReader
	files []*os.File
	size  int64
	// borrowed is where the conversation's own lines begin.
	borrowed int64
}

func openJoined(earlier []Part, path string) (*joinedFile, error) {
	j := &joinedFile{}
	for _, part := range append(earlier, Part{Path: path}) {
		size, err := j.open(part.Path)
		if err != nil {
			j.close()
			return nil, err
		}
		if part.Borrowed > 0 {
			size = min(size, part.Borrowed)
			j.borrowed = j.size + size
		}
		j.parts, j.size = append(j.parts, io.NewSectionReader(j.files[len(j.files)-1], 0, size)), j.size+size
	}
	return j, nil
}

// open does not wait for a writer, as it would on a named pipe.
func (j *joinedFile) open(path string) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	j.files = append(j.files, file)
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a file that can be read", path)
	}
	return info.Size(), nil
}

func (j *joinedFile) close() {
	for _, file := range j.files {
		_ = file.Close()
	}
}

// fill reads all of a block that lies within the file.
func (j *joinedFile) fill(block []byte, at int64) error {
	for _, part := range j.parts {
		if n := min(int64(len(block)), part.Size()-at); n > 0 {
			if _, err := part.ReadAt(block[:n], at); err != nil {
				return fmt.Errorf("the log has shrunk while it was read: %w", err)
			}
			block, at = block[n:], at+n
		}
		at = max(0, at-part.Size())
	}
	return nil
}

// blockBytes stays within the processor's cache. A longer line gets a longer block.
const blockBytes = 128 << 10

var buffers = sync.Pool{New: func() any {
	buffer := make([]byte, blockBytes)
	return &buffer
}}

// lines gives the whole lines from an offset on. A last one with no newline is still being written.
func (j *joinedFile) lines(at int64, each func(at int64, line []byte) bool) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	for kept := 0; at+int64(kept) < j.size; {
		if kept == len(*buffer) {
			*buffer = append(*buffer, make([]byte, kept)...)
		}
		rest := (*buffer)[:min(int64(len(*buffer)), int64(kept+max(blockBytes, kept)), j.size-at)]
		if err := j.fill(rest[kept:], at+int64(kept)); err != nil {
			return err
		}
		for end := bytes.IndexByte(rest[kept:], '\n'); end >= 0; end = bytes.IndexByte(rest, '\n') {
			end, kept = end+kept, 0
			if !each(at, rest[:end]) {
				return nil
			}
			at, rest = at+int64(end)+1, rest[end+1:]
		}
		kept = copy(*buffer, rest)
	}
	return nil
}

// linesBackward gives the whole lines that end by an offset, from the last.
func (j *joinedFile) linesBackward(before int64, each func(at int64, line []byte) bool) error {
	// unread is what lies between start and the last line that was given.
	var unread []byte
	for start, unfinished := min(before, j.size), true; start > 0; {
		more := min(start, int64(max(blockBytes, len(unread))))
		start, unread = start-more, append(make([]byte, more, int(more)+len(unread)), unread...)
		if err := j.fill(unread[:more], start); err != nil {
			return err
		}
		for {
			newline := lastNewline(unread)
			if newline < 0 && start > 0 {
				break
			}
			if !unfinished && !each(start+int64(newline)+1, unread[newline+1:]) || newline < 0 {
				return nil
			}
			unread, unfinished = unread[:newline], false
		}
	}
	return nil
}

// lastNewline skips ahead by IndexByte, which is many times as fast as LastIndexByte.
func lastNewline(text []byte) int {
	const step = 256
	for len(text) > step && bytes.IndexByte(text[len(text)-step:], '\n') < 0 {
		text = text[:len(text)-step]
	}
	return bytes.LastIndexByte(text, '\n')
}

// LinesBackward gives a file's whole lines from the last, whatever their length, and reads little more than is taken.
func LinesBackward(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if file, err := openJoined(nil, path); err == nil {
			defer file.close()
			_ = file.linesBackward(file.size, func(_ int64, line []byte) bool { return yield(line) })
		}
	}
}
