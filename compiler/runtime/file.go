package syncrules

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

// A File follows the snapshot.bin at one path. The file is read and not mapped, so even writing
// over it in place cannot harm a snapshot that is in use.
type File struct {
	path      string
	current   atomic.Pointer[Snapshot]
	reloading sync.Mutex // or a slow reload could put an older file over a newer one
}

// Open reads and checks a snapshot.bin.
func Open(path string) (*File, error) {
	file := &File{path: path}
	if _, err := file.Reload(); err != nil {
		return nil, err
	}
	return file, nil
}

// Snapshot gives the rules that were loaded last, without waiting for a reload. Keep the result
// for as long as the answers must come from one rule set, as in a full sync.
func (f *File) Snapshot() *Snapshot { return f.current.Load() }

// Reload reads the file again, and reports whether its bytes have changed. After an error the
// earlier rules stay in force.
func (f *File) Reload() (changed bool, err error) {
	f.reloading.Lock()
	defer f.reloading.Unlock()
	data, err := os.ReadFile(f.path)
	if err != nil {
		return false, err
	}
	if old := f.Snapshot(); old != nil && old.wasParsedFrom(data) {
		return false, nil
	}
	snapshot, err := Parse(data)
	if err != nil {
		return false, fmt.Errorf("%s: %w", f.path, err)
	}
	f.current.Store(snapshot)
	return true, nil
}
