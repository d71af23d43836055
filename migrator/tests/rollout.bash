# shellcheck shell=bash
# What the tests of a rollout add to lib.bash: a chart in git with its plan, and sites that are made
# by hand.
source "$(dirname "${BASH_SOURCE[0]}")/lib.bash"
CHART=repo/$TEMPLATE

# write_baseline FILE: the baseline's manifest, with the data keys of standard input.
write_baseline() {
    mkdir -p "$(dirname "$1")"
    { baseline && cat; } >"$1"
}

# stop_clock: the time is 2026-01-03 from here on.
stop_clock() { export SOURCE_DATE_EPOCH=1767398400; }

# processed: the manifests of standard input, accepted by etcd-sync two days before that.
processed() {
    sed '/io.weight:/ {
        p; s/weight:.*/status: accepted/
        p; s/status:.*/processed-at: "2026-01-01T00:00:00Z"/
        p; s/processed-at:.*/observed-hash: theirs/
    }'
}

# upgrade SITE: renders the chart, with every switch on, to SITE/baseline.yaml.
upgrade() {
    mkdir -p "$1"
    sed 's/{{ .Release.Namespace }}/cpaas-system/; /{{/d' "$CHART" >"$1/baseline.yaml"
}

# apply SITE PRODUCT: puts the product's ConfigMaps in SITE/PRODUCT.yaml.
apply() { processed <"out/products/$2/configmap.yaml" >"$1/$2.yaml"; }

# stranger FOLDER NAMESPACE DATA-KEY RULE: FOLDER/other.yaml, a layer that the plan never saw.
stranger() {
    mkdir -p "$1"
    cat >"$1/other.yaml" <<EOF
apiVersion: v1
kind: ConfigMap
metadata:
  name: rules
  namespace: $2
  labels: {etcd-sync.cpaas.io/enabled: "true"}
data:
  $3: $4
EOF
}

# add_metadata FILE LINE
add_metadata() { edit "$1" "/^metadata:/a\\  $2"; }
terminating() { add_metadata "$1" 'deletionTimestamp: "2026-01-02T00:00:00Z"'; }

# plan STATUS OPTION..., cleanup STATUS PRODUCT OPTION... and rollback STATUS PRODUCT OPTION... are
# "expect" for migrate and those commands, on the folders "repo" and "out".
plan() { expect "$1" migrate --repo repo --products products.yaml -o out "${@:2}"; }
cleanup() { expect "$1" cleanup --plan out --repo repo --product "${@:2}"; }
rollback() { expect "$1" rollback --plan out --repo repo --product "${@:2}"; }

# clean PRODUCT OPTION...: cleans up, applies the patch and commits.
clean() {
    cleanup 0 "$@"
    git -C repo apply <printed
    commit repo
}

# small_chart: alpha's layer is asked before the baseline, and zeta's after it.
small_chart() {
    write repo/chart/Chart.yaml 'apiVersion: v2' 'name: sync' 'version: 1.0.0'
    write repo/chart/values.yaml 'mesh: true' 'extra: []'
    mkdir -p repo/chart/templates
    cat >"repo/$TEMPLATE" <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: {{ .Release.Namespace }}
data:
  ignore-equal.txt: |
    # alpha
    /registry/alpha.io/apps/{{ .Release.Namespace }}/own
  ignore-prefix-file.txt: |
    # platform
    /registry/events/
    {{- if .Values.mesh }}
    /registry/secrets/mesh/
    {{- end }}
    # zeta
    /registry/zeta.io/runs/
    # sites
    /registry/leases/
    {{- range .Values.extra }}
    {{ . }}
    {{- end }}
  sync-prefix-file.txt: |
    # platform
    /registry/secrets/
    # alpha
    /registry/alpha.io/
    /registry/alpha.io/covered/
    # zeta
    /registry/zeta.io/
  pre-sync-prefix-file.txt: |
    /registry/alpha.io/apps/
    /registry/namespaces/
    /registry/zeta.io/tasks/
EOF
    # Only as rendered can alpha's lines move in front of the chart's list.
    cat >products.yaml <<'EOF'
accept: [as-rendered]
products:
  alpha: {namespace: alpha, groups: [alpha.io]}
  zeta: {namespace: zeta, groups: [zeta.io]}
EOF
}

# roll_out OPTION...: commits "repo", plans it into "out", and makes the site "east", which has the
# chart and every product.
roll_out() {
    local folder
    stop_clock
    commit repo
    plan 0 "$@"
    [ -f east/baseline.yaml ] || upgrade east
    for folder in out/products/*; do apply east "${folder##*/}"; done
}

start() {
    small_chart
    roll_out
}

start_example() {
    mkdir repo
    cp -R "$TESTDATA/example/chart" repo
    cp "$TESTDATA/example/products.yaml" .
    roll_out
}

# situation NAME: goes back to what "start" leaves. If the test fails from here on, it says NAME.
situation() {
    SITUATION=$1
    trap '[ $? = 0 ] || echo "in the situation: $SITUATION" >&2' EXIT
    rm -rf ./*
    if [ -d .start ]; then
        cp -R .start/* .
        stop_clock
    else
        start
        mkdir .start
        cp -R repo east out products.yaml .start
    fi
}
