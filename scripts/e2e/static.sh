#!/usr/bin/env bash
# Makes a release. Its static programs, the arm64 one under qemu-user, must say and write what the
# ordinary build does.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
export BUILD_DIR SOURCE_DATE_EPOCH=1767225600

step "make package"
quietly "$ROOT/scripts/package/package.sh" "$WORK/release"
(cd release && sha256sum --check --quiet --strict SHA256SUMS)
[ "$(wc -l <release/SHA256SUMS)" = "$(find release -type f ! -name SHA256SUMS | wc -l)" ] ||
    die "a file has no checksum"
for library in glibc jansson libgit2 libyaml nettle pcre2 sqlite3 zlib; do
    grep -q "^======== $library " release/NOTICES.txt || die "no notice for $library"
done
own=$WORK/release/syncrules-linux-$(dpkg --print-architecture)
for program in release/syncrules-linux-*; do
    [[ $(file --brief "$program") == *"statically linked"* ]] || die "$program is not static"
done

mkdir input
"$ROOT/scripts/example-repo.sh" input/chart
cp "$ROOT/testdata/example/products.yaml" "$ROOT/testdata/cases/tool-output/get.json" input
cp "$ROOT"/testdata/backups/{primary.db,standby.db,rules.yaml} input

# work NAME PROGRAM...: runs each kind of command in the folder NAME, and keeps what it says. Helm
# is out of reach, as it is in an empty root.
work() {
    local folder=$1 status arguments
    cp -a input "$folder"
    cp "$own" "$folder/syncrules"
    while read -r -a arguments; do
        status=0
        (cd "$folder" && PATH=/nonexistent "${@:2}" "${arguments[@]}" </dev/null) \
            >>"$folder/said" 2>&1 || status=$?
        [ $status -le 1 ] || die "$folder: ${arguments[*]}: $(tail -n 5 "$folder/said")"
        echo "status $status" >>"$folder/said"
    done <<'END'
migrate --repo chart --products products.yaml -o out
inventory --repo chart --products products.yaml --format json
check out/snapshot.json --format json
diff out/products out/snapshot.json --format json
eval get.json --rules out/snapshot.json --coverage
inspect out/snapshot.bin
audit primary.db --standby standby.db --rules rules.yaml --format html --lang zh
END
    grep -q '"result": "proved"' "$folder/out/plan.json" || die "$folder proved nothing"
    [ "$folder" = ordinary ] || diff -r ordinary "$folder"
}

step "the ordinary build"
work ordinary "$BUILD_DIR/bin/syncrules"

step "the static program"
work static "$own"

if [ "$(id -u)" -eq 0 ]; then
    step "the same, in a root that holds nothing else"
    work alone "$(command -v chroot)" . /syncrules
fi

step "arm64"
work arm64 "$(command -v qemu-aarch64)" "$WORK/release/syncrules-linux-arm64"
