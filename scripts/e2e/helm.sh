#!/bin/sh
# Holds our reading of Helm templates, and the charts that migrate cleans, to the real Helm.
# Needs helm on PATH, and BUILD_DIR.
set -eu

syncrules=$BUILD_DIR/bin/syncrules
testdata=$(cd "$(dirname "$0")/../../testdata" && pwd)
helm=$(command -v helm)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export KUBECONFIG=/dev/null

cd "$work"
cp -r "$testdata/example/chart" example
# Each awkward template prints the baseline, so each gets a chart of its own.
for name in trimming values keys needs-helm; do
    cp -r "$testdata/charts/awkward" $name
    find $name/templates -name '*.yaml' ! -name $name.yaml -delete
done
cp -r "$testdata/charts/umbrella" umbrella
git init -q .
git add .
git -c user.name=e2e -c user.email=e2e@example.com commit -qm charts

fail() {
    echo "helm.sh: $*" >&2
    exit 1
}

# ours ARGUMENT... runs syncrules, which finds Helm only through $our_path.
our_path=/nonexistent
ours() {
    PATH=$our_path "$syncrules" "$@" 2>errors || fail "syncrules $*: $(cat errors)"
}

# The data key and text of each active entry of an inventory, one a line.
active_entries() {
    ours inventory "$@" --format json >inventory.json
    sed 's/{"dataKey":/\n/g' inventory.json | sed -n '/"active":true/s/,"line":.*//p'
}

# render CHART FILE SETTING
render() {
    "$helm" template etcd-sync "$1" --namespace dr --show-only "templates/$2" --set "$3"
}

# agree CHART FILE SETTING: both of our readings, of all branches at once and of one, are Helm's.
agree() {
    render "$@" >helm.yaml
    active_entries helm.yaml >expected
    active_entries --path "$1/templates/$2" --namespace dr --set "$3" >actual
    test -s expected || fail "Helm gave no rules for $*"
    diff -u expected actual || fail "the inventory differs from Helm's output for $*"

    baseline=dr/etcd-sync-ignore-text
    ours compile helm.yaml --baseline $baseline -o expected.d >/dev/null
    ours compile "chart:HEAD:$1/templates/$2" --baseline $baseline --namespace dr --set "$3" \
        -o actual.d >/dev/null
    diff -ru expected.d actual.d || fail "chart:REV:PATH differs from Helm's output for $*"
}

# stays_alike CHART FILE PRODUCTS SETTING...: the cleaned chart, as Helm renders it, and the
# products' ConfigMaps together act as the original chart does.
stays_alike() {
    chart=$1 file=$2 products=$3
    shift 3
    rm -rf out cleaned
    ours migrate --path "$chart/templates/$file" --products "$products" --namespace dr \
        --set "$1" -o out >/dev/null
    cp -r "$chart" cleaned
    cp out/baseline/*.yaml "cleaned/templates/$file"
    cmp -s "$chart/templates/$file" "cleaned/templates/$file" && fail "nothing left $file"
    for setting; do
        render "$chart" "$file" "$setting" >before.yaml
        render cleaned "$file" "$setting" >after.yaml
        for manifest in out/products/*/configmap.yaml; do
            printf '\n---\n' | cat - "$manifest" >>after.yaml
        done
        ours diff before.yaml after.yaml --baseline dr/etcd-sync-ignore-text >/dev/null
    done
}

# settings SWITCH... prints each combination of true and false, as an argument of --set.
settings() {
    if [ $# -eq 1 ]; then
        printf '%s=true\n%s=false\n' "$1" "$1"
    else
        (shift && settings "$@") | sed "h; s/^/$1=true,/p; g; s/^/$1=false,/"
    fi
}

example_settings=$(settings devops.enabled devops.keepRuns mesh.enabled virtualization.enabled \
    monitoring.ha)
for setting in $example_settings 'extraIgnorePrefixes={/registry/a/,/registry/b\,c/}'; do
    agree example sync-key-cm.yaml "$setting"
done
# shellcheck disable=SC2086 # one word a setting
stays_alike example sync-key-cm.yaml "$testdata/example/products.yaml" $example_settings
echo "The example agrees with Helm for all $(echo "$example_settings" | wc -l) settings."

for name in trimming values keys; do
    for setting in $(settings a b) a=0,b=no a=null,b=00 'none={/x/},sites[0].name=north,port=-7'; do
        agree $name $name.yaml "$setting"
    done
    # shellcheck disable=SC2046 # one word a setting
    stays_alike $name $name.yaml $name/products.yaml $(settings a b)
done

our_path=$(dirname "$helm")
for setting in $(settings a b); do
    agree needs-helm needs-helm.yaml "$setting"
done
# shellcheck disable=SC2046 # one word a setting
stays_alike needs-helm needs-helm.yaml needs-helm/products.yaml $(settings a b)
for name in trimming values keys; do
    agree $name $name.yaml a=false
done
echo "The awkward templates agree with Helm."

for site in umbrella/sites/*.yaml; do
    "$helm" template umbrella/acp --values "$site" >helm.yaml
    ours diff helm.yaml chart:HEAD:umbrella/acp/charts/etcd-sync -f "$site" >/dev/null
done
ours inventory umbrella/acp --assume mesh.provider=istio,network.type=ovn --format json >inventory.json
grep -Eq '"/registry/kubeovn.io/vlans/"[^{]*"pin":null' inventory.json ||
    fail "assuming network.type=ovn does not free the lines under its 'or'"
echo "The umbrella agrees with Helm."

# refuses CODE ARGUMENT...
refuses() {
    code=$1
    shift
    ! "$syncrules" "$@" >/dev/null 2>errors || fail "syncrules $* succeeded"
    grep -qF "[$code]" errors || fail "syncrules $*: $(cat errors)"
}

# fresh: a copy of the example in near/by/chart, with no umbrella around.
fresh() {
    rm -rf near
    mkdir -p near/by
    cp -r example near/by/chart
}

fresh
echo 'sync-key-*' >near/by/chart/.helmignore
refuses baseline-not-shipped inventory near/by/chart

fresh
# shellcheck disable=SC2016 # JSON's own dollar
echo '{"$ref": "https://schemas.invalid/values.json"}' >near/by/chart/values.schema.json
active_entries near/by/chart >/dev/null

fresh
echo '# {{ required "a password is required" .Values.password }}' >near/by/chart/templates/other.yaml
refuses helm-failed inventory near/by/chart
ours migrate near/by/chart --products "$testdata/example/products.yaml" --set password=hunter2 \
    -o near/out >/dev/null
! grep -rq hunter2 near/out || fail "the plan holds a password that the baseline does not use"
ours rollback near/by/chart --plan near/out --product tekton >/dev/null

fresh
# shellcheck disable=SC2016 # Helm's own dollar
echo '{{ $_ := set .Values.mesh "enabled" false }}' >near/by/chart/templates/z.yaml
printf 'devops: {enabled: false}\n---\nmonitoring: {ha: true}\n' >near/values.yaml
"$helm" template near/by/chart -n cpaas-system -f near/values.yaml >helm.yaml
active_entries helm.yaml >expected
active_entries near/by/chart -f near/values.yaml >actual
diff -u expected actual || fail "'set', or several documents of values, are not read as by Helm"
echo "What Helm would not ship is refused, and what it changes is followed."

mkdir -p helpers/chart/templates
printf 'apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n' >helpers/chart/Chart.yaml
cat >helpers/chart/templates/sync-key-cm.yaml <<'END'
{{- define "extra" }}{{ range .Values.extra }}{{ println . }}{{ end }}{{ end }}
{{- define "found" }}{{ if lookup "v1" "Namespace" "" "a" }}/a/{{ end }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: etcd-sync-ignore-text}
data:
  ignore-equal.txt: |
    {{- include "extra" . | nindent 4 }}
  sync-prefix-file.txt: |
    /p/
    {{ include "found" . }}
END
echo 'products: {p: {namespace: aaa, prefixes: [/p/]}}' >helpers/products.yaml

# stays CHART WHAT: the product's line /p/ may not move in front of what that chart may print.
stays() {
    rm -rf out
    ours migrate "$1" --products helpers/products.yaml -o out >/dev/null
    [ ! -e out/products/p ] || fail "a line moves in front of $2"
}

stays helpers/chart "a named template"
echo "A named template that prints nothing today is not taken to print nothing everywhere."

# small LINE...: a chart in small/a/top/charts/sub, whose ignore-prefix-file.txt has these lines.
sub=small/a/top/charts/sub
small() {
    rm -rf small
    mkdir -p $sub/templates $sub/files
    printf 'apiVersion: v2\nname: top\nversion: 1.0.0\n' >small/a/top/Chart.yaml
    echo 'sub: {ns: up}' >small/a/top/values.yaml
    printf 'apiVersion: v2\nname: sub\nversion: 1.0.0\n' >$sub/Chart.yaml
    echo '{ha: false, ns: own, all: [A, B], db: {host: h}, text: "/{{ .Values.ha }}/"}' >$sub/values.yaml
    echo '/{{ .Values.ha }}/' >$sub/files/rules.txt
    echo '{{ define "ha" }}/{{ .ha }}/{{ end }}{{ define "host" }}/{{ .v.host }}/{{ end }}' \
        >$sub/templates/_helpers.tpl
    printf '%s\n' 'apiVersion: v1' 'kind: ConfigMap' 'metadata: {name: etcd-sync-ignore-text}' data: \
        '  sync-prefix-file.txt: |' '    /p/' '{{- if .Values.ha }}' '    /q/' '{{- end }}' \
        '  ignore-prefix-file.txt: |' '    /events/' >$sub/templates/sync-key-cm.yaml
    printf '    %s\n' "$@" >>$sub/templates/sync-key-cm.yaml
}

# shellcheck disable=SC2016 # Helm's own dollars
for line in '{{ $x := "a" }}{{ if .Values.ha }}{{ $x = "b" }}{{ end }}/{{ $x }}/' \
    '{{ $d := dict }}{{ if .Values.ha }}{{ $_ := set $d "k" 1 }}{{ end }}/{{ len $d }}/' \
    '{{ $d := dict }}{{ $e := $d }}{{ if .Values.ha }}{{ $_ := set $e "k" 1 }}{{ end }}/{{ len $d }}/' \
    '{{ $l := list }}{{ if .Values.ha }}{{ $l = append $l 1 }}{{ end }}{{ range $l }}/{{ end }}' \
    '{{ include "ha" .Values }}' '{{ if .Values.ha }}{{ include "ha" .Values }}{{ end }}' \
    '{{ tpl (.Files.Get "files/rules.txt") . | trim }}' '{{ tpl .Values.text . }}'; do
    small "$line"
    stays $sub "$line"
done
# shellcheck disable=SC2016 # Helm's own dollar
small '{{ range list "db" }}{{ if (index $.Values .).on }}/{{ end }}{{ end }}'
stays $sub "a range whose items are off"
for action in '.ns | default "a"' 'include "ha" .' 'dig "ns" "a" .' 'ternary "a" "b" .on'; do
    small '{{- with .Values.none }}' "/{{ $action }}/" '{{- end }}'
    stays $sub "$action in a branch that is off"
done
small '{{- with .Values.none }}' '{{- toYaml . | nindent 4 }}' '{{- end }}'
stays $sub "a list that is left to the sites"
small '{{- if .Values.ha }}' '/tmp-{{ .Values.none }}' '{{- end }}'
ours migrate $sub --products helpers/products.yaml -o out >/dev/null
[ -e out/products/p ] || fail "a line stays behind text that starts otherwise"
echo "Generated text may be anything after its literal start."

small '/a/'
echo '{{ define "notes" }}{{ if .Values.ha }}etcd-sync.cpaas.io/weight: "5"{{ end }}{{ end }}' \
    >$sub/templates/_notes.tpl
sed -i 's/^metadata: .*/metadata:\n  name: etcd-sync-ignore-text\n  annotations:\n    a: b/' \
    $sub/templates/sync-key-cm.yaml
sed -i 's/^    a: b/&\n    {{- include "notes" . | nindent 4 }}/' $sub/templates/sync-key-cm.yaml
ours inventory $sub --set ha=true --format json >inventory.json
grep -q '"weight":5' inventory.json || fail "a weight that a named template prints is not read"
for lines in '  namespace: {{ if .Values.here }}a{{ else }}cpaas-system{{ end }}' \
    '  annotations:\n{{- with .Values.w }}\n    etcd-sync.cpaas.io/weight: {{ quote . }}\n{{- end }}'; do
    small '/a/'
    sed -i "s,^metadata: .*,metadata:\n  name: etcd-sync-ignore-text\n$lines," \
        $sub/templates/sync-key-cm.yaml
    refuses chart-in-doubt migrate $sub --products helpers/products.yaml -o small/out
done
echo "The baseline's weight is Helm's, and a condition on that or its namespace is refused."

small '/{{ .Values.ns }}/' '{{ include "host" (dict "v" .Values.db) }}'
echo '{ha: true, sub: {db: {host: site, password: hunter2}}}' >small/site.yaml
for options in --values=small/site.yaml --set=sub=null; do
    "$helm" template small/a/top -n cpaas-system "$options" >helm.yaml
    active_entries helm.yaml >expected
    active_entries $sub "$options" >actual
    diff -u expected actual || fail "$options is not read as by Helm"
done
ours migrate $sub --products helpers/products.yaml -f small/site.yaml -o small/out >/dev/null
! grep -rq hunter2 small/out || fail "the plan holds a member of a map that no helper uses"
echo "A site's values reach the chart as they do in Helm."

small '/a/'
# shellcheck disable=SC2016 # Helm's own dollar
echo '{{ $_ := merge .Values (dict "other" 1) }}' >$sub/templates/z.yaml
ours inventory $sub --assume .Values.ha=true --format json >inventory.json
grep -q 'z.yaml.*values-may-change' errors || fail "the template that changes values is not named"
! grep -q assume-frees-nothing errors || fail "a value that may be changed cannot be assumed"
echo "A template that may change the values is named, and a switch can still be assumed."

# Our questions make Helm fail here, since they run the file's actions a second time.
# shellcheck disable=SC2016 # Helm's own dollar
small '{{- if hasKey .Release "seen" }}{{ fail "twice" }}{{ end }}' \
    '{{- $_ := set .Release "seen" 1 }}'
mv small/a small/unanswered
mkdir -p small/a/top/charts
cp -r small/unanswered/top small/a
sed -i '/twice\|seen/d; s,^    /q/,    /p/{{ .Values.ns }}/,; s/if .Values.ha/if .Values.ns/' \
    $sub/templates/sync-key-cm.yaml
echo 'products: {p: {namespace: zzz, ship: helm, prefixes: [/p/]}}' >small/products.yaml
ours migrate $sub --products small/products.yaml --accept as-rendered -o small/out >/dev/null
mkdir small/edited
cp -r small/unanswered small/edited/a
echo 'sub: {ns: other}' >small/edited/a/top/values.yaml
refuses cannot-refresh refresh small/out/products --from small/unanswered/top --to small/edited/a/top
grep -q "changes the value 'ns'" errors || fail "an umbrella's value goes unseen: $(cat errors)"
echo "A chart that Helm renders, but answers no question about, still has its umbrella's values."
