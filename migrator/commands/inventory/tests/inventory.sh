#!/usr/bin/env bash
# syncrules inventory on real repositories, with their history.
source "$(dirname "$0")/../../../tests/manifests.bash"
PRODUCTS=$TESTDATA/example/products.yaml
LIVE=$TESTDATA/cases/tool-output/cm-baseline-live.yaml

inventory() { expect "$1" inventory --products "$PRODUCTS" "${@:2}"; }
report() { inventory 0 --format json "$@"; }

# commit_as AUTHOR DAY: commits everything in "repo" on that day of January 2020.
commit_as() {
    local date=2020-01-$2T12:00:00Z
    git -C repo add -A
    GIT_AUTHOR_NAME=$1 GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git -C repo commit -qm change
}

edit_rules() { sed -i "$1" "repo/$TEMPLATE"; }

# Three changes to tekton's rules, one each to the others', and two releases.
make_repo() {
    git init -q -b main repo
    git -C repo config uploadpack.allowFilter true
    cp -r "$TESTDATA/example/chart" repo
    commit_as first 01
    edit_rules 's|^    /registry/tekton.dev/$|&\n    /registry/tekton.dev/x/|'
    commit_as adds 02
    sed -i 's/^version: .*/version: 5.0.0/' repo/chart/Chart.yaml
    commit_as releases 03
    edit_rules /tekton.dev.x/d
    commit_as '删除 "x" y' 04
    edit_rules 's/# ---- argocd ----/# Argo CD/'
    commit_as comments 05
    echo 'keywords: [dr]' >>repo/chart/Chart.yaml
    commit_as describes 06
}

# activity FILTER 'COUNT AUTHOR DAY', and the same for the changes of a product.
activity() { gives "$1"' | "\(.count) \(.lastAuthor // "-") \(.lastAt // "-" | .[:10])"' "$2"; }
changes_of() { activity ".products[] | select(.name == \"$1\").changes" "$2"; }

has_the_whole_history() {
    gives '(.entries | length), .history.state' 200 whole
    activity .history.changes '4 comments 2020-01-05'
    activity .history.releases '2 releases 2020-01-03'
    changes_of tekton '3 删除 "x" y 2020-01-04'
    changes_of argocd '1 first 2020-01-01'
}

fingerprint() { find ./*/ -type f -printf '%p %T@ ' -exec cksum {} \; | sort; }

test_reads_any_repository_and_changes_none() {
    local before repo
    make_repo
    git clone -q --bare repo bare.git
    git clone -q repo detached
    git -C detached checkout -q --detach
    git -C repo worktree add -q ../linked
    git clone -q --depth 4 "file://$PWD/repo" shallow
    git -C shallow worktree add -q ../shallow-linked
    git clone -q --filter=blob:none "file://$PWD/repo" blobless
    git clone -q --filter=tree:0 "file://$PWD/repo" treeless
    write "repo/$TEMPLATE" uncommitted
    # libgit2 1.5 leaks PCRE2's match data when it opens a partial clone.
    write leaks leak:libpcre2-8.so
    export LSAN_OPTIONS=suppressions=$PWD/leaks
    before=$(fingerprint)

    for repo in repo "file://$PWD/bare.git" detached linked/chart; do
        report --repo "$repo"
        has_the_whole_history
    done
    report --repo bare.git --rev main
    has_the_whole_history
    report --repo repo --path chart
    has_the_whole_history
    for repo in shallow shallow-linked blobless treeless; do
        report --repo "$repo"
        gives .history.state cut
    done
    # The oldest commit of a shallow clone did not write what it holds.
    report --repo shallow
    changes_of argocd '0 - -'
    changes_of tekton '1 删除 "x" y 2020-01-04'
    inventory 0 --repo shallow
    prints cut
    report --repo repo --rev HEAD~4
    changes_of tekton '2 adds 2020-01-02'
    equal "$(fingerprint)" "$before"
}

test_follows_a_rename() {
    make_repo
    git -C repo mv chart moved
    commit_as moves 07
    report --repo repo
    has_the_whole_history
    git -C repo/moved/templates mv sync-key-cm.yaml rules.yaml
    sed -i 's|kubeovn.io/ips/|kubeovn.io/vips/|' repo/moved/templates/rules.yaml
    commit_as renames 08
    report --repo repo --path moved/templates/rules.yaml
    changes_of kube-ovn '2 renames 2020-01-08'
    changes_of argocd '1 first 2020-01-01'
}

test_credits_authors_and_not_merges() {
    make_repo
    git -C repo checkout -qb side
    edit_rules /kubeovn.io.ips/d
    commit_as side 07
    git -C repo checkout -q main
    edit_rules /argocd-redis/d
    commit_as main 08
    runs 0 git -C repo merge -q --no-commit side
    commit_as merges 09
    report --repo repo
    changes_of kube-ovn '2 side 2020-01-07'
    changes_of argocd '2 main 2020-01-08'
    activity .history.changes '6 main 2020-01-08'
}

test_passes_over_broken_versions() {
    make_repo
    cp "repo/$TEMPLATE" good
    printf '{{ if [\377\n' >>"repo/$TEMPLATE"
    commit_as breaks 07
    cp good "repo/$TEMPLATE"
    commit_as mends 08
    report --repo repo
    changes_of argocd '1 first 2020-01-01'
}

test_counts_tags_where_the_version_stands_still() {
    make_repo
    git -C repo tag v1 HEAD~5
    git -C repo tag -am two v2 HEAD~4
    git -C repo tag latest HEAD~4
    report --repo repo --rev v2
    holds printed '.history.releasesAreTags == true'
    activity .history.releases '2 adds 2020-01-02'
    report --repo repo
    has_the_whole_history
}

test_groups_a_cluster_dump() {
    report - <"$LIVE"
    gives '.entries | length' 192
    gives '[.entries[] | select(.owner == "product") | [.dataKey, .rule]] | unique | length' 99
    gives .history.state none
}

test_drafts_products_but_never_over_a_file() {
    local chart=$TESTDATA/example/chart
    expect 0 inventory "$chart"
    prints 'is guessed'
    prints '/registry/tekton.dev/taskruns/  [if devops.enabled and not devops.keepRuns]'
    mv printed guessed
    expect 0 inventory "$chart" --draft p.yaml
    expect 0 inventory "$chart" --products p.yaml
    [ -s printed ]
    head -c "$(wc -c <printed)" guessed | prints_exactly

    printf mine >p.yaml
    expect 2 inventory "$chart" --draft p.yaml
    warns 'never replaces'
    printf mine | cmp - p.yaml
}

# refused MESSAGE OPTION...
refused() {
    within repo 2 inventory --products "$PRODUCTS" "${@:2}"
    warns "$1"
    prints_nothing
}

test_names_what_is_wrong() {
    make_repo
    refused nowhere --rev nowhere
    refused no-such-path --path charts
    refused absent.yaml --values absent.yaml
    refused '--set cannot read' --set 'a[=1'
    refused 'as a namespace' --namespace A_
    refused 'a FILE is given too' --rev HEAD "$TEMPLATE"
    cp -r repo/chart repo/copy
    commit_as x 07
    refused several-chart-files
    git -C repo rm -qr copy "$TEMPLATE"
    commit_as x 08
    refused no-chart-file
    git -C repo checkout -q HEAD~2 chart
    echo 'a: [' >>repo/chart/values.yaml
    commit_as x 09
    refused HEAD:chart/values.yaml:
    sed s/ignore-equal.txt/ignore.txt/ "$LIVE" | inventory 1 -
}

test_other_commands_read_the_chart_from_git() {
    make_repo
    within repo 0 explain /registry/kubevirt.io/virtualmachineinstances/a/b \
        --rules chart:HEAD:chart --set virtualization.enabled=true
    prints "HEAD:$TEMPLATE:157"
}

minds_the_baseline_option() {
    within repo 2 "$@" --baseline kube-system/etcd-sync-ignore-text
    warns 'but this is cpaas-system/'
    within repo 0 "$@" --baseline kube-system/etcd-sync-ignore-text -n kube-system
    warns_not '[baseline-mismatch]'
}

test_refuses_a_baseline_option_that_names_another() {
    make_repo
    minds_the_baseline_option inventory
    minds_the_baseline_option compile chart:HEAD:chart -o ../out
}

test_marks_entries_that_another_layer_has_too() {
    cm ns/base sync-prefix-file.txt /a >base
    cm x/same sync-prefix-file.txt /a >live
    cm x/other ignore-equal.txt /a >>live
    cm x/bad typo /a >bad
    inventory 0 base --with live
    prints $'/a  [also in x/same]\n'
    report base --with live
    gives '.entries[0].alsoIn[].source' x/same
    inventory 1 base --with bad
}

test_the_staging_database_says_why_an_entry_has_its_owner() {
    baseline sync-prefix: /registry/a.io/x/ >baseline.yaml
    write products.yaml 'products: {a: {namespace: a, groups: [a.io]}}' \
        'platform: {prefixes: [/registry/a.io/x/]}'
    expect 0 migrate baseline.yaml -o out
    python3 - >ranks <<'END'
import sqlite3
query = "SELECT rank, claimant, type FROM claims WHERE line = 8 ORDER BY rank"
for row in sqlite3.connect("out/staging.db").execute(query):
    print(*row)
END
    equal "$(cat ranks)" $'1 platform prefix\n2 a group'
}

run_tests "$@"
