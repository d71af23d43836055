# shellcheck shell=bash
# Sourced after common.sh: control planes in folders of $WORK, and copying between their etcds.

# start_site NAME KEY_NAME [API-SERVER-FLAG...]: one that encrypts its Secrets.
start_site() {
    mkdir "$1"
    cat >"$1/encryption.yaml" <<END
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers:
  - aescbc: {keys: [{name: $2, secret: $(printf '%32s' "$2" | base64)}]}
END
    at_exit "'$ROOT/scripts/e2e/lib/control-plane.sh' stop '$WORK/$1'"
    quietly "$ROOT/scripts/e2e/lib/control-plane.sh" start "$1" \
        --encryption-provider-config "$WORK/$1/encryption.yaml" "${@:3}"
}

# on NAME COMMAND...: runs it with kubectl and etcdctl pointed at that site.
on() {
    # shellcheck disable=SC1090,SC1091 # written by control-plane.sh
    (. "$WORK/$1/env" && "${@:2}")
}

# copy_keys FROM TO RULES: puts what the rules replicate, byte for byte, as a full sync would.
copy_keys() {
    on "$1" etcdctl get '' --prefix -w json >"$WORK/copy.json"
    syncrules eval "$WORK/copy.json" --rules "$3" --format json >"$WORK/verdicts.json"
    on "$2" python3 "$ROOT/scripts/e2e/lib/copy_keys.py" "$WORK/copy.json" "$WORK/verdicts.json"
}
