#!/usr/bin/env bash
# Each way in which cleanup's gate closes, and each near miss at which it must open.
# shellcheck disable=SC2016 # a dollar sign is sed's
source "$(dirname "$0")/../../../tests/rollout.bash"

# ends STATUS PRODUCT OPTION...: cleanup ends so, and prints a patch only if it succeeds.
ends() {
    cleanup "$@"
    if [ "$1" = 0 ]; then prints 'diff --git'; else lacks printed 'diff --git'; fi
}

# gate STATUS PRODUCT OPTION...: the same, on the site east.
gate() { ends "$1" "$2" --cluster east "${@:3}"; }

# written_at TIME: that is when zeta's data was last written.
written_at() {
    add_metadata east/zeta.yaml \
        "managedFields: [{manager: a, time: \"$1\", fieldsV1: {\"f:data\": {}}}]"
}

# our_hash: zeta's status has the hash that syncrules gives its data.
our_hash() {
    local hash
    expect 0 compile east -o last --status-dir patches
    hash=$(grep -o 'sr1:[0-9a-f]*' patches/zeta.*)
    edit east/zeta.yaml "s/theirs/$hash/"
}

take_snapshot() { expect 0 compile east -o last; }

# between DATA-KEY RULE: a stranger that is asked between the baseline and zeta.
between() { stranger east other "$@"; }

test_the_settings_must_be_those_of_the_plan() {
    situation 'as planned'
    gate 0 zeta --strict
    warns '3 lines of zeta can leave'
    lacks said warning

    situation "the plan's settings, repeated"
    gate 0 zeta -n cpaas-system --baseline cpaas-system/etcd-sync-ignore-text

    situation 'another baseline'
    gate 2 zeta --baseline kube-system/etcd-sync-ignore-text
    warns '[plan-mismatch]'

    situation 'another separator'
    gate 2 zeta --kvs-separator =
    warns '[plan-mismatch]'
}

test_the_product_must_be_accepted() {
    situation 'not applied'
    rm east/zeta.yaml
    gate 1 zeta
    warns 'zeta/zeta-rules is not in this cluster'

    situation 'unlabelled'
    edit east/zeta.yaml /enabled/s/true/false/
    gate 1 zeta
    warns 'lacks the label'

    situation 'no status'
    cp out/products/zeta/configmap.yaml east/zeta.yaml
    gate 1 zeta
    warns 'has no status'

    situation 'marked rejected'
    edit east/zeta.yaml s/accepted/rejected/
    gate 1 zeta
    warns '[not-accepted]'

    situation "rejected under an old 'accepted', whatever --previous has"
    take_snapshot
    edit east/zeta.yaml s/sync-prefix/sync-start/
    gate 1 zeta --previous last/snapshot.json
    warns 'zeta/zeta-rules is rejected'

    situation 'terminating'
    terminating east/zeta.yaml
    gate 1 zeta
    warns 'zeta/zeta-rules is terminating'

    situation 'several products'
    gate 0 zeta --product alpha --product zeta
    warns '7 lines of alpha and zeta'

    situation 'several products, of which one is not ready'
    rm east/alpha.yaml
    gate 1 zeta --product alpha
    warns '[not-applied]'

    situation 'under a namePrefix'
    edit east/zeta.yaml 's/name: /&prod-/'
    gate 0 zeta --strict

    situation 'under a namePrefix, from a release that left no mark'
    edit east/zeta.yaml 's/name: /&prod-/; /migrated/d'
    gate 0 zeta --strict
}

test_the_status_must_be_steady() {
    situation 'no time'
    edit east/zeta.yaml /processed-at/d
    gate 1 zeta --stable-for 0
    warns '[not-stable]'

    situation 'a day by default'
    SOURCE_DATE_EPOCH=1767311999 gate 1 zeta
    warns 'take the dumps 1s later'

    situation 'a day has passed'
    SOURCE_DATE_EPOCH=1767312000 gate 0 zeta

    situation 'too young'
    gate 1 zeta --stable-for 2d1h30m
    warns 'take the dumps 1h30m later'

    situation 'just old enough'
    gate 0 zeta --stable-for 47h58m120s

    situation 'from the future'
    SOURCE_DATE_EPOCH=1 gate 1 zeta --stable-for 0
    warns '[not-stable]'
}

test_the_status_must_be_that_of_this_data() {
    situation 'our hash, of other data'
    edit east/zeta.yaml s/theirs/sr1:00/
    gate 1 zeta
    warns 'is stale'

    situation 'our hash, of this data'
    our_hash
    gate 0 zeta

    situation 'our hash outweighs a later write, as of a label'
    our_hash
    written_at 2026-01-02T23:00:00Z
    gate 0 zeta

    situation 'so does a snapshot, but the day starts again'
    take_snapshot
    written_at 2026-01-02T23:00:00Z
    gate 1 zeta --previous last/snapshot.json
    warns '[not-stable]'

    situation 'restored from a backup, with its status'
    our_hash
    add_metadata east/zeta.yaml 'creationTimestamp: "2026-01-02T12:00:00Z"'
    gate 1 zeta
    warns 'came with a backup'

    situation 'written after processing'
    written_at 2026-01-01T00:00:01Z
    gate 1 zeta
    warns '[stale-status]'

    situation 'written before processing'
    written_at 2026-01-01T00:00:00Z
    gate 0 zeta
}

test_a_dump_shows_only_the_time_until_it_was_taken() {
    local file
    situation 'a dump of the first minute'
    touch -d 2026-01-01T00:01:00Z east/*
    gate 1 zeta
    warns '[not-stable]'

    situation 'the same on standard input'
    for file in east/*; do
        echo ---
        cat "$file"
    done >all
    touch -d 2026-01-01T00:01:00Z all
    ends 1 zeta --cluster - <all
    warns '[not-stable]'

    situation 'the same in git'
    cp -R east repo
    GIT_COMMITTER_DATE=2026-01-01T00:01:00Z commit repo
    ends 1 zeta --cluster git:HEAD:east
    warns '[not-stable]'

    situation 'a dump of a day ago that shows a whole day'
    touch -d 2026-01-02T00:00:00Z east/*
    gate 0 zeta

    situation 'a dump of more than a day ago, which can be meant'
    touch -d 2026-01-02T00:00:00Z east/*
    SOURCE_DATE_EPOCH=1767398401 gate 1 zeta
    warns '[old-dump]'
    SOURCE_DATE_EPOCH=1767398401 gate 0 zeta --accept old-dump
    warns '[old-dump]'
}

test_the_other_sources_must_be_known() {
    situation 'another source is newer than its status'
    edit east/alpha.yaml s/theirs/sr1:00/
    gate 1 zeta
    warns 'version in force is unknown'

    situation 'the baseline is terminating'
    terminating east/baseline.yaml
    gate 1 zeta
    warns '[terminating]'

    situation 'no baseline'
    rm east/baseline.yaml
    gate 1 zeta
    warns '[no-baseline]'

    situation 'an empty dump'
    echo '{"kind":"List","items":[]}' >none
    ends 1 zeta --cluster none
    warns '[no-baseline]'

    situation 'another source is rejected, and --previous has it'
    take_snapshot
    edit east/alpha.yaml s/ignore-equal/ignore-same/
    gate 1 zeta
    warns 'version in force is unknown'
    gate 0 zeta --previous last/snapshot.json
    warns --previous

    situation 'another is marked rejected'
    edit east/alpha.yaml s/accepted/rejected/
    gate 1 zeta
    warns '[source-rejected]'

    situation '--previous shows a hazard that the dump hides'
    between ignore-prefix-file.txt /registry/zeta.io/x
    take_snapshot
    edit east/other.yaml s/ignore-prefix/wrong/
    gate 1 zeta --previous last/snapshot.json
    warns '[unsafe-cut]'
}

test_a_closed_gate_outweighs_an_undecided_one() {
    start
    gate 3 zeta --budget 1
    warns '[undecided]'
    gate 1 zeta --budget 1 --stable-for 9d
}

test_the_proof_minds_how_far_the_other_product_is() {
    situation 'the other is not applied yet'
    rm east/alpha.yaml
    gate 0 zeta --strict

    situation 'the other is cleaned in git alone'
    clean alpha --cluster east
    gate 0 zeta --strict

    situation 'the other is cleaned, and a site lacks it'
    cp -R east west
    clean alpha --cluster east
    rm west/alpha.yaml
    gate 1 zeta --cluster west
    warns 'west: error: this site cannot take the clean-ups'

    situation 'the other is cleaned, and a site has never loaded it'
    cp -R east west
    clean alpha --cluster east
    cp out/products/alpha/configmap.yaml west/alpha.yaml
    gate 1 zeta --cluster west
    warns '[site-behind]'

    situation 'a clean-up that is not committed, which can be meant'
    gate 0 alpha
    git -C repo apply <printed
    gate 1 zeta
    warns '[uncommitted]'
    gate 0 zeta --accept uncommitted

    situation 'sites at different stages'
    cp -R east west
    clean alpha --cluster east
    upgrade east
    gate 0 zeta --cluster west --strict
    warns '2 sites'

    situation 'the other was deleted after its clean-up, which can be meant'
    clean alpha --cluster east
    upgrade east
    rm east/alpha.yaml
    gate 1 zeta
    warns '[retired]'
    gate 0 zeta --accept retired

    situation 'a site would lose rules with a terminating ConfigMap'
    clean alpha --cluster east
    terminating east/alpha.yaml
    gate 1 zeta
    warns '[site-behind]'

    situation 'a terminating ConfigMap does no harm while the chart has its rules'
    terminating east/alpha.yaml
    gate 0 zeta
    warns '[terminating]'
}

test_the_proof_minds_strangers() {
    situation 'a stranger that is out of the way'
    between ignore-prefix-file.txt /registry/pods/
    gate 0 zeta
    warns '[no-status]'

    situation 'a stranger that the cut lets decide'
    between ignore-prefix-file.txt /registry/zeta.io/x
    gate 1 zeta
    warns 'cleaning up zeta would change replication: a put of "/registry/zeta.io/x'

    situation 'a stranger that reorders the pre-sync list'
    between pre-sync-prefix-file.txt /registry/pods/
    gate 1 zeta
    warns 'pre-sync list changes'

    situation 'a stranger that breaks a later step'
    between ignore-prefix-file.txt /registry/zeta.io/x
    gate 1 alpha
    warns '[plan-outdated]'
}

test_the_proof_minds_the_edits_of_the_team() {
    situation 'the team added a rule'
    edit east/zeta.yaml '/^  sync-prefix-file.txt: /a\    /registry/new.io/'
    gate 0 zeta
    warns '[drifted]'

    situation 'the team dropped a rule that did nothing'
    edit east/alpha.yaml /covered/d
    gate 0 alpha
    warns '[drifted]'

    situation 'the team dropped a rule that the cut needs'
    edit east/zeta.yaml /runs/d
    gate 1 zeta
    warns '[unsafe-cut]'

    situation 'the cut would take the last copy'
    edit east/alpha.yaml '/own$/d'
    gate 1 alpha
    warns '[lost-rule]'

    situation 'the rule was dropped from the chart too'
    edit east/alpha.yaml '/own$/d'
    edit "$CHART" '/own$/d'
    commit repo
    gate 0 alpha
    warns '[already-gone]'
}

test_the_proof_minds_the_edits_of_the_chart() {
    situation 'a chart that would be rejected'
    edit "$CHART" s/ignore-equal/ignore-same/
    commit repo
    gate 1 zeta
    warns ignore-same

    situation 'a new line in git that would win'
    edit "$CHART" '/^    .registry.secrets.$/a\    /registry/zeta.io/runs/kept/'
    commit repo
    gate 1 zeta
    warns '[unsafe-cut]'

    situation 'the same under a switch that is off everywhere'
    edit "$CHART" '/^    .registry.secrets.$/a\
    {{- if .Values.keep }}\
    /registry/zeta.io/runs/kept/\
    {{- end }}'
    commit repo
    gate 1 zeta
    warns 'keep is true'

    situation 'the same under another reading'
    echo '  sync-glob-file.txt: /registry/*runs*' >>"$CHART"
    commit repo
    gate 1 zeta
    warns glob-crosses-slash
}

test_the_live_baseline_is_held_to_git() {
    situation 'a line added, which may go'
    edit east/baseline.yaml '/events/a\    /registry/pods/'
    gate 1 zeta
    warns "has '/registry/pods/' in ignore-prefix-file.txt, and git has not: \
Helm 3's next upgrade drops this fix, and Helm 4's fails"
    gate 0 zeta --accept hot-fix
    warns '[hot-fix]'

    situation 'a data key added'
    echo '  sync-equal-file.txt: /x' >>east/baseline.yaml
    gate 0 zeta
    warns '[added-data-key]'

    situation 'a line removed'
    edit east/baseline.yaml /events/d
    gate 1 zeta
    warns "lacks '/registry/events/'"

    situation 'a line that the cut would let win'
    edit east/baseline.yaml '/^    .registry.secrets.$/a\    /registry/zeta.io/runs/kept/'
    gate 1 zeta
    warns '[unsafe-cut]'

    situation 'pre-sync lines swapped'
    edit east/baseline.yaml '/namespaces.$/{h;d}; /tasks/G'
    gate 1 zeta
    warns 'in another order'

    situation 'a switch set otherwise'
    edit east/baseline.yaml /mesh/d
    gate 0 zeta --strict
    lacks said hot-fix

    situation "the site's own values"
    edit east/baseline.yaml '/leases/a\    /registry/pods/'
    gate 0 zeta --strict
    lacks said hot-fix

    situation 'a commit that is not released'
    edit "$CHART" '/events/a\    /registry/pods/'
    commit repo
    gate 0 zeta --strict
    warns '[not-released]'
}

test_mistakes_are_not_a_closed_gate() {
    local duration
    start
    ends 2 zeta
    warns 'needs --cluster'
    ends 2 zeta --cluster nowhere
    warns nowhere
    gate 2 zetta
    warns "did you mean 'zeta'"
    for duration in 24 1hm 9223372036854775807d; do
        gate 2 zeta --stable-for "$duration"
        warns --stable-for
    done
    gate 2 zeta --previous a --previous b
    warns '2 --previous'
    gate 2 zeta "$CHART"
    warns 'a FILE is given too'
}

test_one_run_gives_every_reason() {
    start
    cp -R east west
    rm west/zeta.yaml west/baseline.yaml
    between ignore-prefix-file.txt /registry/zeta.io/x
    gate 1 zeta --cluster west --stable-for 3d
    is_empty printed
    warns '[not-stable]'
    warns 'east: error: with the chart, cleaning up zeta'
    warns 'west: error: zeta/zeta-rules is not in this cluster'
    warns 'west: error: no live baseline'
}

test_nested_switches_are_no_hot_fix() {
    start_example
    edit east/baseline.yaml '/tekton.dev.taskruns.$/d; 1,/sync-prefix-file/{/pipelineruns/d}'
    gate 0 argocd --strict
}

run_tests "$@"
