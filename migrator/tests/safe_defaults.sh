#!/usr/bin/env bash
# A risk stops a command before it writes, and --accept with its code lets it go on.
# shellcheck disable=SC2016 # templates are meant as they stand
source "$(dirname "$0")/lib.bash"
needs helm

# risk STATUS CODE ARGUMENT...: the command is refused, prints no patch, and leaves no "snap".
risk() {
    expect "$1" "${@:3}"
    says "[$2]"
    says "--accept $2"
    lacks printed 'diff --git'
    [ ! -e snap ] || fail "a snapshot was written in spite of $2"
    expect 0 "${@:3}" --accept "$2"
    rm -rf snap
}

# umbrella VERSION REPOSITORY: "top" asks for that version of the chart, and has a packed copy.
umbrella() {
    write top/Chart.yaml 'apiVersion: v2' 'name: top' 'version: 1.0.0' \
        "dependencies: [{name: etcd-sync, version: $1, repository: '$2'}]"
    helm package chart -d top/charts >/dev/null
}

test_a_missing_value_gives_no_snapshot() {
    chart '' sync-prefix: '/s/{{ .Values.tenant }}'
    risk 2 missing-value compile chart -o snap
    expect 0 compile chart -o snap --set tenant=red --strict
}

# team_chart VALUES LINE: a chart of one rule ConfigMap, in the folder "team".
team_chart() {
    write team/Chart.yaml 'apiVersion: v2' 'name: team' 'version: 1.0.0'
    write team/values.yaml "$1"
    write team/templates/rules.yaml "$(layer a/rules sync-prefix: "$2")"
}

test_nor_does_one_that_tpl_or_get_erases() {
    local line values='{path: "/s/{{ .Values.m.tenant }}/", m: {other: x}}'
    for line in '{{ tpl .Values.path . }}' '{{ . | tpl .Values.path | lower }}x' \
        '/s/{{ get .Values.m "tenant" }}/x' '{{ printf "/s/%s/" (get .Values.m "tenant") }}' \
        '/s/{{ get .Values.m "tenant" | lower }}/' '{{ include "path" . }}' \
        '/s/{{ include "tenant" . }}' '/s/{{ .Values.m.tenant | default .Values.owner }}' \
        '/s/{{ cat .Values.m.tenant }}' '/s/{{ .Values.m.tenant | quote }}'; do
        chart "$values" sync-prefix: "$line"
        team_chart "$values" "$line"
        printf '%s\n' '{{ define "path" }}{{ tpl .Values.path . }}{{ end }}' \
            '{{ define "tenant" }}{{ .Values.m.tenant }}{{ end }}' |
            tee chart/templates/_path.tpl >team/templates/_path.tpl
        risk 2 missing-value compile chart -o snap
        risk 2 missing-value compile team -n a -o snap
        expect 0 compile chart team -n cpaas-system --set m.tenant=red -o given
        lacks said missing-value
    done
    for line in '/s/{{ get .Values.m "tenant" | lower | default "all" }}/' \
        '/s/{{ tpl "{{ .Values.m.tenant }}" . | default "all" }}/' '{{ tpl "" . }}'; do
        team_chart "$values" "$line"
        expect 0 compile team -n a -o snap
    done
}

test_nor_does_a_configmap_that_a_helper_prints() {
    team_chart '' '/s/{{ .Values.tenant }}'
    write team/templates/_rules.tpl '{{ define "rules" }}' "$(cat team/templates/rules.yaml)" '{{ end }}'
    write team/templates/rules.yaml '{{ include "rules" . }}'
    risk 2 missing-value compile team -n a -o snap
}

test_nor_does_a_helper_that_asks_the_cluster() {
    chart '' sync-prefix: '/s/{{ include "group" . }}/'
    team_chart '' '/s/{{ include "group" . }}/'
    echo '{{ define "group" }}{{ .Capabilities.APIVersions.Has "a/v1" | ternary "a" "b" }}{{ end }}' |
        tee chart/templates/_group.tpl >team/templates/_group.tpl
    risk 1 as-rendered compile chart -o snap
    risk 2 as-rendered compile team -n a -o snap
    chart '' sync-prefix: /s/
    sed -i 's/^metadata:/&\n  labels: {group: {{ include "group" . }} }/' "$TEMPLATE"
    expect 0 compile chart -o snap
}

test_nor_does_a_variable_that_nothing_expanded() {
    layer a/rules sync-prefix: '/s/${TENANT}/' >rules.yaml
    risk 2 unexpanded-variable compile rules.yaml -o snap
}

test_a_namespace_is_not_guessed() {
    layer a/rules sync-prefix: /a/ | grep -v ' namespace:' >rules.yaml
    risk 1 missing-namespace compile rules.yaml -o snap
    expect 0 compile rules.yaml -o snap -n a
}

test_a_snapshot_does_not_lose_its_baseline() {
    baseline sync-prefix: /s/ >baseline.yaml
    layer a/rules sync-prefix: /a/ >rules.yaml
    expect 0 compile baseline.yaml rules.yaml -o last
    risk 1 no-baseline compile rules.yaml -o snap --previous last/snapshot.json
    expect 1 compile rules.yaml -o last
    decides sync /s/x last/snapshot.json
    accepted <rules.yaml >dump.yaml
    risk 1 no-baseline compile dump.yaml -o snap
}

test_a_damaged_snapshot_may_have_had_the_baseline() {
    baseline sync-prefix: /s/ >baseline.yaml
    layer a/rules sync-prefix: /a/ >rules.yaml
    expect 0 compile baseline.yaml rules.yaml -o last
    truncate -s 100 last/snapshot.json
    cp -R last mended
    expect 0 compile baseline.yaml rules.yaml -o mended
    risk 1 no-baseline compile rules.yaml -o last
    expect 0 compile rules.yaml -o last
    rm mended/snapshot.json
    risk 1 no-baseline compile rules.yaml -o mended
}

test_a_baseline_in_another_namespace_is_not_passed_over() {
    { baseline sync-prefix: /s/ | sed s/cpaas-system/other/ && layer a/rules sync-prefix: /a/; } >all.yaml
    risk 2 baseline-elsewhere compile all.yaml -o snap
}

test_what_etcd_sync_rejected_is_not_compiled() {
    baseline sync-prefix: /s/ >dump.yaml
    layer a/rules sync-prefix: /a/ | accepted | sed s/accepted/rejected/ >>dump.yaml
    risk 1 rejected-on-site compile dump.yaml -o snap
}

test_a_submodule_is_not_skipped_in_silence() {
    write rules/a.yaml "$(layer a/rules sync-prefix: /a/)"
    commit
    git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),rules/team"
    git commit -qm submodule
    risk 2 submodule compile git:HEAD:rules -o snap
}

test_nor_is_a_folder_behind_a_broken_link() {
    local target
    write rules/a.yaml "$(layer a/rules sync-prefix: /a/)"
    for target in ../moved "$PWD/absent" .team a.yaml/x; do
        ln -sfn "$target" rules/.team
        commit
        risk 2 broken-link compile rules -o snap
        risk 2 broken-link compile git:HEAD:rules -o snap
    done
}

test_a_dependency_must_be_the_one_that_is_meant() {
    chart '' sync-prefix: /old/
    umbrella 2.0.0 https://charts.example.com
    risk 2 stale-dependency inventory top
    umbrella 1.0.0 file://../chart
    chart '' sync-prefix: /new/
    risk 2 stale-dependency inventory top
    cp -R chart top/charts/etcd-sync
    expect 2 inventory top --accept stale-dependency
    says '[doubled-dependency]'
}

test_an_umbrella_that_git_lacks_is_not_passed_over() {
    chart '' sync-prefix: /a/
    commit chart
    write top/Chart.yaml 'apiVersion: v2' 'name: top' 'version: 1.0.0'
    mkdir top/charts
    mv chart top/charts/etcd-sync
    risk 1 subchart inventory --repo top/charts/etcd-sync
}

test_an_umbrella_that_a_partial_clone_lacks_is_not_passed_over() {
    local filter
    chart 'tenant: own' sync-prefix: '/s/{{ .Values.tenant }}/'
    write top/Chart.yaml 'apiVersion: v2' 'name: top' 'version: 1.0.0' \
        'dependencies: [{name: etcd-sync, version: 1.0.0, repository: "file://../chart"}]'
    write top/values.yaml 'etcd-sync: {tenant: shipped}'
    commit
    git config uploadpack.allowFilter true
    for filter in blob:none tree:0; do
        git clone -q --filter="$filter" --sparse "file://$PWD" "clone-${filter%:*}"
        cd "clone-${filter%:*}"
        git sparse-checkout set chart
        with_extensions risk 2 subchart compile chart:HEAD:chart -o snap
        git sparse-checkout disable
        with_extensions expect 0 compile chart:HEAD:chart -o snap
        has snap/snapshot.json /s/shipped/
        cd ..
    done
}

test_a_malformed_umbrella_is_not_passed_over() {
    local head='apiVersion: v2' dependency='{name: etcd-sync, repository: "file://../chart"}'
    chart 'tenant: own' sync-prefix: '/s/{{ .Values.tenant }}/'
    write top/Chart.yaml "$head" 'version: @VERSION@' "# dependencies: [$dependency]" \
        'dependencies: [{name: common, repository: "file://../common"}]'
    expect 0 compile chart -o alone
    write top/Chart.yaml "$head" "dependencies: $dependency"
    risk 2 subchart compile chart -o snap
    write top/Chart.yaml " $head" "dependencies: [$dependency]"
    risk 2 subchart compile chart -o snap
    write top/Chart.yaml "$head" 'version: @VERSION@' "dependencies: [$dependency]"
    commit
    risk 2 subchart compile chart:HEAD:chart -o snap
    git show HEAD:top/Chart.yaml | iconv -t UTF-16 >top/Chart.yaml
    risk 2 subchart compile chart -o snap
    says top/Chart.yaml:3
}

test_a_chart_yaml_is_read_as_helm_reads_it() {
    local last entry='name: etcd-sync, version: 1.0.0'
    chart 'tenant: own' sync-prefix: '/s/{{ .Values.tenant }}/'
    write top/values.yaml 'sync: {tenant: shipped}'
    for last in "dependencies: [{$entry, alias: sync, repository: 'file://../chart'}]" \
        "dependencies: [{$entry, alias: sync, repository: 'file://$PWD/chart'}]" \
        "Dependencies: [{$entry, Alias: sync, Repository: 'file://../chart'}]"; do
        write top/Chart.yaml 'apiVersion: v2' 'name: first' 'name: top' 'version: 1.0.0' "$last"
        expect 0 compile chart -o snap
        has snap/snapshot.json /s/shipped/
        expect 0 compile chart -o snap --set tenant=given
        has snap/snapshot.json /s/given/
    done
}

test_the_last_copy_of_a_path_in_an_archive_wins() {
    chart '' sync-prefix: /first/
    tar cf chart.tar chart
    chart '' sync-prefix: /last/
    tar rf chart.tar "$TEMPLATE"
    gzip <chart.tar >chart.tgz
    expect 0 inventory chart.tgz
    says /last/
    lacks said /first/
}

test_an_edit_in_the_output_is_not_erased() {
    chart '' sync-prefix: /a/ /s/
    product a 'prefixes: [/a/]'
    migrate
    echo '    /mine/' >>out/products/a/configmap.yaml
    expect 2 migrate chart -o out
    has out/products/a/configmap.yaml /mine/
    risk 2 edited-output migrate chart -o out
    lacks out /mine/
}

test_an_unfinished_search_for_bypasses_fails_check() {
    baseline sync-regexp: '^/x/.*-.{20}.{20}$' '^/x/.*a.{30}$' >baseline.yaml
    layer a/a-rules sync-regexp: '^/x/.*-.{40}$' ignore-kvs: '/x/ y' |
        sed 's/^  annotations:/&\n    syncrules\/migrated: a/' >rules.yaml
    expect 1 check rules.yaml baseline.yaml
    says 'error: the search for bypassed lines did not finish'
    says '--accept bypass-unknown'
}

test_a_given_value_is_not_repeated() {
    chart '' sync-prefix: /s/
    expect 2 inventory chart --set 'password=ab,hunter2hunter2'
    lacks said hunter2
    write chart/templates/secret.yaml '{{ .Values.password | b64enc | mustToDate "2006" }}'
    expect 2 inventory chart --set password=hunter2hunter2
    says '[helm-failed]'
    lacks said aHVudGVy
}

test_no_other_dump_stands_in_for_a_site() {
    chart '' sync-prefix: /a/ /s/
    product a 'prefixes: [/a/]'
    local site
    for site in east west north; do
        sed "s/^metadata:/&\n  uid: $site/" "$TEMPLATE" >"$site.yaml"
    done
    migrate --cluster east.yaml --cluster west.yaml
    accepted <out/products/a/configmap.yaml | tee -a east.yaml west.yaml >>north.yaml
    local gate=(cleanup chart --plan out --product a --cluster east.yaml)
    mv west.yaml today.yaml
    expect 0 "${gate[@]}" --cluster today.yaml
    risk 1 site-missing "${gate[@]}" --cluster north.yaml
    cp east.yaml west.yaml
    risk 1 site-missing "${gate[@]}" --cluster west.yaml
    risk 1 site-missing "${gate[@]}" --cluster west.yaml=west.yaml
    expect 0 "${gate[@]}" --cluster west=today.yaml
    risk 1 site-missing migrate chart -o out --cluster east.yaml
}

test_a_gate_needs_a_fresh_dump_of_every_site() {
    chart '' sync-prefix: /a/ /s/
    product a 'prefixes: [/a/]'
    tee east.yaml west.yaml <"$TEMPLATE" >/dev/null
    migrate --cluster east.yaml --cluster west.yaml
    accepted <out/products/a/configmap.yaml | tee -a east.yaml >>west.yaml
    local gate=(cleanup chart --plan out --product a --cluster east.yaml)
    risk 1 site-missing "${gate[@]}"
    expect 0 "${gate[@]}" --cluster west.yaml --stable-for 1D
    touch -d '25 hours ago' west.yaml
    risk 1 old-dump "${gate[@]}" --cluster west.yaml
    risk 1 old-dump status west.yaml --plan out
    risk 1 old-dump status west.yaml
    sed -i s/2020-01-01T/noon/ east.yaml
    risk 1 unreadable-time status east.yaml --plan out
}

test_products_yaml_is_read_unnamed_and_can_accept() {
    layer a/rules sync-prefix: /a/ | accepted >dump.yaml
    product a 'prefixes: [/a/]' 'accept: [no-baseline]'
    expect 0 compile dump.yaml -o snap
    expect 2 compile dump.yaml -o snap --accept no-basline
}

test_same_is_said_only_of_every_reading_and_a_known_order() {
    baseline sync-prefix: /s/ >baseline.yaml
    layer a/rules sync-glob: '/a/*' >old.yaml
    layer a/rules sync-regexp: '^/a/[^/]*$' >new.yaml
    expect 1 diff old.yaml new.yaml --with baseline.yaml
    expect 0 diff old.yaml new.yaml --with baseline.yaml --reading default
    sed 's/"0"/"10"/' old.yaml >heavy.yaml
    risk 3 no-baseline diff old.yaml heavy.yaml
}

test_refresh_minds_the_pre_sync_order() {
    chart '' sync-prefix: /r/ pre-sync-prefix: /r/a/ /r/s/
    product a 'prefixes: [/r/a/]'
    migrate
    local old=out/baseline/sync-key-cm.yaml
    sed 's|^    /r/s/|    /r/first/\n&|' "$old" >new.yaml
    risk 1 pre-sync-order refresh out/products --from "$old" --to new.yaml
}

test_typed_input_is_read_as_meant_or_refused() {
    chart 'a: false' sync-prefix: /s/ '{{- if .Values.a }}' /a/ '{{- end }}'
    local claim
    for claim in '/a/*' '/a/,' '/a/，/b/'; do
        product a "prefixes: ['$claim']"
        expect 2 migrate chart -o out
        says '[invalid-claim]'
    done
    product a 'prefixes: [/a/]'
    expect 2 migrate chart -o out --assume a=off
    [ ! -e out ]
    product a 'prefixes: [/a/], ship: Helm'
    migrate --lang zh-CN
    has out/report.html zh-Hans
    [ -d out/products/a/chart ]
    expect 0 inventory chart --format JSON
    equal "$(head -c 1 printed)" '{'
}

test_no_value_comes_back_in_a_message() {
    chart '' sync-prefix: /app/
    write dump.txt /app/db password=hunter2 /app/cache password=hunter2
    expect 2 eval dump.txt --rules "$TEMPLATE"
    lacks said hunter2
    write chart/templates/check.yaml '{{ fail (print "too weak: " .Values.password) }}'
    write site.yaml 'password: hunter2'
    expect 2 compile chart -o snap -f site.yaml
    says 'too weak'
    lacks said hunter2
    expect 2 compile chart -o snap --set password=hunter2
    lacks said hunter2
}

run_tests "$@"
