# shellcheck shell=bash
# Runs the commands of ./PR.md with programs that only log their arguments, each in <>.
# shellcheck disable=SC2317,SC2034 # those commands use what is defined here
set -e
log() { printf '%s\n' "$(printf '<%s>' "$@")" >&2; }
helm() { log helm "$@"; }
mktemp() { echo 'my dump'; }
VALUES='my values'

# No namespace exists yet.
kubectl() {
    log kubectl "$@"
    [ "$2" != namespace ] || [ "$1" = create ]
}

syncrules() {
    cat >/dev/null
    log syncrules "$@"
}

# shellcheck disable=SC2016 # backticks are Markdown's
eval "$(sed -n '/^```sh$/,/^```$/p' PR.md | grep -v '^```')"
