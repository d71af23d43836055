#!/usr/bin/env bash
# Builds docs/examples/cgo against the installed library, and has it decide events from Go.
# shellcheck source=lib/common.sh
. "$(dirname "$0")/lib/common.sh"

step "install the library and build the example"
quietly cmake --install "$BUILD_DIR" --prefix "$WORK/prefix"
PKG_CONFIG_PATH=$(dirname "$(find "$WORK/prefix" -name syncrules.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..
export CC=${CC:-cc} CGO_ENABLED=1 GOCACHE=$WORK/go-cache GOFLAGS=-buildvcs=false GOTOOLCHAIN=local
quietly go -C "$ROOT/docs/examples/cgo" build -o "$WORK/decide"

step "decide events"
cat >rules.yaml <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {namespace: team, name: rules, labels: {etcd-sync.cpaas.io/enabled: "true"}}
data:
  sync-prefix-file.txt: /registry/secrets/
  ignore-kvs-file.txt: /registry/secrets/ service-account-token
  sync-glob-file.txt: /registry/configmaps/*/settings
EOF
quietly syncrules compile rules.yaml -o out
cat >cases <<'EOF'
true put /registry/secrets/team/a type: Opaque
false put /registry/secrets/team/a type: kubernetes.io/service-account-token
true delete /registry/secrets/team/a
true put /registry/configmaps/team/settings
false delete /registry/configmaps/team/settings
false put /registry/pods/team/a
false put
EOF
cut -d' ' -f2- cases | ./decide out/snapshot.bin | diff <(cut -d' ' -f1 cases) -

step "refuse what is not a snapshot"
! ./decide out/snapshot.json </dev/null 2>error || die "snapshot.json was opened"
grep -q 'not a syncrules snapshot' error || die "unexpected message: $(cat error)"
