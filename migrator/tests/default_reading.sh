#!/usr/bin/env bash
# "reading:" in products.yaml is the default of --reading, and narrows no proof.
# shellcheck disable=SC2317,SC2119 # run_tests calls the tests; migrate needs no option
source "$(dirname "$0")/lib.bash"

# Only glob-crosses-slash lets this glob fit /s/a/b.
glob_rules() { baseline sync-glob: '/s/*' >rules.yaml; }

test_the_products_file_of_the_current_folder_sets_the_reading() {
    glob_rules
    decides ignore /s/a/b rules.yaml
    write products.yaml 'reading: equal-is-final,glob-crosses-slash'
    decides sync /s/a/b rules.yaml
    write products.yaml 'reading: default'
    decides ignore /s/a/b rules.yaml
}

test_a_snapshot_is_compiled_for_the_reading_of_the_named_file() {
    glob_rules
    write products.yaml 'reading: narrow-exemption'
    write other/settings.yaml 'reading: glob-crosses-slash'
    expect 0 compile rules.yaml --products other/settings.yaml -o out
    has out/snapshot.json glob-crosses-slash
    lacks out/snapshot.json narrow-exemption
}

test_the_option_wins_over_the_file() {
    glob_rules
    write products.yaml 'reading: glob-crosses-slash'
    expect 0 compile rules.yaml --reading default -o out
    lacks out/snapshot.json glob-crosses-slash
}

test_diff_compares_under_that_reading() {
    glob_rules
    baseline sync-regexp: '(?s)^/s/' >wider.yaml
    expect 1 diff rules.yaml wider.yaml
    write products.yaml 'reading: glob-crosses-slash'
    expect 0 diff rules.yaml wider.yaml
}

test_a_migration_is_still_proved_under_all_readings() {
    chart '' sync-prefix: /a/ /b/
    product argocd 'prefixes: [/a/]' 'reading: filter-concludes'
    migrate
    has out/plan.json 'All 16 readings'
    has out/snapshot.json filter-concludes
}

test_an_unknown_reading_is_refused_with_its_line() {
    glob_rules
    write products.yaml 'version: 1' 'reading: glob-crosses-slashes'
    expect 2 check rules.yaml
    says 'products.yaml:2'
}

run_tests "$@"
