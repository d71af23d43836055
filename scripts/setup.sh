#!/bin/sh
# setup.sh GROUP...: installs the Debian packages that the groups need and this machine lacks.
# Without apt it lists them. Nothing is installed for what is there already, however it came.
# setup.sh --libraries: lists the packages of the libraries that the program links.
set -eu

# groups                       package               how to tell that it is there
needs='
build                          gcc                   has_command cc
build                          libc6-dev             has_header stdio.h
build                          make                  has_command make
build                          cmake                 has_command cmake
build                          pkg-config            has_command pkg-config
build                          libyaml-dev           has_library yaml-0.1
build                          libjansson-dev        has_library jansson
build                          libpcre2-dev          has_library libpcre2-8
build                          libgit2-dev           has_library libgit2
build                          libsqlite3-dev        has_library sqlite3
build                          nettle-dev            has_library nettle
build                          zlib1g-dev            has_library zlib
demo,test,bench,e2e,package    git                   has_command git
test                           libcmocka-dev         has_library cmocka
test                           jq                    has_command jq
test,lint,bench,fuzz,e2e       python3               has_command python3
lint                           clang-format          has_command clang-format
lint                           clang-tidy            has_command clang-tidy
lint                           shellcheck            has_command shellcheck
lint                           flake8                has_command flake8
lint                           mypy                  has_command mypy
bench,lint                     g++                   has_command c++
bench,lint                     libhyperscan-dev      has_library libhs
bench,lint                     libre2-dev            has_library re2
bench,lint                     libxxhash-dev         has_library libxxhash
fuzz                           clang                 has_command clang
fuzz                           libclang-rt-dev       has_libfuzzer
e2e                            chromium              has_command chromium
bench,e2e                      openssl               has_command openssl
e2e                            procps                has_command ps
e2e                            zsh                   has_command zsh
e2e                            groff-base            has_command groff
package                        dpkg-dev              has_command dpkg-shlibdeps
package                        gcc-aarch64-linux-gnu has_command aarch64-linux-gnu-gcc
package                        libc6-dev-arm64-cross has_arm64_libc
e2e                            qemu-user             has_command qemu-aarch64
portable                       musl-tools            has_command musl-gcc
package                        file                  has_command file
'

has_command() { command -v "$1"; }
has_header() { echo "#include <$1>" | cc -E -; }
has_library() { pkg-config --exists "$1"; }
has_arm64_libc() { [ -f "$(aarch64-linux-gnu-gcc -print-file-name=libc.a)" ]; }
has_libfuzzer() { ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer*.a; }

missing_in_group() {
    echo "$needs" | while read -r groups package probe; do
        case ",$groups," in
        *",$1,"*) eval "$probe" </dev/null >/dev/null 2>&1 || echo "$package" ;;
        esac
    done
}

give_up() {
    printf 'syncrules needs these packages (Debian names):\n    %s\n%s\n' "$missing" "$1" >&2
    exit 1
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

[ $# -gt 0 ] || { echo "usage: $0 GROUP..." >&2; exit 2; }
if [ "$1" = --libraries ]; then
    echo "$needs" | awk '$1 == "build" && $2 ~ /-dev$/ { print $2 }'
    exit
fi
for group; do
    echo "$needs" | grep -Eq "^([a-z0-9]+,)*${group}[, ]" ||
        { echo "$0: no group is named '$group'" >&2; exit 2; }
done

missing=$(for group; do missing_in_group "$group"; done | sort -u | paste -s -d ' ' -)
[ -n "$missing" ] || exit 0
has_command apt-get >/dev/null || give_up "Install their equivalents, then run this again."
[ "$(id -u)" -eq 0 ] || has_command sudo >/dev/null ||
    give_up "There is no sudo here: install them as root, then run this again."

echo "Installing the missing packages: $missing"
# One unreachable source fails the update, although the others may have all that we need.
apt_get update || echo "apt-get update failed; trying with the package lists as they are." >&2
# shellcheck disable=SC2086 # one word a package
if ! log=$(apt_get install -y --no-install-recommends $missing 2>&1); then
    echo "$log" >&2
    give_up "apt-get could not install them: see its message above."
fi
