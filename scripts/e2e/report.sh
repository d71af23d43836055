#!/usr/bin/env bash
# Uses report.html in headless Chromium, from file://: by mouse and keyboard, wide and narrow, light
# and dark, in both languages and in print; for the example, and for 10,000 entries of 200 products
# with awkward text. SCREENSHOTS=FOLDER also leaves pictures there.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

AWKWARD='</script><img/src=x/onerror=window.injected=1>&amp;"证书'

large_baseline() {
    printf 'apiVersion: v1\nkind: ConfigMap\n'
    printf 'metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}\n'
    printf 'data:\n  sync-prefix-file.txt: |\n'
    printf '    /registry/%s\n' "$AWKWARD" "$(printf 'long%.0s' {1..200})"
    printf '    /registry/%s\n' group{1..200}".example.com/$AWKWARD"
    printf '    /registry/%s/\n' group{1..200}.example.com/kind{1..49}
}

# Half of the namespaces sort before the baseline's, and half after it.
large_products() {
    local letters=(a z)
    echo 'products:'
    for n in {1..200}; do
        echo "  product-$n: {namespace: ${letters[n % 2]}$n, groups: [group$n.example.com]}"
    done
}

"$ROOT/scripts/example-repo.sh" chart
products=$ROOT/testdata/example/products.yaml
quietly syncrules migrate --repo chart --products "$products" -o example
quietly syncrules migrate --repo chart --products "$products" -o chinese --lang zh

large_baseline >large.yaml
large_products >products.yaml
quietly syncrules migrate large.yaml --products products.yaml -o large

timeout 600 python3 -B "$ROOT/scripts/e2e/lib/report_check.py"
