#!/usr/bin/env bash
# Each piece of advice is followed, and must free the lines that it was given for.
source "$(dirname "$0")/../../../tests/lib.bash"
needs helm

# entry_lines PLAN MEMBER PATTERN: "line, tab, text" of each entry whose member matches.
entry_lines() {
    awk -v member="\"$2\":" -v pattern="$3" '
        /^  "entries"/ { inside = 1 }
        /^  \]/ { inside = 0 }
        inside && /^      "line"/ { line = $2 + 0 }
        inside && $1 == member && $0 ~ pattern { print line "\t" $0 }' "$1"
}

# follow_all ARGUMENT...: for migrate with those arguments and products.yaml.
follow_all() {
    local change charted options line
    expect 0 migrate "$@" -o out
    entry_lines out/plan.json reason 'It moves if you' |
        sed -E 's/\t.*It moves if you /\t/; s/\.( [A-Z].*|",)$//' >advised
    [ -s advised ] || fail "there is no advice to follow"
    cut -f 2 advised | sort -u >changes
    while read -r change; do
        charted=$(sed -nE 's/^set ship: helm for ([^ ]+) in.*/\1/p' <<<"$change")
        sed -E "s/^(  $charted: \{)/\1ship: helm, /; s/^  $charted:$/&\n    ship: helm/" \
            products.yaml >followed.yaml
        eval "options=($(sed -nE 's/\\"/"/g; s/.*pass //p' <<<"$change"))"
        rm -rf followed
        expect 0 migrate "$@" --products followed.yaml "${options[@]}" -o followed
        entry_lines followed/plan.json fate moved | cut -f 1 >moved-lines
        while read -r line; do
            grep -qx "$line" moved-lines || fail "line $line stays, though we said: $change"
        done < <(change=$change awk -F '\t' '$2 == ENVIRON["change"] { print $1 }' advised)
    done <changes
}

test_the_example() {
    cp -R "$TESTDATA"/example/. .
    follow_all chart
}

test_the_umbrella() {
    cp -R "$TESTDATA"/charts/umbrella/. .
    follow_all acp
}

test_the_umbrella_with_a_chart_for_each_product() {
    cp -R "$TESTDATA"/charts/umbrella/. .
    sed -i 's/: {namespace/: {ship: helm, namespace/' products.yaml
    follow_all acp
}

test_the_fleet() {
    "$TESTDATA/fleet/make.sh" fleet >/dev/null
    cd fleet/platform || exit
    follow_all --repo .
}

test_the_lowest_guard_limit_is_named() {
    chart '' sync-prefix: /registry/a.io/ ignore-kvs: '/registry/a.io/x/ one' '/registry/a.io/y/ two'
    product a 'match: ["^/registry/a.io/$"]' 'accept: [kvs-guess]'
    migrate --max-guards 0
    says '1 more line moves if you pass --max-guards 2.'
    migrate --max-guards 2
    says '1 of 1 product line'
}

test_nothing_is_advised_that_would_change_replication() {
    chart 'a: false' pre-sync-prefix: /registry/namespaces/ /registry/a.io/ /registry/secrets/ \
        sync-prefix: '{{- if .Capabilities.APIVersions.Has "a.io/v1" }}' /registry/a.io/ '{{- end }}'
    product a 'groups: [a.io]'
    migrate
    says '0 of 2 product lines move'
    lacks out/plan.json 'if you'
}

run_tests "$@"
