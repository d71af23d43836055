#!/usr/bin/env bash
# Installs HEAD from a clone and from the .deb, and uses each with the checkout gone.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

# try_probe PATH: it finds its parts and its experiments.
try_probe() {
    quietly "$1" --dry-run primary standby
    grep -q 'sync-glob-file.txt' "$WORK/quietly.log" || die "$1 has no experiments"
}

# try_installation PREFIX
try_installation() {
    local out=$WORK/out pc flags
    rm -rf "$out"
    quietly "$1/bin/syncrules" migrate --repo chart --products products.yaml -o "$out"
    grep -q '"result": "proved"' "$out/plan.json" || die "the installed program proved nothing"
    grep -q '<style>' "$out/report.html" || die "the installed program wrote no report"
    try_probe "$1/bin/syncrules-probe"

    pc=$(find "$1/lib" -name syncrules.pc)
    read -r -a flags < <(PKG_CONFIG_PATH=${pc%/*} pkg-config --cflags --libs syncrules)
    cc -std=c11 -Wall -Werror consumer.c "${flags[@]}" -o shared
    cc -std=c11 -Wall -Werror consumer.c "${flags[@]}" -static -o static
    readelf -d shared | grep -q 'libsyncrules\.so\.1\]' || die "libsyncrules.so.1 was not used"
    LD_LIBRARY_PATH=${pc%/*/*} ./shared "$out/snapshot.bin"
    ./static "$out/snapshot.bin"
}

# assert_complete PREFIX
assert_complete() {
    local file
    for file in include/syncrules.h share/man/man1/syncrules.1 share/doc/syncrules/copyright \
        share/bash-completion/completions/syncrules 'share/zsh/*/_syncrules'; do
        compgen -G "$1/$file" >/dev/null || die "$1 lacks $file"
    done
}

assert_dependencies_declared() {
    local library package depends
    depends=$(dpkg-deb --field "$1" Depends)
    for library in $(readelf -d unpacked/usr/bin/syncrules | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
        package=$(dpkg-query --search "*-linux-gnu/$library" | cut -d: -f1 | sed -n 1p)
        [[ " $depends " == *" $package"[\ ,]* ]] || die "the .deb does not depend on $package"
    done
}

"$ROOT/scripts/example-repo.sh" chart
cp "$ROOT/testdata/example/products.yaml" "$ROOT/scripts/e2e/lib/consumer.c" .

step "make install and make package, in a clone"
quietly git clone "file://$ROOT" 'a clone'
# The make that runs this test must not pass its own settings on.
unset MAKEFLAGS MAKELEVEL
quietly make -C 'a clone' install PREFIX="$WORK/prefix"
quietly make -C 'a clone' install PREFIX=/opt/syncrules DESTDIR="$WORK/staged"
quietly make -C 'a clone' package CROSS= # static.sh has the other architecture
[ -z "$(git -C 'a clone' status --porcelain)" ] || die "the build wrote outside build/"
try_probe 'a clone/build/release/bin/syncrules-probe'
mv 'a clone'/build/package packages
rm -rf 'a clone'/{build,.git}

step "the source archive holds what the clone does"
mkdir source
tar -xf packages/syncrules-*.tar.gz -C source --strip-components 1
diff -r source 'a clone'
rm -rf source 'a clone'

step "the release's probe"
try_probe packages/syncrules-probe

step "PREFIX and DESTDIR"
diff <(cd prefix && find . | sort) <(cd staged/opt/syncrules && find . | sort)
assert_complete prefix
try_installation "$WORK/prefix"

step "the .deb"
deb=$(echo packages/syncrules_*.deb)
dpkg-deb --extract "$deb" unpacked
assert_complete unpacked/usr
assert_dependencies_declared "$deb"
if [ "$(id -u)" -eq 0 ] && ! dpkg-query --status syncrules >/dev/null 2>&1; then
    at_exit 'dpkg --purge syncrules >/dev/null'
    quietly dpkg --install "$deb"
    try_installation /usr
else
    echo "Not root, or syncrules is installed already: the .deb is tried unpacked."
    try_installation "$WORK/unpacked/usr"
fi
