#!/usr/bin/env bash
# What cleanup hands over, held to real git: patches and branches, for files as people save them.
# shellcheck disable=SC2016 # a dollar sign is meant as it stands
source "$(dirname "$0")/../../../tests/rollout.bash"

is_as_planned() { cmp "$CHART" out/baseline/sync-key-cm.yaml; }

# round_trip: plans the chart, and goes there and back again through git apply.
round_trip() {
    local product
    roll_out
    cp "$CHART" original
    clean zeta --cluster east
    clean alpha --cluster east
    is_as_planned
    for product in zeta alpha; do
        rollback 0 "$product" --cluster east
        sh printed
        commit repo
    done
    cmp "$CHART" original
}

test_stdout_is_the_patch_alone() {
    start
    cleanup 0 zeta --cluster east
    git -C repo status --porcelain >changes
    is_empty changes
    git -C repo apply <printed
    equal "$(head -n 1 printed)" "diff --git a/$TEMPLATE b/$TEMPLATE"
    grep '^[-+] ' printed >changes
    diff - changes <<'EOF'
-    # zeta
-    /registry/zeta.io/runs/
-    # zeta
-    /registry/zeta.io/
-    /registry/zeta.io/tasks/
EOF
}

test_crlf_survives() {
    small_chart
    edit "$CHART" 's/$/\r/'
    round_trip
}

test_a_missing_last_newline_survives() {
    small_chart
    truncate -s -1 "$CHART"
    round_trip
}

test_a_byte_order_mark_and_trailing_blanks_survive() {
    small_chart
    edit "$CHART" '1s/^/\xef\xbb\xbf/; s/# zeta/# 流水线 \t/'
    round_trip
}

test_utf_16_survives() {
    small_chart
    upgrade east
    iconv -f UTF-8 -t UTF-16 east/baseline.yaml >"$CHART"
    round_trip
}

test_an_executable_file_survives() {
    small_chart
    chmod +x "$CHART"
    round_trip
}

test_an_odd_path_is_quoted() {
    local name
    for name in 'two words' $'图表 "q" \\ $x\t\''; do
        rm -rf repo out east
        small_chart
        upgrade east
        mv repo/chart "repo/$name"
        CHART=repo/$name/templates/sync-key-cm.yaml round_trip
    done
}

test_lines_are_found_by_kind_and_text() {
    start
    edit "$CHART" '1i# A new first line'
    edit "$CHART" '/zeta.io.runs/d; /events/a\    /registry/zeta.io/runs/'
    edit "$CHART" '/leases/i\    /registry/zeta.io/runs/'
    echo '  sync-delete-prefix-file.txt: /registry/zeta.io/tasks/' >>"$CHART"
    edit "$CHART" '/^    .registry.zeta.io.tasks/d'
    mv repo/chart repo/moved
    commit repo
    clean zeta --cluster east
    warns "1 of the product's rules has already left"
    equal "$(grep zeta.io repo/moved/templates/sync-key-cm.yaml)" \
        '  sync-delete-prefix-file.txt: /registry/zeta.io/tasks/'
}

test_a_line_under_a_new_condition_stays() {
    start
    edit "$CHART" 's|.*alpha.io/covered/|    {{- if .Values.mesh }}\n&\n    {{- end }}|'
    commit repo
    clean alpha --cluster east
    warns 'it now stands under a condition [line-stays]'
    equal "$(grep alpha.io "$CHART")" '    /registry/alpha.io/covered/'
}

test_a_second_run_checks_the_gate_and_prints_nothing() {
    start
    clean zeta --cluster east
    cleanup 0 zeta --cluster east
    is_empty printed
    rm east/zeta.yaml
    cleanup 1 zeta --cluster east
}

test_a_branch_leaves_the_work_tree_alone() {
    start
    for _ in first again; do
        cleanup 0 zeta --cluster east --branch one
        is_empty printed
    done
    cleanup 0 alpha --cluster east --rev one --branch two
    is_empty printed
    git -C repo status --porcelain >changes
    is_empty changes
    git -C repo checkout -q two
    is_as_planned

    git -C repo checkout -q -
    cleanup 1 zeta --cluster east --stable-for 9d --branch no
    git -C repo branch --list no >branches
    is_empty branches
    cleanup 2 alpha --cluster east --branch one
}

test_a_plan_from_a_file_needs_the_file() {
    local product
    start
    mkdir plain
    cp east/baseline.yaml plain/b.yaml
    cp plain/b.yaml repo/chart
    commit repo
    expect 0 migrate plain/b.yaml --products products.yaml -o out
    expect 2 cleanup --plan out --product zeta --cluster east
    warns "made from the file 'plain/b.yaml'"
    for product in alpha zeta; do
        expect 0 cleanup --plan out --product "$product" --cluster east plain/b.yaml
        git apply <printed
        expect 0 cleanup --plan out --product "$product" --cluster east repo/chart/b.yaml
        git -C repo apply <printed
    done
    cmp plain/b.yaml out/baseline/sync-key-cm.yaml
    cmp plain/b.yaml repo/chart/b.yaml
}

test_the_pull_request_of_such_a_plan_names_the_file() {
    start
    cp east/baseline.yaml 'my baseline.yaml'
    expect 0 migrate 'my baseline.yaml' --products products.yaml -o out
    has out/products/zeta/PR.md 'my baseline.yaml'
    expect 0 cleanup 'my baseline.yaml' --plan out --product zeta --cluster east
    git apply printed
    has 'my baseline.yaml' alpha.io
    lacks 'my baseline.yaml' zeta.io
}

# there PRODUCT...: cleans them up in that order. The site takes only some of the releases.
there() {
    local product
    for product; do
        clean "$product" --cluster east --strict
        if [[ $product == *o* ]]; then upgrade east; fi
    done
    is_as_planned
}

# back PRODUCT...: rolls them back in that order.
back() {
    local product
    for product; do
        rollback 0 "$product" --cluster east --format patch
        git -C repo apply <printed
        commit repo
    done
    cmp "$CHART" "$TESTDATA/example/$TEMPLATE"
    upgrade east
}

test_any_order_ends_as_planned_and_comes_back_whole() {
    start_example
    there rollouts istio olm auth monitoring argocd cert-manager cluster-api kube-ovn tekton
    back istio monitoring tekton cert-manager kube-ovn argocd cluster-api rollouts olm auth
    there monitoring tekton cert-manager kube-ovn istio cluster-api auth argocd olm rollouts
    back argocd olm kube-ovn istio rollouts auth tekton monitoring cluster-api cert-manager
}

run_tests "$@"
