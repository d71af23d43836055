#!/usr/bin/env bash
# A folder must read as what the real kustomize builds from it: on disk and at a revision, through
# kustomize and through kubectl.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

put() {
    mkdir -p "$(dirname "$1")"
    cat >"$1"
}

# overlay NAME: a kustomization on the base, which goes on with standard input.
overlays=()
overlay() {
    overlays+=("$1")
    { echo "resources: [../../${2:-base}]" && cat; } | put "overlays/$1/kustomization.yaml"
}

put base/rules.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: rules
  namespace: argocd
  labels: {etcd-sync.cpaas.io/enabled: "true"}
data:
  sync-prefix-file.txt: |
    /registry/nodes/
END
sed 's/name: rules/name: unlisted/' base/rules.yaml >base/unlisted.yaml
echo 'resources: [rules.yaml]' >base/kustomization.yaml
ln -s base link

overlay plain </dev/null
overlay linked link <<<'namespace: gitops'
overlay renamed <<<'namePrefix: site-
commonAnnotations: {etcd-sync.cpaas.io/weight: "20"}'
overlay patched <<<'patches: [{path: more.yaml}]'
put overlays/patched/more.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: {name: rules, namespace: argocd}
data:
  ignore-prefix-file.txt: |
    /registry/ingresses/
END
overlay inline <<'END'
patches:
  - target: {kind: ConfigMap}
    patch: |
      - op: replace
        path: /data/sync-prefix-file.txt
        value: /registry/endpoints/
END
overlay generated <<'END'
configMapGenerator:
  - name: made
    namespace: team
    files: [sync-prefix-file.txt=lists/sync]
    options: {labels: {etcd-sync.cpaas.io/enabled: "true"}}
END
printf '/a/\n/registry/ingresses/\n' | put overlays/generated/lists/sync
overlay composed <<<'components: [../../heavy]'
put heavy/kustomization.yaml <<'END'
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
commonAnnotations: {etcd-sync.cpaas.io/weight: "7"}
END
overlay transformed <<<'transformers: [settings.yaml]'
cp overlays/patched/more.yaml overlays/transformed/
put overlays/transformed/settings.yaml <<<'{apiVersion: builtin, kind: PatchTransformer,
 metadata: {name: more}, path: more.yaml}'

git init -q
git add .
git -c user.name=test -c user.email=test@example.com commit -qm overlays

for tool in kustomize kubectl; do
    step "through $tool"
    mkdir "only-$tool"
    printf '#!/bin/sh\nPATH=%q exec %s "$@"\n' "$PATH" "$tool" >"only-$tool/$tool"
    chmod +x "only-$tool/$tool"
    for name in "${overlays[@]}"; do
        kustomize build "overlays/$name" | quietly syncrules compile - -o expected
        for source in "overlays/$name" "git:HEAD:overlays/$name"; do
            quietly env PATH="$PWD/only-$tool" "$BUILD_DIR/bin/syncrules" compile "$source" -o got
            cmp expected/snapshot.json got/snapshot.json || die "$source is not what is deployed"
        done
    done
done

# says STATUS TEXT ARGUMENT...
says() {
    local status=0
    syncrules "${@:3}" >said 2>&1 || status=$?
    if [ $status != "$1" ] || ! grep -qF -- "$2" said; then
        die "expected status $1 and '$2' from ${*:3}, got $status: $(cat said)"
    fi
}

step "findings point at the file that people edit"
says 0 'base/rules.yaml:9:5: warning' check overlays/renamed
says 0 'HEAD:base/rules.yaml:9:5: warning' check git:HEAD:overlays/linked
says 0 'overlays/patched/more.yaml:6:5: warning' check overlays/patched
says 0 'overlays/inline/kustomization.yaml:7:9: warning' check overlays/inline
says 0 'overlays/generated/lists/sync:2:1: warning' check overlays/generated

step "what cannot be built is refused"
says 2 several-overlays check overlays
overlay charted <<<'helmCharts: [{name: rules}]'
says 2 kustomize-failed check overlays/charted

step "kustomize does not reach a server"
python3 -u -m http.server --bind 127.0.0.1 --directory overlays/patched 0 >server.log 2>&1 &
at_exit "kill $!"
until port=$(grep -m 1 -o 'port [0-9]*' server.log); do
    kill -0 $! || die "no server: $(cat server.log)"
    sleep 0.1
done
overlay fetched <<<"patches: [{path: 'http://127.0.0.1:${port#port }/more.yaml'}]"
says 2 kustomize-failed check overlays/fetched
! grep -q GET server.log || die "the patch was fetched"
NO_PROXY=127.0.0.1 quietly kustomize build overlays/fetched
