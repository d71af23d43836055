// Package syncrules decides etcd events from the snapshot.bin that "syncrules compile" writes.
//
// cgo compiles the C files beside this one, so no library has to be installed. Everything here is
// safe for concurrent use. Keys and values may have any size, and are not copied.
package syncrules

/*
#cgo CFLAGS: -std=c11 -D_GNU_SOURCE
#include <stdlib.h>
#include "syncrules.h"

// Go may not pass a struct that holds its pointers, so the event is put together here.
static sr_verdict decide(const sr_snapshot *snapshot, sr_event_type type, const char *key,
                         size_t key_len, const void *value, size_t value_len)
{
    sr_event event = {
        .type = type, .key = key, .key_len = key_len, .value = value, .value_len = value_len};
    return sr_decide(snapshot, &event);
}
*/
import "C"

import (
	"bytes"
	"errors"
	"runtime"
	"unsafe"
)

// The reasons for which bytes are refused. Test for them with errors.Is.
var (
	ErrFormat  = statusError(C.SR_EFORMAT)
	ErrCorrupt = statusError(C.SR_ECORRUPT)
	ErrVersion = statusError(C.SR_EVERSION)
)

func statusError(status C.int) error { return errors.New(C.GoString(C.sr_strerror(status))) }

// A Snapshot is one rule set. It never changes, and needs no closing: the garbage collector frees
// it, so no goroutine can lose it in the middle of a call.
type Snapshot struct{ c *cSnapshot }

// cSnapshot owns the C memory. Whoever reads that memory must keep the owner alive meanwhile.
type cSnapshot struct {
	handle *C.sr_snapshot
	bytes  unsafe.Pointer
	len    int
}

func (c *cSnapshot) free() {
	C.sr_snapshot_close(c.handle)
	C.free(c.bytes)
}

// Parse checks the bytes of a snapshot.bin, and keeps a copy of them.
func Parse(data []byte) (*Snapshot, error) {
	c := &cSnapshot{bytes: C.CBytes(data), len: len(data)}
	status := C.sr_snapshot_open_memory(&c.handle, c.bytes, C.size_t(c.len))
	if status == C.SR_OK {
		runtime.SetFinalizer(c, (*cSnapshot).free)
		return &Snapshot{c}, nil
	}
	c.free()
	switch status {
	case C.SR_EFORMAT:
		return nil, ErrFormat
	case C.SR_ECORRUPT:
		return nil, ErrCorrupt
	case C.SR_EVERSION:
		return nil, ErrVersion
	}
	return nil, statusError(status)
}

func (s *Snapshot) wasParsedFrom(data []byte) bool {
	defer runtime.KeepAlive(s.c)
	return bytes.Equal(unsafe.Slice((*byte)(s.c.bytes), s.c.len), data)
}

func start(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

func text(t C.sr_text) string { return C.GoStringN(t.ptr, C.int(t.len)) }

// SyncsPut reports whether a PUT of the key with this value is replicated.
func (s *Snapshot) SyncsPut(key, value []byte) bool {
	defer runtime.KeepAlive(s.c)
	return bool(C.sr_should_sync_put(s.c.handle, (*C.char)(start(key)), C.size_t(len(key)),
		start(value), C.size_t(len(value))))
}

// SyncsDelete reports whether a DELETE of the key is replicated.
func (s *Snapshot) SyncsDelete(key []byte) bool {
	defer runtime.KeepAlive(s.c)
	return bool(C.sr_should_sync_delete(s.c.handle, (*C.char)(start(key)), C.size_t(len(key))))
}

// An EventType says what happened to a key.
type EventType int

const (
	Put        EventType = C.SR_PUT
	Delete     EventType = C.SR_DELETE
	PutKeyOnly EventType = C.SR_PUT_KEY_ONLY // a PUT whose value is not at hand
)

// An Action says what to do on the standby.
type Action int

const (
	ActionUnknown Action = C.SR_ACTION_UNKNOWN // for PutKeyOnly: it depends on the value
	ActionIgnore  Action = C.SR_ACTION_IGNORE
	ActionSync    Action = C.SR_ACTION_SYNC
	ActionDelete  Action = C.SR_ACTION_DELETE
)

// A Verdict is an action with its reason. The strings are empty when no rule decides.
type Verdict struct {
	Action  Action
	Source  string // the ConfigMap, as "namespace/name"
	DataKey string // such as "sync-prefix-file.txt"
	Rule    string
}

// Decide gives the action for an event, and names the rule. It reads the value only for a Put.
func (s *Snapshot) Decide(event EventType, key, value []byte) Verdict {
	defer runtime.KeepAlive(s.c)
	found := C.decide(s.c.handle, C.sr_event_type(event), (*C.char)(start(key)),
		C.size_t(len(key)), start(value), C.size_t(len(value)))
	verdict := Verdict{Action: Action(found.action)}
	var layer C.sr_layer
	var rule C.sr_rule
	if C.sr_layer_get(s.c.handle, found.layer, &layer) && C.sr_rule_get(s.c.handle, found.rule, &rule) {
		verdict.Source = text(layer.source)
		verdict.DataKey = C.GoString(rule.data_key)
		verdict.Rule = text(rule.text)
	}
	return verdict
}

// PreSync lists the prefixes to copy before all others, in the order in which to copy them.
func (s *Snapshot) PreSync() []string {
	defer runtime.KeepAlive(s.c)
	var prefixes []string
	var prefix C.sr_text
	for C.sr_pre_sync_get(s.c.handle, C.uint32_t(len(prefixes)), &prefix) {
		prefixes = append(prefixes, text(prefix))
	}
	return prefixes
}
