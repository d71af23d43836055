#!/usr/bin/env bash
# A folder is read as it is deployed, on disk and at a revision alike. Here a script stands in for
# kustomize; scripts/e2e/kustomize.sh asks the real one.
source "$(dirname "$0")/../../tests/manifests.bash"
FORMS=(d git:HEAD:d)

# rule NAME FILE: a source that syncs /NAME.
rule() { write "$2" "$(manifest "ns/$1" sync-prefix-file.txt "/$1")"; }

# kustomization FOLDER TEXT
kustomization() { write "$1/kustomization.yaml" "$2"; }

# alone STATUS ARGUMENT...: like expect, with no programs on PATH but those in "bin".
alone() { runs "$1" env PATH="$PWD/bin" "$(command -v syncrules)" "${@:2}"; }

# Goes on in an empty folder.
afresh() { cd "$(mktemp -d "$HOME/XXXXXX")" || exit; }

test_a_chart_needs_helm_whatever_lies_beside_it() {
    rule a d/configmap.yaml
    rule a d/chart/templates/a.yaml
    write d/chart/Chart.yaml '{apiVersion: v2, name: a, version: 1.0.0}'
    alone 2 compile d -o out
    warns 'install Helm'
}

# deploys NAMES [WARNING]: "d" gives the sources of those one-letter names. Then starts afresh.
deploys() {
    local form
    commit
    for form in "${FORMS[@]}"; do
        alone 0 compile "$form" -o out
        equal "$(jq -j '.. | .name? // empty' out/snapshot.json)" "$1"
        if [ $# = 2 ]; then warns "$2"; else warns_of_nothing; fi
    done
    afresh
}

test_lists_are_followed_without_kustomize() {
    afresh
    rule a d/a.yaml
    rule b d/b.yaml
    kustomization d 'resources: [a.yaml]'
    deploys a 'd/b.yaml: warning'

    rule a d/a.txt
    rule b b.yaml
    kustomization d 'resources: [./a.txt, ../b.yaml]'
    deploys ab

    rule a base/a.yaml
    kustomization base 'resources: [a.yaml]'
    kustomization d '{bases: [../base], patches: []}'
    deploys a

    rule a d/x/a.yaml
    rule b d/b.yaml
    kustomization d/x 'resources: [a.yaml]'
    kustomization d/y 'resources: [../x]'
    deploys ab

    rule a d/x/a.yaml
    rule b d/b.yaml
    kustomization d/x 'resources: [a.yaml]'
    kustomization d 'resources: [b.yaml]'
    deploys b 'd/x/a.yaml: warning'

    rule a d/a.yaml
    rule b d/b.yaml
    write d/Kustomization 'resources: [b.yaml]'
    deploys b not-deployed

    rule a d/a.yaml
    rule b d/c/b.yaml
    kustomization d/c '{kind: Component, resources: [b.yaml]}'
    deploys a not-deployed

    rule a x/y/a.yaml
    kustomization x/y 'resources: [a.yaml]'
    kustomization x/z 'resources: [../y]'
    kustomization d 'resources: [link]'
    ln -s ../x/z d/link
    deploys a
}

# refused MESSAGE: "d" is refused, with a sound d/a.yaml in it. Then starts afresh.
refused() {
    local form
    rule a d/a.yaml
    commit
    for form in "${FORMS[@]}"; do
        alone 2 diff "$form" d/a.yaml
        warns "$1"
        warns_not SECRET
    done
    afresh
}

test_what_cannot_be_known_is_refused() {
    afresh
    kustomization d '{resources: [a.yaml], namespace: x}'
    refused '[needs-kustomize]'

    kustomization d '{resources: [a.yaml], NamePrefix: x}'
    refused '[needs-kustomize]'

    kustomization b 'namespace: x'
    kustomization d 'resources: [a.yaml, ../b]'
    refused '[needs-kustomize]'

    kustomization d/x 'resources: [../y]'
    kustomization d/y 'resources: [../x]'
    refused '[needs-kustomize]'

    write d/b.yaml 'metadata: {annotations: {config.kubernetes.io/local-config: y}}'
    kustomization d 'resources: [a.yaml, b.yaml]'
    refused '[needs-kustomize]'

    kustomization d 'resources: [a.yaml, https://user:SECRET@localhost/base]'
    refused 'd/kustomization.yaml:1:21: error: this resource is remote'

    kustomization d 'resources: [a.yaml, b.yaml]'
    refused "no file or folder 'b.yaml'"

    rule b d/x/b.yaml
    kustomization d 'resources: [a.yaml, x]'
    refused 'has no kustomization file'

    kustomization d 'resources: [a.yaml]'
    cp d/kustomization.yaml d/kustomization.yml
    refused 'more than one'

    kustomization d 'resources: a.yaml'
    refused 'must be a list'

    kustomization d 'resources: [a.yaml'
    refused 'invalid YAML'
}

test_the_files_of_a_folder_do_not_stand_in_for_it() {
    rule a d/a.yaml
    kustomization d '{resources: [a.yaml], namespace: x}'
    expect 2 check d/*
    warns 'give the folder'
}

test_findings_in_a_build_point_at_what_people_edit() {
    kustomization base 'resources: [a.yaml]'
    cat >base/a.yaml <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  sync-prefix-file.txt: |
    /a/
    /registry/nodes/
EOF
    kustomization d \
        '{resources: [../base], namePrefix: p-, configMapGenerator: [{files: [k=rules.txt]}]}'
    write d/rules.txt '# ours' '' /registry/ingresses/
    cat >built <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: p-a, namespace: ns, labels: {etcd-sync.cpaas.io/enabled: 'true'}}
data: {sync-prefix-file.txt: "/a/\n/registry/nodes/\n",
  ignore-prefix-file.txt: "# ours\n\n/registry/ingresses/\n",
  sync-delete-prefix-file.txt: /registry/endpoints/}
EOF
    commit
    mkdir bin
    cat >bin/kubectl <<EOF
#!/bin/sh
test -f rules.txt -a -f ../base/a.yaml && exec '$(command -v cat)' '$PWD/built'
EOF
    chmod +x bin/kubectl

    local form
    for form in "${FORMS[@]}"; do
        alone 0 check "$form"
        prints ns/p-a
        warns "base/a.yaml:7:5: warning: '/registry/nodes/'"
        warns "d/rules.txt:3:1: warning: '/registry/ingresses/'"
        warns "d/kustomization.yaml:1:1: warning: '/registry/endpoints/'"
    done
    cp -r d e
    alone 2 check .
    warns '[several-overlays]'
    kustomization e 'resources: [../base]'
    alone 2 check .
    warns '[several-overlays]'
    rm built
    alone 2 check d
    warns '[kustomize-failed]'
}

run_tests "$@"
