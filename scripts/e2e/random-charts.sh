#!/bin/sh
# Holds random templates, values and umbrellas to Helm 3 and Helm 4. Needs helm3 and helm4 on PATH,
# and BUILD_DIR. SEEDS is how many charts each gets.
set -eu

for helm in helm3 helm4; do
    printf '%s: ' "$($helm version --short)"
    python3 "$(dirname "$0")/lib/random_charts.py" "$BUILD_DIR/bin/syncrules" \
        "$(command -v $helm)" "${helm#helm}000" "${SEEDS:-20}"
done
