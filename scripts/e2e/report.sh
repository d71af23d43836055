#!/usr/bin/env bash
# Opens report.html in headless Chromium: wide and narrow, light and dark, for the example and for
# 10,000 entries of 200 products, with awkward text. SCREENSHOTS=FOLDER also leaves pictures there.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

AWKWARD='</script><img/src=x/onerror=window.injected=1>&amp;"证书'

# browse light|dark ARGUMENT...
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --hide-scrollbars
        --allow-file-access-from-files "--user-data-dir=$(mktemp -d -p "$WORK")")
    [ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
    [ "$1" = light ] || flags+=(--blink-settings=preferredColorScheme=0)
    shift
    timeout 120 chromium "${flags[@]}" "$@" 2>chromium.log || die "$(cat chromium.log)"
}

# check_report OUT SEARCH: SEARCH must find some of the entries, but not all.
check_report() {
    local scheme width result entries
    entries=$(grep -c '"fate":' "$1/plan.json")
    cp "$ROOT/scripts/e2e/lib/report_check.html" "$1.html"
    for view in 'light 1280' 'dark 360'; do
        read -r scheme width <<<"$view"
        step "$1, $scheme, $width pixels wide"
        result=$(browse "$scheme" --dump-dom "file://$WORK/$1.html#$1 $scheme $width $entries $2" |
            sed -n 's/.*<output>\(.*\)<\/output>.*/\1/p')
        [ "$result" = passed ] || die "${result:-the check did not run}"
        [ -z "${SCREENSHOTS:-}" ] || browse "$scheme" "--window-size=$width,4200" \
            "--screenshot=$SCREENSHOTS/$1-$scheme.png" "file://$WORK/$1/report.html"
    done
}

large_baseline() {
    printf 'apiVersion: v1\nkind: ConfigMap\n'
    printf 'metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}\n'
    printf 'data:\n  sync-prefix-file.txt: |\n'
    printf '    /registry/%s\n' "$AWKWARD" "$(printf 'long%.0s' {1..200})"
    printf '    /registry/%s\n' group{1..200}".example.com/$AWKWARD"
    printf '    /registry/%s/\n' group{1..200}.example.com/kind{1..49}
}

large_products() {
    echo 'products:'
    for n in {1..200}; do
        echo "  product-$n: {namespace: team-$n, groups: [group$n.example.com]}"
    done
}

"$ROOT/scripts/example-repo.sh" chart
quietly syncrules migrate --repo chart --products "$ROOT/testdata/example/products.yaml" -o example
check_report example tekton

large_baseline >large.yaml
large_products >products.yaml
quietly syncrules migrate large.yaml --products products.yaml -o large
check_report large onerror=window.injected
