#!/usr/bin/env bash
# What counts is what Helm and kustomize render from the teams' repositories.
# shellcheck disable=SC2016 # templates are meant as they stand
source "$(dirname "$0")/../../../tests/lib.bash"
needs helm kustomize

# Two teams and two sites. "mesh" deploys a chart. "app" deploys a kustomization, whose namespace
# is not the one that products.yaml expects.
teams() {
    chart 'mesh: true' ignore-prefix: /events/ sync-prefix: /s/ /app/ \
        '{{- if .Values.mesh }}' /mesh/ '{{- end }}'
    local account='{apiVersion: v1, kind: ServiceAccount, metadata: {name: own}}'
    write mesh/helm/Chart.yaml 'apiVersion: v2' 'name: mesh' 'version: 2.4.1'
    write mesh/helm/values.yaml '# Our own.' 'replicas: 1'
    write mesh/helm/templates/account.yaml "$account"
    write app/deploy/kustomization.yaml 'namespace: apps' 'resources:' '  - account.yaml # ours'
    write app/deploy/account.yaml "$account"
    commit mesh
    commit app
    write west.yaml 'mesh: false'
    write .gitignore '*' '!/chart/' '!/chart/**'
    commit
    write products.yaml 'sites: {east: {values: []}, west: {values: [west.yaml]}}' products: \
        '  app: {namespace: app, match: ["^/app"], repo: app, deploy: deploy}' \
        '  mesh: {namespace: mesh, prefixes: [/mesh/], ship: helm, repo: mesh, deploy: helm}'
}

branches() { expect "${1:-0}" migrate -o out --branches; }
merge() { git -C "$1" merge -q "syncrules/${2:-$1}"; }
refs() { git -C app for-each-ref && git -C mesh for-each-ref; }

merged() {
    teams
    branches
    merge app
    merge mesh
}

# dump SITE [OPTION...]: the site as etcd-sync's chart and app leave it. The options are Helm's.
dump() {
    helm template chart "${@:2}" >"$1.dump"
    kustomize build app/deploy | accepted >>"$1.dump"
}

test_a_chart_counts_and_not_the_copy_beside_it() {
    write a/configmap.yaml "$(layer a/rules sync-prefix: /copy/)"
    write a/chart/Chart.yaml 'apiVersion: v2' 'name: a' 'version: 1.0.0'
    write a/chart/values.yaml 'prefix: /default/'
    write a/chart/templates/rules.yaml "$(layer a/rules sync-prefix: '{{ .Values.prefix }}')"
    commit
    helm package a/chart >/dev/null
    local source
    for source in a a/chart a-1.0.0.tgz git:HEAD:a; do
        expect 0 compile "$source" -o snap --set prefix=/given/
        has snap/snapshot.json /given/
        lacks snap/snapshot.json /copy/
    done
}

test_kustomize_s_errors_show_no_object() {
    write app/secret.yaml 'apiVersion: v1' 'kind: Secret' 'metadata: {}' 'stringData: {token: hunter2}'
    write app/kustomization.yaml 'namespace: apps' 'resources: [secret.yaml]'
    expect 2 compile app -o snap
    says '[kustomize-failed]'
    lacks said hunter2
}

test_a_branch_deploys_as_it_is_merged() {
    teams
    echo '# not committed' >>app/deploy/account.yaml
    local before
    before=$(git -C app status --short --branch)
    branches
    says 'git -C ./app push origin syncrules/app'
    says '[deployed-elsewhere]'
    equal "$(git -C app status --short --branch)" "$before"
    git -C app fsck --strict
    merge app
    merge mesh
    has app/deploy/kustomization.yaml '- account.yaml # ours'
    has mesh/helm/values.yaml '# Our own.'
    has mesh/helm/Chart.yaml 'version: 2.4.2'
    kustomize build app/deploy >app.yaml
    equal "$(grep -c 'namespace: apps' app.yaml)" 2
    helm template mesh/helm >mesh.yaml
    decides sync /app/x app.yaml
    decides sync /mesh/x mesh.yaml
    helm template mesh/helm -f west.yaml >mesh.yaml
    lacks mesh.yaml /mesh/
}

test_a_rerun_updates_its_branch_and_keeps_a_foreign_commit() {
    teams
    branches
    local before
    before=$(refs)
    branches
    equal "$(refs)" "$before"
    git -C app checkout -q syncrules/app
    write app/NOTES 'by a reviewer'
    commit app
    git -C app checkout -q main
    before=$(git -C app rev-parse syncrules/app)
    sed -i 's|^    /app/|&\n    /app2/|' "$TEMPLATE"
    commit
    branches
    git -C app merge-base --is-ancestor "$before" syncrules/app
    merge app
    has app/NOTES reviewer
    has app/deploy /app2/
}

# stopped CODE: no repository gets a branch, and there is no output.
stopped() {
    local before
    before=$(refs)
    branches 2
    says "[$1]"
    equal "$(refs)" "$before"
    [ ! -e out ]
}

test_one_obstacle_stops_every_branch() {
    teams
    git -C mesh branch syncrules/mesh/old
    stopped branch-exists
    git -C mesh branch -qD syncrules/mesh/old
    write mesh/helm/templates/mesh-rules.yaml '# Something else.'
    commit mesh
    stopped foreign-file
    git -C mesh reset -q --hard HEAD~
    echo 'mesh: false' >>mesh/helm/values.yaml
    commit mesh
    stopped default-clash
    sed -i 's/deploy: helm/deploy: absent/' products.yaml
    stopped no-such-path
}

test_bare_shallow_and_linked_repositories_get_branches() {
    chart '' sync-prefix: /a/ /s/
    write team/README one
    commit team
    write team/README two
    commit team
    git clone -q --bare team bare
    git clone -q --depth 1 "file://$PWD/team" shallow
    git -C team worktree add -q --detach ../linked
    local repo
    for repo in bare shallow linked; do
        product a "prefixes: [/a/], repo: $repo"
        migrate --branches
        git -C "$repo" fsck
        git -C "$repo" cat-file -e syncrules/a:rules/a/configmap.yaml
    done
}

test_a_site_is_a_source_and_never_a_smaller_one() {
    merged
    expect 0 compile site:east -o east --strict
    has east/snapshot.json mesh-rules
    decides sync /mesh/x east/snapshot.json
    expect 0 compile site:west -o west
    lacks west/snapshot.json /mesh/
    expect 2 compile site:wets -o snap
    mv app gone
    expect 2 compile site:east -o snap
    [ ! -e snap ]
    sed -i 's/, repo: app, deploy: deploy//' products.yaml
    expect 2 compile site:east -o snap
    says '[no-deployment]'
    [ ! -e snap ]
    expect 0 compile site:east -o snap --accept no-deployment
}

test_diff_apply_judges_the_very_bytes() {
    chart '' ignore-prefix: /a/local/ sync-prefix: /a/ /s/
    cp "$TEMPLATE" dump.yaml
    layer z/rules sync-prefix: /a/ >rules.yaml
    expect 0 diff dump.yaml --apply - <rules.yaml
    layer a/rules sync-prefix: /a/ | expect 1 diff dump.yaml --apply -
    says /a/local/
    # Together they change nothing, but the baseline may arrive first.
    baseline ignore-prefix: /a/local/ sync-prefix: /s/ >cleaned.yaml
    expect 1 diff dump.yaml --apply rules.yaml --apply cleaned.yaml
    accepted <rules.yaml >>dump.yaml
    expect 0 diff dump.yaml --apply cleaned.yaml
}

test_refresh_takes_every_product() {
    merged
    sed -i 's|^    /events/|&\n    /app/runs/|' "$TEMPLATE"
    local edit=(--from chart:HEAD:chart --to chart)
    expect 1 refresh "${edit[@]}"
    has printed '+    /app/runs/'
    lacks app/deploy /app/runs/
    expect 0 refresh "${edit[@]}" --branches
    merge app refresh
    expect 0 refresh "${edit[@]}"
    decides ignore /app/runs/x site:east
}

test_cleanup_all_takes_the_products_that_are_ready() {
    merged
    dump east
    dump west -f west.yaml
    expect 0 cleanup --plan out --all --cluster east=east.dump --cluster west=west.dump
    git apply printed
    lacks "$TEMPLATE" /app/
    has "$TEMPLATE" /mesh/
}

test_a_team_s_brackets_and_comments_stay() {
    teams
    chart 'net: {mesh: true}' sync-prefix: /app/ '{{- if .Values.net.mesh }}' /mesh/ '{{- end }}'
    commit
    local values resources
    for values in 'net: {} # ours' $'# ours\nargs: [\n  a\n]' '# ours'; do
        for resources in '[account.yaml]' '[]'; do
            printf %s "$values" >mesh/helm/values.yaml
            write app/deploy/kustomization.yaml 'namePrefix: a-' "resources: $resources"
            echo "$values $resources" | tee app/case >mesh/case
            commit mesh
            commit app
            branches
            git -C mesh show syncrules/mesh:helm/values.yaml >values.yaml
            has values.yaml '# ours'
            has values.yaml 'mesh: true'
        done
    done
}

test_rules_in_a_subchart_raise_the_deployed_version() {
    teams
    write mesh/helm/charts/sub/Chart.yaml 'apiVersion: v2' 'name: sub' 'version: 1.0.0'
    echo 'dependencies: [{name: sub, version: 1.0.0}]' >>mesh/helm/Chart.yaml
    commit mesh
    sed -i 's|ship: helm|path: helm/charts/sub|; s|/mesh/|/s/|' products.yaml
    branches
    merge mesh
    has mesh/helm/Chart.yaml 'version: 2.4.2'
    has mesh/helm/charts/sub/Chart.yaml 'version: 1.0.0'
}

test_two_products_of_one_deployment_both_merge() {
    teams
    echo '  more: {namespace: apps, prefixes: [/s/], repo: app, deploy: deploy}' >>products.yaml
    branches
    says '--base syncrules/app --head syncrules/more'
    merge app
    merge app more
    kustomize build app/deploy >built.yaml
    has built.yaml 'name: app-rules'
    has built.yaml 'name: more-rules'
}

test_each_site_s_plain_folder_gets_the_rules() {
    teams
    mkdir app/east app/west
    tee app/east/account.yaml <app/deploy/account.yaml >app/west/account.yaml
    commit app
    sed -i 's|deploy: deploy|deploy: "{site}"|' products.yaml
    branches
    merge app
    has app/east /app/
    has app/west /app/
}

test_a_later_branch_keeps_what_the_team_has_added() {
    merged
    sed -i 's|^  annotations:|&\n    example.com/wave: "1"|' mesh/helm/templates/mesh-rules.yaml
    commit mesh
    branches 2
    says '[edited-output]'
}

test_a_site_s_snapshot_holds_just_what_is_installed() {
    merged
    layer mesh/test sync-prefix: /test/ |
        sed 's|^  annotations:|&\n    helm.sh/hook: test|' >mesh/helm/templates/more.yaml
    expect 0 compile site:east -o snap
    lacks snap/snapshot.json /test/
    local line
    for line in '/s/{{ get .Values "ns" }}' '/s/{{ printf "%s/" .Values.ns }}' \
        '/s/{{ .Capabilities.KubeVersion.Minor }}'; do
        layer mesh/more sync-prefix: "$line" >mesh/helm/templates/more.yaml
        expect 2 compile site:east -o snap
    done
    rm -r mesh/helm/*
    expect 2 compile site:east -o snap
    says 'is empty'
}

test_one_dump_is_not_two_sites() {
    merged
    dump east
    expect 1 cleanup --plan out --product app --cluster east=east.dump --cluster west=east.dump
    says '[site-missing]'
}

run_tests "$@"
