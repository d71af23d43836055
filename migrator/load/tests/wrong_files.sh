#!/usr/bin/env bash
# A file that is not what its place needs is called by its name.
# shellcheck disable=SC2016 # variables in rules are meant as they stand
source "$(dirname "$0")/../../tests/manifests.bash"

# refused_as NAME ARGUMENT...
refused_as() {
    expect 2 "${@:2}"
    says "$1"
    lacks said GBK
}

# is_called FILE NAME: wherever text belongs.
is_called() {
    refused_as "$2" check "$1"
    refused_as "$2" check - <"$1"
    refused_as "$2" eval "$1" --rules a.json
    refused_as "$2" test "$1" --rules a.json
    refused_as "$2" inventory "$1"
    refused_as "$2" inventory "$TESTDATA/example/$TEMPLATE" --products "$1"
}

test_archives_and_backups_are_named_wherever_text_belongs() {
    manifest ns/a sync-prefix-file.txt /a >a.json
    tar -cf x.tar a.json
    is_called x.tar 'a tar archive'
    gzip <a.json >x.gz
    is_called x.gz 'a gzip archive'
    printf 'PK\x03\x04\x14\0\0\0\x08\0\xA5\x93' >x.zip
    is_called x.zip 'a zip archive'
    printf '\x28\xB5\x2F\xFD\x24\x05' >x.zst
    is_called x.zst 'a zstd archive'
    printf '\0\0\0\0\0\0\0\0\x04\0\0\0\0\0\0\0\xED\xDA\x0C\xED\x02\0\0\0' >x.db
    is_called x.db backup
    printf 'k8\x01\n\x0F\xD6\xD0\x12\x07' >x.pb
    is_called x.pb binary
    write x.lfs 'version https://git-lfs.github.com/spec/v1' 'oid sha256:0' 'size 1'
    is_called x.lfs 'a Git LFS pointer'
    expect 0 compile a.json -o out
    is_called out/snapshot.bin 'a binary snapshot'

    printf '# \xD6\xA4\xCA\xE9\r\n' >gbk.yaml
    expect 2 check gbk.yaml
    says 'from GBK'
}

# has_variable DATA-KEY RULE VARIABLE
has_variable() {
    manifest ns/a "$1" "$2" >a.json
    expect 2 diff a.json a.json
    warns "'$3'"
}

# has_no_variable DATA-KEY RULE
has_no_variable() {
    manifest ns/a "$1" "$2" >a.json
    expect 0 diff a.json a.json
    warns_not unexpanded-variable
}

test_a_variable_in_a_rule_is_a_risk() {
    has_variable sync-prefix-file.txt '/a/${NS}/' '${NS}'
    has_variable sync-prefix-file.txt '/a/${ns:=x}/' '${ns:=x}'
    has_variable sync-prefix-file.txt '/a/$(NS)/' '$(NS)'
    has_variable sync-prefix-file.txt '/a/$SITE_2/' '$SITE_2'
    has_variable ignore-kvs-file.txt '/a/ ${SITE}' '${SITE}'
    has_no_variable ignore-kvs-file.txt '/a/ $HOME $(PWD)'
    has_no_variable sync-regexp-file.txt '^/a$|^/b${1}|^/c[$]'
    has_no_variable sync-prefix-file.txt '# ${NS}'

    manifest ns/a ignore-prefix-file.txt '/a/${NS}/' >a.json
    expect 2 check a.json
    expect 0 check a.json --accept unexpanded-variable
    baseline sync-prefix: '/a/${NS}/' >b.yaml
    expect 0 migrate b.yaml -o out
    has out/plan.json 'Whatever the chart generates at line 8'
}

test_a_snapshot_of_all_readings_is_said_to_be_of_one() {
    expect 0 migrate --reading all -o out --products "$TESTDATA/example/products.yaml" \
        "$TESTDATA/example/$TEMPLATE"
    warns 'compiled for the default reading'
}

run_tests "$@"
