#!/usr/bin/env bash
# What a team receives from migrate: a manifest that explains itself, and that passes its CI.
# shellcheck disable=SC2016 # backticks are Markdown's
source "$(dirname "$0")/../../../tests/rollout.bash"

test_the_example_passes_the_jobs_of_ci_md() {
    local rules chart
    cp -r "$TESTDATA/example/chart" before
    cp -r before after
    expect 0 migrate before --products "$TESTDATA/example/products.yaml" -o out
    cp out/baseline/sync-key-cm.yaml after/templates/
    commit
    for rules in out/products/*; do
        expect 0 check "$rules" --strict
        for chart in before after; do
            expect 0 test "$rules/tests.yaml" --rules "$rules" --rules "chart:HEAD:$chart"
        done
    done
    expect 0 refresh out/products --from before --to after
    sed '/^  [a-z-]*.txt: /q' out/products/argocd/configmap.yaml >preamble
    [ "$(wc -l <preamble)" -le 30 ]
    expect 0 check out/products chart:HEAD:after
    lacks said '[bypassed-baseline]'
}

only_the_new_line_fails() {
    expect 1 check out/products/argocd --strict
    warns "'/registry/roles/argocd' also matches"
    lacks said "'/registry/secrets/argocd' also matches"
}

test_findings_are_told_once_and_only_new_ones_fail() {
    baseline sync-prefix: /registry/configmaps/argocd/ /registry/secrets/argocd >cm.yaml
    product argocd 'namespaces: [argocd]'
    expect 0 migrate cm.yaml --products products.yaml -o out --strict
    has out/products/argocd/PR.md '`replicated-source`'
    has out/products/argocd/PR.md '`open-namespace`'
    expect 0 check out/products/argocd --strict
    warns_of_nothing

    echo '    /registry/roles/argocd' >>out/products/argocd/configmap.yaml
    only_the_new_line_fails

    # A later round does not excuse what the team has added since.
    cp out/baseline/sync-key-cm.yaml cleaned.yaml
    expect 0 migrate cleaned.yaml --products products.yaml -o out --with out/products
    only_the_new_line_fails
}

# second_round ARGUMENT...: on top of the first, it keeps the comments and adds its own.
second_round() {
    rm -r out
    cp -r first out
    expect 0 migrate --products second.yaml -o out "$@"
    has_text out/products/a/configmap.yaml <<'EOF'
data:
  # 审计要求保留
  # since: 2019
  #   /registry/a.io/runs/
  # listed twice
  #   /registry/a.io/runs/
  # for later
  #   /registry/b.io/
  sync-prefix-file.txt: |
EOF
}

test_comments_go_with_their_lines_and_outlast_a_round() {
    write_baseline cm.yaml <<'EOF'
  sync-prefix-file.txt: |
    # the platform's
    /registry/secrets/
    /registry/a.io/plain/
    # 审计要求保留
    # since: 2019
    /registry/a.io/runs/
    # listed twice
    /registry/a.io/runs/
    # for later
    /registry/b.io/
EOF
    write first.yaml 'products: {a: {namespace: a, groups: [a.io]}}'
    write second.yaml 'products: {a: {namespace: a, groups: [a.io, b.io]}}'
    expect 0 migrate cm.yaml --products first.yaml -o out
    has_text out/products/a/configmap.yaml <<'EOF'
data:
  # 审计要求保留
  # since: 2019
  #   /registry/a.io/runs/
  # listed twice
  #   /registry/a.io/runs/
  sync-prefix-file.txt: |
    /registry/a.io/plain/
    /registry/a.io/runs/
EOF

    # Before the clean-up and after it; from the files, and from a dump that has no comments.
    cp out/baseline/sync-key-cm.yaml cleaned.yaml
    grep -v '#' out/products/a/configmap.yaml >dump.yaml
    cp -r out first
    second_round cm.yaml --with out/products
    second_round cleaned.yaml --with - <dump.yaml
}

test_a_product_without_lines_gets_a_starter() {
    write_baseline cm.yaml <<<'  sync-prefix-file.txt: /registry/secrets/'
    write products.yaml 'products: {a: {namespace: team, groups: [a.io]}}'
    expect 0 migrate cm.yaml --products products.yaml -o all
    [ ! -e all/products/a ]
    expect 0 migrate cm.yaml --products products.yaml -o out --only a
    expect 0 test out/products/a/tests.yaml --rules out/products/a --rules cm.yaml
    expect 0 diff cm.yaml out/baseline --with out/products
    expect 0 check out/products/a --strict
    prints 'team/a-rules  accepted'
    has out/products/a/PR.md 'an empty ConfigMap'
}

run_tests "$@"
