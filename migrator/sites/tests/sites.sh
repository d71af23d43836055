#!/usr/bin/env bash
# migrate, status and check on sites that differ from the chart and from each other.
# shellcheck disable=SC2016 # a dollar sign is sed's
source "$(dirname "$0")/../../tests/rollout.bash"
BOTH=(--cluster east --cluster west)

# status STATUS ARGUMENT...
status() { expect "$1" status --plan out "${@:2}"; }

# two_bare_sites: east and west, each with the baseline alone.
two_bare_sites() {
    rm east/alpha.yaml east/zeta.yaml
    cp -R east west
}

# own_line SITE RULE: the site's values add the rule to the chart's list of ignored prefixes.
own_line() { edit "$1/baseline.yaml" "/leases/a\\    $2"; }

# ignoring FOLDER NAMESPACE PREFIX: a stranger that ignores the prefix.
ignoring() { stranger "$1" "$2" ignore-prefix-file.txt "$3"; }

clean_zeta() {
    clean zeta --cluster east
    upgrade east
}

# second_round: zeta is cleaned up, and the chart has since gained another line of it.
second_round() {
    clean_zeta
    edit "$CHART" '/events/a\    /registry/zeta.io/new/'
    commit repo
    upgrade east
}

# beta STATUS: in place of alpha, east has a stranger with that status.
beta() {
    rm east/alpha.yaml
    sed "s/zeta/beta/; s/accepted/$1/" east/zeta.yaml >east/beta.yaml
}

# check_out_zeta: its team's own copy, in the folder "mine".
check_out_zeta() {
    mkdir mine
    cp out/products/zeta/configmap.yaml mine/zeta.yaml
}

test_a_plan_holds_on_every_site() {
    local site
    situation "a site's own line"
    two_bare_sites
    own_line west /registry/alpha.io/tests/
    plan 0 "${BOTH[@]}"
    has out/plan.json '"bypasses-site-line"'
    has out/plan.json \
        '/registry/alpha.io/tests/ (cpaas-system/etcd-sync-ignore-text on the site west, line 18)'
    status 0 east west
    for site in east west; do
        apply "$site" alpha
        apply "$site" zeta
    done
    cleanup 0 alpha,zeta "${BOTH[@]}"
    says 'proved for 2 sites'

    situation 'the same through --with'
    two_bare_sites
    own_line west /registry/alpha.io/tests/
    plan 0 --with east --with west
    has out/plan.json '"bypasses-site-line"'
    has out/plan.json 'layers of 2 sites: east, west'

    situation 'a value that repeats a line of the chart'
    echo '  ignore-kvs-file.txt: /registry/zeta.io/ token' >>"$CHART"
    commit repo
    upgrade east
    two_bare_sites
    edit west/baseline.yaml '/covered/a\    /registry/zeta.io/'
    plan 0 "${BOTH[@]}"
    has out/plan.json 'on the site west'

    situation 'a line that a site lacks'
    two_bare_sites
    edit west/baseline.yaml /runs/d
    edit west/baseline.yaml '/own$/d'
    plan 0 "${BOTH[@]}"
    has out/plan.json '"site-lacks-line"'
    has out/plan.json 'The site west lacks ignore-equal.txt'

    situation "a site's own pre-sync line"
    two_bare_sites
    echo '    /registry/last/' >>west/baseline.yaml
    plan 0 "${BOTH[@]}"
    has out/plan.json 'pre-sync list of the site west at /registry/last/'

    situation 'a layer of one site'
    two_bare_sites
    ignoring west beta /registry/alpha.io/x/
    plan 0 "${BOTH[@]}"
    has out/plan.json 'beta/rules on the site west'

    situation "one site's line does not meet another's layer"
    two_bare_sites
    own_line west /registry/alpha.io/tests/
    ignoring east a /registry/x/
    plan 0 "${BOTH[@]}"
    has out/plan.json '"ownLines": 1'
}

test_what_a_plan_assumes_is_held_to_the_sites() {
    situation 'what is assumed of sites that were given'
    two_bare_sites
    ignoring west beta /registry/x/
    plan 0 "${BOTH[@]}"
    says 'Accepted as-rendered'
    says 'These sites are still as their dumps show: east, west.'

    situation '--assume holds'
    two_bare_sites
    plan 0 "${BOTH[@]}" --assume mesh=true

    situation 'a site lacks what is assumed'
    two_bare_sites
    edit west/baseline.yaml /mesh/d
    plan 2 "${BOTH[@]}" --assume mesh=true
    says 'west: error: --assume takes mesh to be true'
    says '[assumption-contradicted]'

    situation 'a site has what is assumed away'
    edit "$CHART" /range/,/end/d
    commit repo
    two_bare_sites
    plan 2 --with west --assume mesh=false
    says "has '/registry/secrets/mesh/'"
}

test_a_dump_must_show_the_site() {
    situation 'no baseline'
    rm east/baseline.yaml
    plan 2 --cluster east
    says '[no-baseline]'

    situation 'a baseline elsewhere'
    edit east/baseline.yaml 's/namespace: cpaas/namespace: kube/'
    plan 2 --with east
    says '[baseline-elsewhere]'

    situation 'an old dump will do for a plan, but not for its gate'
    touch -d 2026-01-01T12:00:00Z east/*
    plan 0 --cluster east
    says Proved
    status 1 east
    says '[old-dump]'

    situation 'a time that is none'
    plan 0
    apply east alpha
    edit east/alpha.yaml s/2026-01-01T/noon/
    status 1 east
    says '[unreadable-time]'
}

test_a_later_round_builds_only_on_what_is_known() {
    situation 'on a source that etcd-sync rejected'
    edit east/zeta.yaml s/accepted/rejected/
    plan 1 --cluster east --skip-rejected
    says 'nothing that replaces it can be proved'

    situation 'on one that is newer than its status'
    edit east/zeta.yaml s/theirs/sr1:0/
    plan 1 --with east
    says '[unknown-layer]'

    situation 'on one that we reject, whose version is known'
    second_round
    expect 0 compile east -o last
    edit east/zeta.yaml s/sync-prefix/wrong/
    plan 0 --cluster east --previous last/snapshot.json
    has_line out/products/zeta/configmap.yaml '    /registry/zeta.io/'

    situation 'beside a bystander that is skipped'
    ignoring east b /x
    edit east/other.yaml s/ignore-prefix/wrong/
    plan 0 --cluster east --skip-rejected
    has out/plan.json 'What is in force of b/rules is unknown'

    situation 'on one that is terminating'
    second_round
    terminating east/zeta.yaml
    plan 1 --cluster east
    says '[not-proved]'

    situation 'on a renamed one'
    second_round
    edit east/zeta.yaml 's/name: /&prod-/'
    rm -r out
    plan 0 --cluster east
    says '[renamed]'
    has_line out/products/zeta/configmap.yaml '    /registry/zeta.io/runs/'

    situation 'with a site that is a round behind'
    cp -R east west
    rm west/zeta.yaml
    second_round
    plan 0 "${BOTH[@]}"

    situation 'with one that has lost the last round'
    second_round
    cp -R east west
    rm west/zeta.yaml
    plan 1 --with east --with west
    says 'west: error: the plan is not proved'

    situation 'with sites whose teams disagree'
    cp -R east west
    echo '  sync-equal-file.txt: /new' >>west/zeta.yaml
    plan 1 "${BOTH[@]}"
    says 'east: error: the plan is not proved for this site'
}

test_status_gates_the_apply() {
    situation 'two sites'
    two_bare_sites
    apply east zeta
    status 0 east west
    has_text printed <<'EOF'
PRODUCT  east                               west
alpha    not applied, proved safe to apply  not applied, proved safe to apply
zeta     accepted                           not applied, proved safe to apply
EOF

    situation 'a line that the plan never saw, which is no matter for another product'
    two_bare_sites
    own_line west /registry/alpha.io/tests/
    status 1 "${BOTH[@]}"
    says 'not applied, UNSAFE to apply'
    says "west: error: applying alpha here would change replication: \
a put of \"/registry/alpha.io/tests/x\" turns from ignore"
    status 0 "${BOTH[@]}" --product zeta
    status 1 "${BOTH[@]}" --format json
    prints '"apply":{"result":"different"'
    prints '"site":"west"'

    situation 'a product that was applied without asking, which can be meant'
    cp -R east west
    own_line west /registry/alpha.io/tests/
    status 1 "${BOTH[@]}"
    says 'west: error: with the ConfigMaps of alpha'
    says '[already-changed]'
    status 0 "${BOTH[@]}" --accept already-changed

    situation 'over an edit'
    echo '  sync-equal-file.txt: /new' >>east/zeta.yaml
    status 1 east --product zeta
    says '[unsafe-apply]'

    situation 'over a rejected source'
    edit east/zeta.yaml s/accepted/rejected/
    status 1 east --product zeta --skip-rejected
    says '[unknown-layer]'

    situation 'beside one that cannot matter'
    rm east/alpha.yaml
    edit east/zeta.yaml s/accepted/rejected/
    status 0 east --skip-rejected
    says 'proved safe to apply'

    situation 'beside one that may be asked before the baseline'
    beta rejected
    status 1 east --skip-rejected
    says 'applying is UNPROVED'

    situation 'beside a status that we do not know'
    beta failed
    status 1 east
    says "has the status 'failed'"
    says '[unknown-layer]'

    situation 'without the baseline'
    rm east/alpha.yaml east/baseline.yaml
    status 1 east
    says 'shows no accepted baseline'

    situation 'out of budget'
    two_bare_sites
    status 3 east --budget 1
    says '[undecided]'

    situation 'renamed'
    edit east/zeta.yaml 's/name: /&prod-/'
    status 0 east
    says 'zeta     accepted'

    situation 'renamed into another place in the order'
    edit east/zeta.yaml 's/namespace: zeta/namespace: a/'
    own_line east /registry/zeta.io/x/
    cleanup 1 zeta --cluster east
    says '[unsafe-rename]'
    status 1 east
    says "under this site's names"

    situation 'a hot-fix, with no chart at hand'
    edit east/baseline.yaml '/events/a\    /registry/pods/'
    status 1 east
    says '[hot-fix]'

    situation '--product without a plan'
    expect 2 status east --product zeta
    says 'needs --plan'
}

test_status_follows_a_product_after_its_clean_up() {
    situation 'an edit after the clean-up'
    clean_zeta
    edit east/zeta.yaml /runs/d
    status 0 east
    says 'zeta     cleaned up'
    says 'zeta: zeta/zeta-rules lacks'

    situation 'values that repeat a moved line'
    clean_zeta
    own_line east /registry/zeta.io/runs/
    status 0 east
    says 'zeta     cleaned up'
    says 'zeta: the baseline repeats 1 of its rules'

    situation 'a repeated line that then decides'
    clean_zeta
    own_line east /registry/zeta.io/runs/
    edit east/zeta.yaml '/runs/d; /ignore-prefix/d; s,zeta.io/$,&a/,'
    edit east/baseline.yaml '/covered/d; s,^    /registry/secrets/$,    /registry/,'
    status 1 east
    says 'zeta     drifted'

    situation 'a repeated line that no list could have printed'
    clean_zeta
    edit east/baseline.yaml '/covered/a\    /registry/zeta.io/'
    status 1 east
    says '2 of its 3 rules have left'

    situation 'a retired product, which can be meant but must not come back unseen'
    clean_zeta
    rm east/zeta.yaml
    status 1 east
    says 'zeta     retired'
    says '[retired]'
    status 0 east --accept retired
    status 1 east --product zeta
    says '[unsafe-apply]'
}

test_an_edit_is_checked_among_the_layers_of_a_site() {
    situation 'an edit replaces the live version'
    check_out_zeta
    edit east/zeta.yaml s/sync-prefix/wrong/
    expect 0 check mine --with east
    ! grep ^east/ said || fail 'the live version has findings'

    situation 'an edit is linted among the others'
    check_out_zeta
    echo '  sync-equal-file.txt: /registry/events/a/b' >>mine/zeta.yaml
    expect 1 check mine --with east --strict
    says mine/zeta.yaml
    says /registry/events/

    situation 'what it does to them counts'
    ignoring mine a /registry/zeta.io/
    expect 1 check mine --with east --strict
    says east/zeta.yaml

    situation 'diff says when its rules may not be in force, and can take them as written'
    check_out_zeta
    edit east/zeta.yaml s/accepted/rejected/
    expect 3 diff east/zeta.yaml mine
    says 'zeta/zeta-rules is rejected by its status'
    says '[unknown-layer]'
    expect 0 diff east/zeta.yaml mine --accept unknown-layer

    situation 'what is in force there must be known'
    check_out_zeta
    edit east/alpha.yaml s/sync-prefix/wrong/
    expect 1 check mine --with east
    says east/alpha.yaml
}

run_tests "$@"
