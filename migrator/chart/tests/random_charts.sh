#!/usr/bin/env bash
# Seeded charts whose generated text real Helm fills with lines that meet the products' own. In no
# state of the rollout may replication differ from what the chart alone gives.
# shellcheck disable=SC2016 # templates are meant as they stand
source "$(dirname "$0")/../../tests/lib.bash"
needs helm3 helm4

KINDS=(ignore-equal: ignore-prefix: sync-equal: sync-prefix: sync-glob: ignore-kvs: sync-delete-ignore:)
TAILS=('' x/ x/y y)

# pick WORD...: sets "picked". A subshell would lose the state of RANDOM.
pick() {
    shift $((RANDOM % $#))
    picked=$1
}

pick_key() {
    pick /early/ /beside/ /late/ /platform/
    local head=$picked
    pick "${TAILS[@]}"
    picked=$head$picked
}

# Adds to "words" a piece of template that prints what the values "$1" and "$1s" hold.
add_generated() {
    pick / /early/ /late/x /platform/
    case $((RANDOM % 6)) in
    0) words+=("{{- range .Values.$1s }}" '{{ . }}' '{{- end }}') ;;
    1) words+=("{{- include \"lines\" .Values.$1s | nindent 4 }}") ;;
    2) words+=("$picked{{ .Values.tail }}$suffix") ;;
    3) words+=("{{- range .Values.$1s }}" "$picked$suffix" '{{- end }}') ;;
    4) words+=("{{- with .Values.$1 }}" '{{ . }}' '{{- end }}') ;;
    5) words+=("{{ tpl .Values.$1 . }}") ;;
    esac
}

write_chart() {
    local words=() kind suffix count
    for kind in "${KINDS[@]}"; do
        words+=("$kind" "# $kind")
        suffix=$([ "$kind" != ignore-kvs: ] || echo ' token')
        for ((count = RANDOM % 4; count > 0; count--)); do
            pick_key
            case $((RANDOM % 6)) in
            0) words+=("{{- if .Values.s$((RANDOM % 2)) }}" "$picked$suffix" '{{- end }}') ;;
            *) words+=("$picked$suffix") ;;
            esac
        done
        ((RANDOM % 5)) || add_generated "${suffix:+kvs}line"
    done
    chart '{line: "", lines: [], kvsline: "", kvslines: [], tail: z, s0: true, s1: false}' "${words[@]}"
    write chart/templates/_helpers.tpl '{{ define "lines" }}{{ join "\n" . }}{{ end }}'
}

write_values() {
    local first second
    pick_key && first=$picked
    pick_key && second=$picked
    pick "${TAILS[@]}"
    write site.yaml "line: $first" "lines: [$first, $second]" "kvsline: $second other" \
        "kvslines: [$first other, $second token]" "tail: '$picked'" \
        "s0: $((RANDOM % 2))" "s1: $((RANDOM % 2))"
}

# compare HELM: today, with the ConfigMaps applied, and with their lines cut.
compare() {
    local product
    "$1" template chart -f site.yaml >today.yaml
    "$1" template cleaned -f site.yaml >cleaned.yaml
    cp today.yaml applied.yaml
    for product in out/products/*/; do
        if [ -e "$product/chart" ]; then
            "$1" template "$product/chart" -f site.yaml
        else
            echo --- && cat "$product/configmap.yaml"
        fi | tee -a cleaned.yaml >>applied.yaml
        expect 0 diff today.yaml applied.yaml --reading all --kvs-opaque
    done
    expect 0 diff today.yaml cleaned.yaml --reading all --kvs-opaque
}

test_replication_never_changes() {
    local seed version moved=0
    write products.yaml products: '  early: {namespace: aaa, prefixes: [/early/]}' \
        '  beside: {namespace: cpaas-system, prefixes: [/beside/]}' \
        '  late: {namespace: zzz, prefixes: [/late/], ship: helm}'
    for seed in $(seq "${SEEDS:-12}"); do
        echo "seed $seed"
        RANDOM=$seed
        rm -rf out cleaned
        write_chart
        mkdir -p bin && ln -sf "$(command -v "helm$((3 + seed % 2))")" bin/helm
        PATH=$PWD/bin:$PATH migrate
        [ -e out/products ] || continue
        moved=$((moved + $(grep -c '"fate": "moved"' out/plan.json)))
        cp -R chart cleaned
        cp out/baseline/sync-key-cm.yaml cleaned/templates
        for version in 3 4 3; do
            write_values
            compare "helm$version"
        done
    done
    echo "$moved lines moved"
    ((moved > ${SEEDS:-12})) # keeping them all would be safe too
}

run_tests "$@"
