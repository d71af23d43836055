#!/usr/bin/env bash
# --kvs-opaque, as a team runs it. test_plan_random.c holds its plans to brute force.
source "$(dirname "$0")/rollout.bash"

# filters WORD...: products.yaml, and baseline.yaml with these lines in its ignore-kvs-file.txt.
filters() {
    baseline ignore-prefix: /registry/events/ \
        sync-prefix: /registry/secrets/ /registry/secrets/argocd/ /registry/tekton.dev/ \
        ignore-kvs: "$@" >baseline.yaml
    cat >products.yaml <<'EOF'
products:
  argocd: {namespace: argocd, namespaces: [argocd]}
  tekton: {namespace: tekton, groups: [tekton.dev]}
EOF
}

# migrate_file STATUS OPTION...
migrate_file() { expect "$1" migrate baseline.yaml --products products.yaml -o out "${@:2}"; }

test_lines_are_copied_as_they_stand() {
    local product
    filters example.com/skip=true '/registry/secrets/ token'
    migrate_file 1 --accept kvs-guess
    warns '[invalid-kvs]'
    migrate_file 0 --max-guards 0
    warns 'no snapshot was written'
    [ ! -e out/snapshot.bin ]
    [ ! -e out/snapshot.json ]
    for product in argocd tekton; do
        has_line "out/products/$product/configmap.yaml" '    example.com/skip=true'
        has_line "out/products/$product/configmap.yaml" '    /registry/secrets/ token'
    done
    expect 0 test out/products/*/tests.yaml --kvs-opaque --rules out/baseline --rules out/products
    mkdir after
    cp -r out/baseline/* out/products after
    expect 0 diff baseline.yaml after --kvs-opaque --reading all
    holds out/plan.json '.source.kvsOpaque == true' \
        '.source | has("kvsSeparator") and .kvsSeparator == null'
    has out/report.html 'if it matches the kvs rule <code>example.com/skip=true</code>'
}

test_a_sync_equal_line_holds_back_only_what_it_must() {
    filters example.com/skip=true sync-equal: /registry/velero.io/a
    echo '  velero: {namespace: velero, groups: [velero.io]}' >>products.yaml
    migrate_file 0 --kvs-opaque
    has_line out/products/tekton/configmap.yaml '    /registry/tekton.dev/'
    has out/plan.json opaque-filter-first # argocd's, which sorts before the baseline
}

test_a_stored_plan_remembers_it() {
    local gate=(cleanup baseline.yaml --plan out --product tekton --cluster baseline.yaml)
    filters example.com/skip=true
    migrate_file 0 --kvs-opaque
    expect 0 status baseline.yaml out/products --plan out
    prints tekton
    expect 1 "${gate[@]}"
    lacks said invalid-kvs
    expect 2 "${gate[@]}" --kvs-separator =
    warns 'leaves kvs lines unparsed'
    migrate_file 2 --kvs-opaque --kvs-separator =
    warns exclude
}

test_a_narrowed_line_is_said_to_rest_on_the_guess() {
    filters '/registry/secrets/ token'
    migrate_file 0 --accept kvs-guess
    prints 'Accepted kvs-guess'
    has out/plan.json guess
    migrate_file 0
    lacks printed guess
    [ -e out/snapshot.bin ]
    migrate_file 0 --kvs-opaque
    [ ! -e out/snapshot.bin ]
}

test_no_value_settles_a_line() {
    local rules
    filters '/registry/secrets/ token'
    cat >events <<'EOF'
{"event":"put","key":"/registry/tekton.dev/a","value":"v"}
{"event":"put","key":"/registry/events/a","value":"v"}
{"event":"delete","key":"/registry/secrets/a"}
EOF
    expect 0 compile baseline.yaml -o guessed
    for rules in --rules=baseline.yaml --snapshot=guessed/snapshot.{bin,json}; do
        expect 0 eval events "$rules" --kvs-opaque
        equal "$(head -n 3 printed | cut -f 1)" $'unknown\nignore\ndelete'
    done
    expect 0 explain /registry/secrets/a --value v --kvs-opaque --rules baseline.yaml
    prints 'PUT: unknown, since it depends on what an opaque kvs line matches'

    expect 3 compile baseline.yaml --kvs-opaque -o opaque
    warns 'no snapshot was written'
    [ ! -e opaque ]
    grep -v -e kvs -e token baseline.yaml >plain.yaml
    expect 0 compile plain.yaml --kvs-opaque -o a
    expect 0 compile plain.yaml -o b
    cmp a/snapshot.bin b/snapshot.bin
}

test_one_line_never_stands_for_another() {
    filters '/registry/secrets/ token'
    mv baseline.yaml old.yaml
    filters '/registry/secrets/ token' '/registry/secrets/ token-2'
    expect 0 diff old.yaml baseline.yaml
    expect 0 check baseline.yaml
    warns 'can never decide: its keys go to ignore-kvs'
    expect 0 check baseline.yaml --kvs-opaque
    lacks said "'/registry/secrets/ token-2' can never"
    expect 1 diff old.yaml baseline.yaml --kvs-opaque
    has_text printed <<<'  matches  /registry/secrets/ token-2'
    expect 1 diff old.yaml baseline.yaml --kvs-opaque --format json
    prints '"kvsMatches":["/registry/secrets/ token-2"]'
}

test_all_products_pass_check_without_the_baseline() {
    cat >two.yaml <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: etcd-sync-ignore-text}
data:
  ignore-prefix-file.txt: /a/
  sync-kvs-file.txt: "/z/ t\n/ u"
EOF
    write owners.yaml \
        "products: {a: {namespace: a, prefixes: [/a/]}, z: {namespace: z, match: ['^/z/']}}"
    expect 0 migrate two.yaml --products owners.yaml --kvs-opaque -o two
    [ -d two/products/a ]
    [ -d two/products/z ]
    expect 0 check two/products --strict --kvs-opaque
}

run_tests "$@"
