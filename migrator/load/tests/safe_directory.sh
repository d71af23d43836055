#!/usr/bin/env bash
# Another user's repository is read only where git's safe.directory allows it.
source "$(dirname "$0")/../../tests/manifests.bash"
[ "$EUID" = 0 ] || { echo 'only root can give a folder away' && exit 77; }

# compile_with STATUS [ENV-ARGUMENT...]: reads the repository, in the environment that env makes.
compile_with() {
    runs "$1" in_folder r/rules env "${@:2}" syncrules compile git:HEAD:rules -o out
}

# numbered STATUS DIRECTORY [VARIABLE=VALUE]: the same, with safe.directory in numbered variables.
numbered() {
    compile_with "$1" GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=Safe.Directory GIT_CONFIG_VALUE_0="$2" \
        "${@:3}"
}

test_another_users_repository_needs_the_users_word() {
    make_repository
    chown -R 12345 r
    compile_with 2
    warns 'owned by another user'
    warns "safe.directory $PWD/r"$'\n'

    git config --file .gitconfig safe.directory "$PWD/r"
    compile_with 0 -u GIT_CONFIG_GLOBAL
    compile_with 2 # that file does not count while GIT_CONFIG_GLOBAL is set
    # shellcheck disable=SC2088 # the tilde is for the reader of the file
    git config --file .gitconfig safe.directory '~/r'
    compile_with 0 -u GIT_CONFIG_GLOBAL

    git config --file any safe.directory '*'
    git config --file including include.path any
    compile_with 0 GIT_CONFIG_GLOBAL="$PWD/any"
    compile_with 0 GIT_CONFIG_GLOBAL="$PWD/including"
    compile_with 2 GIT_CONFIG_SYSTEM="$PWD/any"
    compile_with 0 GIT_CONFIG_SYSTEM="$PWD/any" GIT_CONFIG_NOSYSTEM=0

    numbered 2 '' GIT_CONFIG_GLOBAL="$PWD/any"
    numbered 0 '*'
    numbered 0 "$PWD/r"
    numbered 0 "$PWD/*"
    numbered 2 "$PWD"
    numbered 2 "$PWD/r/rules"
    compile_with 0 GIT_CONFIG_PARAMETERS="'a.b'='c d' 'safe.directory'='*'"
    compile_with 0 SUDO_UID=12345

    git config --file r/.git/config safe.directory '*'
    compile_with 2
}

run_tests "$@"
