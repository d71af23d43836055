// These tests compile their rules with the syncrules on PATH.
package syncrules_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/syncrules"
)

const header = `apiVersion: v1
kind: ConfigMap
metadata: {namespace: team, name: rules, labels: {etcd-sync.cpaas.io/enabled: "true"}}
data:
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// compile gives the snapshot.bin of one ConfigMap with these members of data.
func compile(t *testing.T, members ...string) []byte {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	command := exec.Command("syncrules", "compile", "-", "-o", out)
	command.Stdin = strings.NewReader(header + "  " + strings.Join(members, "\n  ") + "\n")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	data, err := os.ReadFile(filepath.Join(out, "snapshot.bin"))
	must(t, err)
	return data
}

func secrets(t *testing.T) *syncrules.Snapshot {
	snapshot, err := syncrules.Parse(compile(t,
		"sync-prefix-file.txt: /registry/secrets/",
		"ignore-kvs-file.txt: /registry/secrets/ token",
		"sync-glob-file.txt: /registry/configmaps/*/settings",
		`pre-sync-prefix-file.txt: "/registry/b/\n/registry/a/"`))
	must(t, err)
	return snapshot
}

func open(t *testing.T, data []byte) (*syncrules.File, string) {
	path := filepath.Join(t.TempDir(), "snapshot.bin")
	must(t, os.WriteFile(path, data, 0o600))
	file, err := syncrules.Open(path)
	must(t, err)
	return file, path
}

func TestEvents(t *testing.T) {
	snapshot := secrets(t)
	large := strings.Repeat("\x00\xff", 8<<20)
	for i, row := range []struct {
		key, value  string
		put, delete bool
	}{
		{"/registry/secrets/a/b", "", true, true},
		{"/registry/secrets/a/b", "a token", false, true},
		{"/registry/secrets/a/b", large, true, true},
		{"/registry/secrets/a/b", large + "token", false, true},
		{"/registry/configmaps/" + large + "/settings", "", true, false},
		{"/registry/pods/a/b", "", false, false},
		{"", "", false, false},
	} {
		put := snapshot.SyncsPut([]byte(row.key), []byte(row.value))
		if del := snapshot.SyncsDelete([]byte(row.key)); put != row.put || del != row.delete {
			t.Errorf("row %d: PUT %v, DELETE %v", i, put, del)
		}
	}
	if snapshot.SyncsPut(nil, nil) {
		t.Error("a nil key is synced")
	}
}

func TestVerdictsNameTheirRule(t *testing.T) {
	snapshot := secrets(t)
	by := func(action syncrules.Action, dataKey, rule string) syncrules.Verdict {
		return syncrules.Verdict{Action: action, Source: "team/rules", DataKey: dataKey, Rule: rule}
	}
	for i, row := range []struct {
		event syncrules.EventType
		key   string
		want  syncrules.Verdict
	}{
		{syncrules.Put, "/registry/secrets/a",
			by(syncrules.ActionIgnore, "ignore-kvs-file.txt", "/registry/secrets/ token")},
		{syncrules.Delete, "/registry/secrets/a",
			by(syncrules.ActionDelete, "sync-prefix-file.txt", "/registry/secrets/")},
		{syncrules.PutKeyOnly, "/registry/configmaps/a/settings",
			by(syncrules.ActionSync, "sync-glob-file.txt", "/registry/configmaps/*/settings")},
		{syncrules.PutKeyOnly, "/registry/secrets/a", syncrules.Verdict{Action: syncrules.ActionUnknown}},
		{syncrules.Put, "/other", syncrules.Verdict{Action: syncrules.ActionIgnore}},
	} {
		if got := snapshot.Decide(row.event, []byte(row.key), []byte("token")); got != row.want {
			t.Errorf("row %d: %+v", i, got)
		}
	}
}

func TestPreSyncKeepsItsOrder(t *testing.T) {
	if got := secrets(t).PreSync(); !reflect.DeepEqual(got, []string{"/registry/b/", "/registry/a/"}) {
		t.Error(got)
	}
}

func TestABadFileChangesNothing(t *testing.T) {
	good := compile(t, "sync-prefix-file.txt: /a/")
	newer := bytes.Clone(good)
	newer[8]++ // the version follows the magic
	file, path := open(t, good)
	for i, row := range []struct {
		data []byte
		want error
	}{
		{good, nil},
		{nil, syncrules.ErrCorrupt},
		{good[:len(good)-1], syncrules.ErrCorrupt},
		{newer, syncrules.ErrVersion},
		{[]byte(header), syncrules.ErrFormat},
	} {
		must(t, os.WriteFile(path, row.data, 0o600))
		if changed, err := file.Reload(); changed || !errors.Is(err, row.want) {
			t.Errorf("row %d: %v, %v", i, changed, err)
		}
		if !file.Snapshot().SyncsDelete([]byte("/a/x")) {
			t.Errorf("row %d: the rules are lost", i)
		}
	}
	if _, err := syncrules.Open(path + ".missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

// Each version syncs just one of two keys, so a reader would notice a mixed or a freed one.
func TestReloadUnderReaders(t *testing.T) {
	keys := [2][]byte{[]byte("/a/x"), []byte("/b/x")}
	versions := [2][]byte{
		compile(t, "sync-prefix-file.txt: /a/"), compile(t, "sync-prefix-file.txt: /b/")}
	file, path := open(t, versions[0])
	first := file.Snapshot()

	var done atomic.Bool
	var readers sync.WaitGroup
	defer readers.Wait()
	defer done.Store(true)
	for i := 0; i < 4; i++ {
		readers.Add(1)
		go func() {
			defer readers.Done()
			for !done.Load() && !t.Failed() {
				snapshot := file.Snapshot()
				runtime.Gosched()
				if snapshot.SyncsPut(keys[0], nil) == snapshot.SyncsPut(keys[1], nil) {
					t.Error("one snapshot answers for both versions, or for neither")
				}
			}
		}()
	}
	for round := 1; round <= 101; round++ {
		must(t, os.WriteFile(path, versions[round%2], 0o600))
		changed, err := file.Reload()
		must(t, err)
		if !changed || !file.Snapshot().SyncsPut(keys[round%2], nil) {
			t.Fatalf("round %d: the new rules are not in force", round)
		}
		runtime.GC()
	}
	if !first.SyncsPut(keys[0], nil) {
		t.Error("a snapshot that was kept has changed")
	}
}
