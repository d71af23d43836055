#!/usr/bin/env bash
# What syncrules inventory gives to Helm, as a script that stands in front of Helm sees it.
source "$(dirname "$0")/../../../tests/manifests.bash"
needs helm

inventory() {
    # shellcheck disable=SC2016 # no shell may expand this value
    runs "$1" env PATH="$PWD/bin:$PATH" TMPDIR="$PWD/tmp" syncrules inventory \
        --products "$TESTDATA/example/products.yaml" --repo repo --set 'a=$(b) c'
}

test_hands_helm_the_revision_and_the_values() {
    mkdir -p bin tmp repo/chart/templates
    cat >bin/helm <<'EOF'
#!/bin/sh
printf '%s\n' "$@" >"$HOME/arguments"
[ -f "$HOME/fail" ] && echo 'Error: no luck' >&2 && exit 1
PATH=${PATH#*:} exec helm "$@"
EOF
    chmod +x bin/helm
    write repo/chart/Chart.yaml 'apiVersion: v2' 'name: sync' 'version: 1.0.0'
    cat >"repo/$TEMPLATE" <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: cm}
data:
  ignore-equal.txt: |
    /plain
    /{{ upper .Values.a }}
EOF
    commit repo
    rm "repo/$TEMPLATE"
    inventory 0
    prints $'6  /plain\n       7  /$(B) C'
    has arguments $'\n--namespace=cpaas-system\n'
    touch fail
    inventory 2
    warns 'helm template failed: no luck'
    rmdir tmp # fails if anything was left there
}

run_tests "$@"
