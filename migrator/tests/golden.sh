#!/usr/bin/env bash
# What the commands print and write for testdata, held to testdata/golden. "make golden" writes
# those files anew; read the diff before committing it.
source "$(dirname "$0")/lib.bash"
needs helm kustomize
export SOURCE_DATE_EPOCH=1767225600 GIT_AUTHOR_DATE=@1767225600 GIT_COMMITTER_DATE=@1767225600

# show ARGUMENT...: a command, all that it prints, and its status.
show() {
    local status=0
    echo "\$ syncrules $*"
    syncrules "$@" 2>said || status=$?
    cat said
    printf '(status %s)\n\n' "$status"
}

show_files() { tail -n +1 "$@"; }

# golden NAME: standard input is that file.
# shellcheck disable=SC2031 # each test has a HOME of its own
golden() {
    sed "s|$HOME|~|g" >"$HOME/actual"
    [ -z "${UPDATE_GOLDEN:-}" ] || cp "$HOME/actual" "$TESTDATA/golden/$1.txt"
    diff -u "$TESTDATA/golden/$1.txt" "$HOME/actual"
}

test_example() {
    "$TESTDATA/../scripts/example-repo.sh" repo
    cp "$TESTDATA"/example/{products.yaml,keys.txt} .
    {
        show inventory --repo repo
        show inventory --repo repo --draft -
        show migrate --repo repo -o out
        show_files out/products/*/configmap.yaml out/products/tekton/{tests.yaml,PR.md}
        show inspect --summary out/snapshot.bin
        show diff repo/charts/etcd-sync out/snapshot.json --keys keys.txt
        show eval keys.txt --rules out/snapshot.json --summary
        show explain /registry/secrets/argocd/argocd-redis --rules out/snapshot.json
    } | golden example
}

test_umbrella() {
    cp -R "$TESTDATA/charts/umbrella/." .
    {
        show migrate acp -o out
        show_files out/products/*/configmap.yaml
    } | golden umbrella
}

test_team() {
    cp -R "$TESTDATA/team/." .
    {
        show check rules baseline.yaml --verbose
        show test tests.yaml --rules rules --rules baseline.yaml
        show compile rules baseline.yaml -o snapshot
        show_files snapshot/snapshot.json
    } | golden team
}

test_backups() {
    cp "$TESTDATA"/backups/{primary.db,standby.db,rules.yaml} .
    show audit primary.db --standby standby.db --rules rules.yaml | golden backups
}

# dump_fleet CHART: each site, with that chart and the ConfigMaps of asm and devops.
dump_fleet() {
    local site
    for site in beijing shanghai; do
        {
            helm template etcd-sync "$1" -n cpaas-system -f "sites/$site.yaml"
            helm template asm ../teams/asm/charts/asm -n istio-system -f "sites/$site.yaml" | accepted
            kustomize build "../teams/devops/deploy/overlays/$site" | accepted
        } >"../$site.yaml"
    done
}

test_fleet() {
    "$TESTDATA/fleet/make.sh" fleet
    cd fleet/platform
    local team sites=(--cluster beijing=../beijing.yaml --cluster shanghai=../shanghai.yaml)
    {
        show migrate --branches -o ../out
        for team in asm devops; do
            git -C "../teams/$team" diff main "syncrules/$team"
            git -C "../teams/$team" merge -q "syncrules/$team"
        done
        show_files ../out/products/asm/PR.md
        dump_fleet charts/etcd-sync
        show status "${sites[@]}" --plan ../out
        show cleanup --all --plan ../out "${sites[@]}" | tee ../cleanup.patch
        git apply ../cleanup.patch
        git commit -qam 'Clean up'
        dump_fleet charts/etcd-sync
        show rollback --plan ../out --product devops "${sites[@]}"
        sed -i '/^  sync-glob-file.txt:/a\    /registry/*/*/release/*' charts/etcd-sync/templates/sync-key-cm.yaml
        git commit -qam 'Add a glob'
        show refresh --from chart:HEAD~:charts/etcd-sync --to chart:HEAD:charts/etcd-sync --branches
        git -C ../teams/devops diff main syncrules/refresh
    } | golden fleet
}

run_tests "$@"
