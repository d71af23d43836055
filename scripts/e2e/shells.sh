#!/usr/bin/env bash
# Has groff read the manual page, and presses Tab in a real zsh.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

step "the manual page"
syncrules help --format man | groff -k -man -ww -Tutf8 -P-cbou >page 2>warnings
[ ! -s warnings ] || die "$(cat warnings)"
grep -q 'SYNCRULES COMPLETION' page || die "the page lacks a command"

# assert_completes SETUP TYPED WORDS: after Tab and Enter, the program must get these words.
assert_completes() {
    rm -f words
    timeout 30 zsh -f -s "$1" "$2" <<'END' || die "zsh did not finish '$2'"
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "$1"
zpty -w shell 'syncrules() { print -r -- "$*" >words; exit }'
zpty -w shell "syncrules $2"$'\t'
zpty -r shell >/dev/null || true
END
    [ "$(cat words)" = "$3" ] || die "'$2' became '$(cat words)', not '$3'"
}

step "zsh completion"
mkdir functions
syncrules completion zsh >functions/_syncrules
start='autoload -U compinit; compinit -u -D'
for setup in "fpath+=(\$PWD/functions); $start" "$start; source functions/_syncrules"; do
    assert_completes "$setup" 'comple' 'completion'
    assert_completes "$setup" 'completion z' 'completion zsh'
    assert_completes "$setup" 'help --format mark' 'help --format markdown'
    assert_completes "$setup" 'migrate --branc' 'migrate --branches'
    assert_completes "$setup" 'check warn' 'check warnings'
done
