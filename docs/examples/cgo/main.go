// Decide reads lines of "put KEY [VALUE]" or "delete KEY", and says whether each is replicated.
//
//	go run . out/snapshot.bin <events.txt
package main

// #cgo pkg-config: syncrules
// #include <stdlib.h>
// #include <syncrules.h>
import "C"

import (
	"bufio"
	"bytes"
	"fmt"
	"log"
	"os"
	"unsafe"
)

// Snapshot is safe for use by many goroutines until it is closed.
type Snapshot struct{ handle *C.sr_snapshot }

// Open maps and checks a snapshot.bin.
func Open(path string) (Snapshot, error) {
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	var handle *C.sr_snapshot
	switch status, errno := C.sr_snapshot_open(&handle, cPath); status {
	case C.SR_OK:
		return Snapshot{handle}, nil
	case C.SR_EIO:
		return Snapshot{}, fmt.Errorf("%s: %w", path, errno)
	default:
		return Snapshot{}, fmt.Errorf("%s: %s", path, C.GoString(C.sr_strerror(status)))
	}
}

// Close unmaps the file.
func (s Snapshot) Close() { C.sr_snapshot_close(s.handle) }

// The library keeps no pointer and needs no NUL, so Go's bytes are passed without a copy.
func data(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

// SyncsPut reports whether a PUT of the key with this value is replicated.
func (s Snapshot) SyncsPut(key, value []byte) bool {
	return bool(C.sr_should_sync_put(s.handle, (*C.char)(data(key)), C.size_t(len(key)),
		data(value), C.size_t(len(value))))
}

// SyncsDelete reports whether a DELETE of the key is replicated.
func (s Snapshot) SyncsDelete(key []byte) bool {
	return bool(C.sr_should_sync_delete(s.handle, (*C.char)(data(key)), C.size_t(len(key))))
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: decide SNAPSHOT <EVENTS")
	}
	snapshot, err := Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer snapshot.Close()

	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		event, rest, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		key, value, _ := bytes.Cut(rest, []byte(" "))
		switch string(event) {
		case "put":
			fmt.Println(snapshot.SyncsPut(key, value))
		case "delete":
			fmt.Println(snapshot.SyncsDelete(key))
		default:
			log.Fatalf("%q is neither put nor delete", event)
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
}
