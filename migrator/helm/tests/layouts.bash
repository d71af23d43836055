# shellcheck shell=bash
# layouts.bash LAYOUT FOLDER: lays out charts there, for test_chart_package.c.
set -eu
BESIDE='dependencies: [{name: etcd-sync, repository: "file://../a"}]'
ALIASED='dependencies: [{name: etcd-sync, alias: dr}]'

# chart FOLDER NAME [MORE OF Chart.yaml]
chart() {
    mkdir -p "$1/templates"
    printf 'name: %s\n%s\n' "$2" "${3:-}" >"$1/Chart.yaml"
}

etcd_sync() {
    chart "$1" etcd-sync
    echo own >"$1/templates/sync-key-cm.yaml"
}

commit() {
    git init -q
    git add -A
    git commit -qm charts
}

alone() { etcd_sync a; }

in_umbrella() {
    chart top top
    etcd_sync top/charts/a
}

two_levels_down() {
    chart top top
    chart top/charts/m mid "$ALIASED"
    etcd_sync top/charts/m/charts/a
}

under_an_alias() {
    chart top top "$ALIASED"
    etcd_sync top/charts/a
    echo '{{ .Values.a }}{{ .Values.b }}' >top/charts/a/templates/sync-key-cm.yaml
}

beside_umbrella() {
    chart top top "$BESIDE"
    etcd_sync a
}

beside_two_umbrellas() {
    chart x x "$BESIDE"
    chart y y "$BESIDE"
    etcd_sync a
}

linked_into_umbrella() {
    chart top top
    etcd_sync a
    mkdir top/charts
    ln -s ../../a top/charts/b
}

packed() {
    etcd_sync a
    tar czf a.tgz a
    rm -r a
}

packed_and_cut_short() {
    packed
    truncate -s 90 a.tgz
}

packed_in_umbrella() {
    chart top top
    etcd_sync a
    mkdir top/charts
    tar --format=pax -czf top/charts/a.tgz a
    rm -r a
}

# The submodule's work tree differs from its commit.
with_links_and_a_submodule() {
    chart ../lib common
    (cd ../lib && commit)
    etcd_sync a
    mkdir lists
    echo listed >lists/x
    ln -s ../lists a/files
    ln -s . a/loop
    git init -q
    git -c protocol.file.allow=always submodule -q add ../lib a/charts/common
    echo changed >a/charts/common/Chart.yaml
}

without_its_dependency() {
    etcd_sync a
    echo 'dependencies: [{name: common}]' >>a/Chart.yaml
}

with_an_ignored_dependency() {
    without_its_dependency
    echo '*.tgz' >.gitignore
    chart ../lib common
    mkdir a/charts
    tar czf a/charts/common-1.0.0.tgz -C .. lib
}

mkdir -p "$2"
cd "$2"
"$1"
commit
