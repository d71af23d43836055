#!/usr/bin/env bash
# Tests the Go package in compiler/runtime, then follows docs/library.md as a user would: imports the
# package from another module, and carries a snapshot through a real API server.
# shellcheck source=lib/common.sh
. "$(dirname "$0")/lib/common.sh"

export CC=${CC:-cc} CGO_ENABLED=1 GOCACHE=$BUILD_DIR/go-cache GOFLAGS=-buildvcs=false
export GOTOOLCHAIN=local GOPROXY=off
package=$ROOT/compiler/runtime

# from_docs LANGUAGE TEXT: prints the page's block in that language that holds the text.
from_docs() {
    awk -v fence="\`\`\`$1" -v text="$2" '
        $0 == "```" { if (inside && index(block, text)) printf "%s", block; inside = 0 }
        inside { block = block $0 "\n" }
        $0 == fence { inside = 1; block = "" }' "$ROOT/docs/library.md"
}

# compile_rules COUNT: writes out/snapshot.bin, which syncs the Secrets of that many namespaces.
compile_rules() {
    local part
    for part in 1 2; do
        cat <<EOF
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: team, name: rules-$part, labels: {etcd-sync.cpaas.io/enabled: "true"}}
data:
  sync-prefix-file.txt: |
$(seq -f '    /registry/secrets/team-%g/' "$part" 2 "$1")
EOF
    done >rules.yaml
    quietly syncrules compile rules.yaml -o out
}

step "gofmt, go vet and the package's tests"
[ -z "$(gofmt -l "$package")" ] || die "run gofmt -w on $package"
quietly go -C "$package" vet
quietly go -C "$package" test -race -count=1

step "import it from another module, and vendor it"
mkdir -p syncrules/compiler consumer
cp -r "$package" syncrules/compiler
cd consumer
quietly go mod init consumer
quietly eval "$(from_docs sh 'go mod edit')"
cat >main.go <<EOF
package main

import ("fmt"; "log"; "os"; "time"; "example.com/syncrules")

func main() {
key, value := []byte(os.Args[1]), make([]byte, 2<<20)
$(from_docs go syncrules.Open | sed 's|/etc/syncrules/|mounted/|')
}
EOF
quietly go build -o ../decide
quietly go mod vendor
rm -r ../syncrules
quietly go build -o ../decide
cd ..

step "carry a snapshot that is too large for client-side apply through a ConfigMap"
at_exit "'$ROOT/scripts/e2e/lib/control-plane.sh' stop '$WORK/plane'"
quietly "$ROOT/scripts/e2e/lib/control-plane.sh" start plane
# shellcheck source=/dev/null
. plane/env
quietly kubectl create namespace cpaas-system
publish=$(from_docs sh 'kubectl create configmap')
compile_rules 2
quietly eval "$publish"
compile_rules 8000
! eval "${publish/--server-side/}" >error 2>&1 || die "client-side apply took it"
grep -q 'annotations: Too long' error || die "unexpected message: $(cat error)"
quietly eval "$publish"
mkdir mounted
kubectl get configmap syncrules-snapshot -n cpaas-system \
    -o 'jsonpath={.binaryData.snapshot\.bin}' | base64 -d >mounted/snapshot.bin
[ "$(./decide /registry/secrets/team-8000/a)" = true ] || die "a listed namespace is not synced"
[ "$(./decide /registry/secrets/team-8001/a)" = false ] || die "another namespace is synced"

step "the API server takes the Pod, and refuses a snapshot over 1 MiB"
quietly kubectl apply -n cpaas-system -f - <<EOF
apiVersion: v1
kind: Pod
metadata: {name: sync}
spec:
$(from_docs yaml volumeMounts | sed 's/^/  /')
EOF
compile_rules 20000
! eval "$publish" >error 2>&1 || die "the API server took more than 1 MiB"
grep -q 1048576 error || die "unexpected message: $(cat error)"
