#!/usr/bin/env bash
# Holds what is read of umbrellas and dependencies, and the defaults that a product's chart gets
# from them, to Helm 3 and Helm 4. Needs helm3 and helm4.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
export KUBECONFIG=/dev/null

# chart FOLDER VALUES [DEPENDENCY]
chart() {
    mkdir -p "$1/templates"
    printf 'apiVersion: v2\nname: %s\nversion: 1.0.0\n' "${1##*/}" >"$1/Chart.yaml"
    [ $# -lt 3 ] || echo "dependencies: [{version: 1.0.0, $3}]" >>"$1/Chart.yaml"
    echo "$2" >"$1/values.yaml"
}

# baseline FOLDER CONDITION [LINE]: the product's one line, under that condition.
baseline() {
    printf '%s\n' 'apiVersion: v1' 'kind: ConfigMap' 'metadata: {name: etcd-sync-ignore-text}' data: \
        '  sync-prefix-file.txt: |' '    /base/' "    {{- if $2 }}" "    ${3:-/p/}" '    {{- end }}' \
        >"$1/templates/sync-key-cm.yaml"
}

fresh() {
    cd "$(mktemp -d "$WORK/XXXXXX")"
    mkdir -p a/b
    cd a/b
    echo 'products: {p: {namespace: zzz, ship: helm, prefixes: [/p/]}}' >products.yaml
}

migrate() {
    rm -rf out
    syncrules migrate --products products.yaml -o out "$@" >log 2>&1 ||
        die "migrate $*: $(cat log)"
}

# says PATTERN, and is_silent_on PATTERN: of the last migration.
says() { grep -q -- "$1" log || die "no '$1' in: $(cat log)"; }
is_silent_on() { ! grep -q -- "$1" log || die "'$1' in: $(cat log)"; }

# stays REASON_CODE: the last migration left the product's line in the baseline, for that reason.
stays() {
    [ ! -e out/products/p ] || die "the line moved: $(cat log)"
    grep -q "\"reasonCode\": \"$1\"" out/plan.json || die "not $1: $(grep reason out/plan.json)"
}

rules() { "$@" | sed -n '\,^ */p/,p'; }

# alike TOP SETTING PRODUCT_SETTING: either Helm gives the product's chart the original's line.
alike() {
    for helm in helm3 helm4; do
        rules $helm template "$1" --set "$2" >expected
        rules $helm template out/products/p/chart --set "$3" >actual
        diff -u expected actual || die "$helm renders the product's chart otherwise for $2"
    done
}

switched_defaults() {
    for dependency in 'condition: dep.enabled' 'tags: [extra]' \
        'condition: dep.enabled, import-values: [{child: inner, parent: dep}]'; do
        fresh
        chart c '{dep: {enabled: false}, tags: {extra: false}}' "name: dep, $dependency"
        chart c/charts/dep '{crds: true, ns: a, inner: {x: 1}}'
        baseline c 'and .Values.dep.enabled .Values.dep.crds'
        migrate c
        stays conditional # a product's chart would lack the dependency's default
    done
    baseline c .Values.dep.enabled '/p/{{ .Values.dep.ns | default "z" }}/'
    migrate c --set dep.enabled=true --accept as-rendered
    stays from-values
    echo 'dep: {enabled: false, ns: own}' >c/values.yaml
    migrate c --set dep.enabled=true --accept as-rendered
    alike c dep.enabled=true dep.enabled=true
}

null_defaults() {
    fresh
    chart u '{c: {gone: {x: null}}, global: {g: {x: null}}}'
    chart u/charts/c '{own: {x: null}, gone: {x: 1}}'
    # Whether a null is dropped depends on the version of Helm, and on who gives it.
    for value in own global.g gone.x; do
        baseline u/charts/c ".Values.$value"
        migrate u
        stays conditional
    done
}

umbrella_conditions() {
    fresh
    chart u '{c: {enabled: false}, global: {dr: false}}' 'name: c, condition: "c.enabled,global.dr"'
    chart u/charts/c '{}'
    baseline u/charts/c .Values.global.dr
    migrate u --set c.enabled=true
    alike u c.enabled=true enabled=true
    alike u c.enabled=true,global.dr=true global.dr=true

    chart u '{east: true, west: false, a: {ns: a}, b: {ns: b}}' \
        'name: c, alias: a, condition: east}, {version: 1.0.0, name: c, alias: b, condition: west'
    baseline u/charts/c .Values.ns '/p/{{ .Values.ns }}/'
    migrate u --set east=false,west=true --accept as-rendered
    alike u east=false,west=true other=1

    fresh
    chart u '{m: {enabled: false}}' 'name: m, condition: m.enabled'
    chart u/charts/m '{k: {enabled: false}}' 'name: k, condition: k.enabled'
    chart u/charts/m/charts/k '{c: {enabled: false, ns: k}}' 'name: c, condition: c.enabled'
    chart u/charts/m/charts/k/charts/c '{ns: c}'
    baseline u/charts/m/charts/k/charts/c .Values.ns '/p/{{ .Values.ns }}/'
    setting=m.enabled=true,m.k.enabled=true,m.k.c.enabled=true
    migrate u --set $setting --accept as-rendered
    alike u $setting enabled=true
    syncrules rollback u --plan out --product p >log 2>&1 ||
        die "the plan has lost a value that switches the chart on: $(cat log)"
}

stale_copy() {
    fresh
    chart c '{ha: true}'
    chart u '{}' 'name: c, repository: "file://../c"'
    baseline c .Values.ha
    helm package c -d u/charts >/dev/null
    migrate c
    is_silent_on stale-dependency
    baseline c .Values.ha /p/newer/
    ! syncrules migrate c -o out >log 2>&1 || die "a stale copy passed"
    says 'c-1.0.0.tgz.*sync-key-cm.yaml.*stale-dependency'
    migrate c --accept stale-dependency
}

unseen_value() {
    fresh
    chart u '{}'
    chart u/charts/c '{ha: false}'
    baseline u/charts/c .Values.ha
    printf 'c: {x: 1}\nother: 1\nha: true\n' >site.yaml
    migrate u -f site.yaml
    says 'site.yaml:3:.*value-unseen'
    printf 'c: {ha: true}\nother: 1\nha: true\n' >site.yaml
    migrate u -f site.yaml
    is_silent_on value-unseen
}

for version in 3 4; do
    mkdir "$WORK/helm$version"
    ln -s "$(command -v "helm$version")" "$WORK/helm$version/helm"
    PATH=$WORK/helm$version:$PATH
    step "Helm $version: dependencies, conditions and defaults"
    switched_defaults
    null_defaults
    umbrella_conditions
    stale_copy
    unseen_value
done
