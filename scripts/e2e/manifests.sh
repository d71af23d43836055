#!/usr/bin/env bash
# Has kustomize read the manifests that migrate writes for awkward rules and names.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

cat >baseline.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}
data:
  sync-equal-file.txt: |
    /a/x: y # not a comment
    /a/"证书" 😀 '$' `x` \n
    /b/--- & *alias | >
  ignore-kvs-file.txt: |
END
# A tab fits a literal block; the invisible characters force a quoted value.
printf '    %b\n' '/a/q\ttab' '/b/q "zero\xe2\x80\x8bwidth" \\ end' '/b/q no\xc2\xa0break' >>baseline.yaml
cat >products.yaml <<'END'
accept: [kvs-guess]
products:
  "true": {namespace: "123", prefixes: [/a/]}
  "1e3": {namespace: "no", prefixes: [/b/]}
END
quietly syncrules migrate baseline.yaml --products products.yaml -o out
! grep -A1 '"fate": "kept"' out/plan.json || die "some rules did not move"

for product in true 1e3; do
    step "kustomize build $product"
    kustomize build "out/products/$product" >"$product.yaml"
done
quietly syncrules compile true.yaml 1e3.yaml out/baseline/sync-key-cm.yaml -o built
cmp built/snapshot.json out/snapshot.json
