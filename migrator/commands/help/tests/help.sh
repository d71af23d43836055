#!/usr/bin/env bash
# Help, the version, suggestions for slips, and completion in bash.
source "$(dirname "$0")/../../../tests/manifests.bash"

test_the_reference_page_is_current() {
    syncrules help --format markdown | diff "$TESTDATA/../docs/cli.md" - || fail 'run make docs'
}

test_every_command_has_help_with_examples() {
    local name names
    expect 0 --help
    warns_of_nothing
    names=$(sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\).*/\1/p' printed)
    grep -qx completion <<<"$names"
    for name in $names; do
        expect 0 "$name" --help
        warns_of_nothing
        mv printed long
        sed -n '/^Examples:/,$p' long >examples
        has examples "syncrules $name"
        expect 0 "$name" --wrong -h
        warns_of_nothing
        prints_exactly <long
        expect 0 help "$name"
        warns_of_nothing
        prints_exactly <long
    done
}

test_the_version_and_a_missing_command() {
    expect 0 --version
    grep -qEx 'syncrules [0-9]+\.[0-9]+\.[0-9]+' printed
    expect 2
    prints_nothing
    warns Commands:
}

test_slips_get_a_suggestion() {
    expect 2 completoin
    warns "did you mean 'completion'?"
    expect 2 help completoin
    warns "did you mean 'completion'?"
    expect 2 --verison
    warns "did you mean '--version'?"
    expect 2 help --fromat man
    warns "did you mean '--format'?"
    expect 2 completion -- --help
    warns 'no completion for'
}

onto_a_full_disk() { syncrules "$@" >/dev/full; }
into_a_closed_pipe() (
    mkfifo pipe
    # shellcheck disable=SC2094 # 3 reads only so that opening 4 does not wait
    exec 3<>pipe 4>pipe 3<&-
    syncrules "$@" >&4
)

test_output_that_cannot_be_written_is_a_failure() {
    runs 2 onto_a_full_disk --help
    warns '[write-failed]'
    runs 2 into_a_closed_pipe help --format man
    warns 'Broken pipe'
}

# offers CHOICES WORD...: a new bash completes the last of the words with those choices.
offers() {
    runs 0 bash -s syncrules "${@:2}" <<'EOF'
eval "$(syncrules completion bash)"
COMP_WORDS=("$@")
COMP_CWORD=$(($# - 1))
_syncrules
echo "${COMPREPLY[*]}"
EOF
    prints_exactly <<<"$1"
}

test_bash_completes_commands_options_and_choices() {
    offers completion comple
    offers --version --v
    offers --format help --f
    offers 'man markdown' help --format m
    offers text help --format = t
    offers completion help comple
    offers 'bash zsh' completion ''
}

run_tests "$@"
