#!/usr/bin/env bash
# The README shows real output, the docs' options exist, and their links lead somewhere.
# docs_commands.sh runs their commands.
# shellcheck disable=SC2016 # backticks are Markdown's
source "$(dirname "$0")/lib.bash"
ROOT=$(dirname "$TESTDATA")
PAGES=("$ROOT/README.md" "$ROOT"/docs/*.md)

test_the_readme_shows_real_output() {
    local line
    "$ROOT/scripts/example-repo.sh" repo >said
    expect 0 migrate --repo repo --products "$TESTDATA/example/products.yaml" -o build/demo/out
    awk '/shortened:$/ { found = 1 }
        found && /^```/ { if (inside) exit; inside = 1; next }
        inside && $0 != "..."' "$ROOT/README.md" >shown
    [ -s shown ] || fail 'the README shows no output'
    while IFS= read -r line; do
        has printed "$line"
    done <shown
}

# commands PAGE: what follows "syncrules " in a line, up to the end of that command, if it has an
# option.
commands() {
    awk 'match($0, /syncrules /) {
        $0 = substr($0, RSTART + RLENGTH)
        sub(/[`|>].*/, "")
        if (/^[^ -`][^ ]* .*--/) print
    }' "$1"
}

test_every_option_that_a_page_uses_exists() {
    local page words word status count=0
    for page in "${PAGES[@]}"; do
        LC_ALL=C commands "$page" >used
        while read -ra words; do
            status=0
            syncrules "${words[0]}" --help >usage 2>said || status=$?
            [ "$status" != 2 ] || continue # prose, and no command
            equal "$status" 0
            for word in "${words[@]}"; do
                [[ $word == --* && $word != --help ]] || continue
                grep -qF -- "$word" usage || fail "$page: ${words[0]} has no $word"
                count=$((count + 1))
            done
        done <used
    done
    [ "$count" -gt 50 ] || fail "only $count options were found"
}

# anchors PAGE: as GitHub makes them, in lower case, with dashes for spaces and no punctuation.
anchors() {
    LC_ALL=C sed -nE \
        '/# / { s/^([^#]|#+[^# ])*#+ //; s/.*/\L&/; y/ /-/; s/[^a-z0-9_-]//g; p; }' "$1"
}

# links PAGE: their targets, one a line.
links() {
    awk -v RS='[]][(]' 'NR > 1 { print substr($0, 1, index($0, ")") - 1) }' "$1"
}

test_every_link_leads_somewhere() {
    local page file anchor target count=0
    for page in "${PAGES[@]}"; do
        links "$page" >targets
        while IFS='#' read -r file anchor; do
            [[ $file != *://* ]] || continue
            target=$page
            [ -z "$file" ] || target=$(dirname "$page")/$file
            [ -e "$target" ] || fail "$page: broken link $file"
            count=$((count + 1))
            [ -n "$anchor" ] || continue
            anchors "$target" >known
            grep -qxF -- "$anchor" known || fail "$page: broken link $file#$anchor"
        done <targets
    done
    [ "$count" -gt 0 ] || fail 'no link was found'
}

run_tests "$@"
