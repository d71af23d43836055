#!/bin/sh
# Prints the licences of all that the static program in $BUILD_DIR holds. The linker's map says
# which libraries it drew on, and Debian's packages of them have the notices.
set -eu
cd "$(dirname "$0")/../.."

# show TITLE FILE
show() {
    printf '\n\n======== %s ========\n\n' "$1"
    cat "$2"
}

packages=$(sed -n 's,^\(/.*\.a\)(.*,\1,p' "$BUILD_DIR/static.map" | sort -u | xargs -d '\n' realpath |
    xargs -d '\n' dpkg-query --search | sed 's/[: ].*//' | sort -u)
[ -n "$packages" ] || { echo "$0: no Debian package holds the libraries" >&2; exit 1; }

cat <<'END'
Each syncrules-linux-* file holds syncrules and the libraries below, as Debian built them.
'apt-get source NAME=VERSION' fetches a library's source. To link the program with a changed
library, unpack syncrules' source archive, install that library, and run 'make static'.
END
show syncrules LICENSE
show "Unicode Character Database" compiler/pattern/unicode/LICENSE
for package in $packages; do
    # shellcheck disable=SC2016 # dpkg-query fills these in
    show "$(dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "$package" |
        sed -n 1p)" "/usr/share/doc/$package/copyright"
done
# The notices refer to these instead of quoting them.
for package in $packages; do
    grep -o 'common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "/usr/share/doc/$package/copyright" || true
done | sort -u | while read -r licence; do
    if [ -f "/usr/share/$licence" ]; then show "/usr/share/$licence" "/usr/share/$licence"; fi
done
