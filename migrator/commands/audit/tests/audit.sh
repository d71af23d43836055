#!/usr/bin/env bash
# The audit's verdict, what it sees with the API servers' keys, and its advice.
# shellcheck disable=SC2317 # run_tests calls the tests by name
source "$(dirname "$0")/../../../tests/lib.bash"
needs python3
HERE=$(cd "$(dirname "$0")" && pwd)
BACKUPS=$TESTDATA/backups
KEYS=$BACKUPS/encryption.yaml

# dump FILE: what etcdctl prints for the lines "KEY VALUE" of standard input, one revision each.
dump() {
    python3 -c '
import base64, json, sys
rows = [[base64.b64encode(part).decode() for part in line.strip().split(b" ", 1)]
        for line in sys.stdin.buffer]
kvs = [{"key": key, "value": value, "mod_revision": n} for n, (key, value) in enumerate(rows, 1)]
print(json.dumps({"kvs": kvs}))' >"$1"
}

# object KIND NAME UID [METADATA [MEMBERS]]: a line for dump, in the namespace a.
object() {
    echo "${ROOT:-/registry}/${1,,}s/a/$2" \
        "{\"apiVersion\":\"v1\",\"kind\":\"$1\",\"metadata\":{\"uid\":\"$3\"${4:+,$4}}${5:+,$5}}"
}

# owner KIND NAME UID [API-VERSION]
owner() {
    echo "\"ownerReferences\":[{\"apiVersion\":\"${4:-v1}\",\"kind\":\"$1\",\"name\":\"$2\",\"uid\":\"$3\"}]"
}

created() { echo "\"creationTimestamp\":\"2026-01-01T$1:00Z\""; }
namespace() { echo "${ROOT:-/registry}/namespaces/a {\"metadata\":{\"uid\":\"n\"}}"; }

# audit STATUS [OPTION...]: of "primary", and of "standby" if there is one, by rules.yaml.
audit() {
    local standby=()
    [ ! -e standby ] || standby=(--standby standby)
    [ -e rules.yaml ] || baseline sync-prefix: /registry/secrets/ /registry/configmaps/ >rules.yaml
    expect "$1" audit primary "${standby[@]}" --rules rules.yaml "${@:2}"
}

# value EXPRESSION: in Python, where "it" is the JSON that was printed.
value() { python3 -c "import json; it = json.load(open('printed')); print($1)"; }
causes() { value '*(f["cause"] for l in ("findings", "missed", "surplus") for f in it[l])'; }

test_the_keys_show_rules_and_owners_that_aesgcm_and_aescbc_hide() {
    expect 2 audit "$BACKUPS/encrypted.json"
    expect 1 audit "$BACKUPS/encrypted.json" --encryption-config "$KEYS" --format json
    equal "$(causes) $(value 'it["notExamined"]')" 'account-absent absent 0'
    lacks said NEVER-PRINTED
    expect 1 audit "$BACKUPS/primary.db" --encryption-config "$KEYS" --format json
    equal "$(value 'it["notExamined"]')" 0
    lacks said kvs-rule
}

test_a_wrong_key_is_an_error_that_shows_no_secret() {
    local edit backup
    for edit in 's/secret: ICAg/secret: JCAg/' 's/name: key/name: old/'; do
        sed "$edit" "$KEYS" >keys.yaml
        for backup in encrypted.json primary.db; do
            expect 2 audit "$BACKUPS/$backup" --encryption-config keys.yaml
            says '[wrong-key]'
            lacks said CAgICAg
        done
    done
    for edit in 's/secret: /secret: !/' 's/secret: ..../secret: /' 's/secret: //' 's/keys:/key:/' \
        's/aesgcm/aes/' 's/providers/provider/' 's/^resources/items/'; do
        sed "$edit" "$KEYS" >keys.yaml
        expect 2 audit "$BACKUPS/primary.db" --encryption-config keys.yaml
        lacks said CAgICAg
    done
}

test_the_standbys_file_says_whether_it_can_read_the_copies() {
    cp "$BACKUPS/encrypted.json" primary
    baseline sync-prefix: /registry/ >rules.yaml
    local keys=(--encryption-config "$KEYS" --standby-encryption-config keys.yaml --format json)
    cp "$KEYS" keys.yaml
    audit 0 "${keys[@]}"
    sed '12s/secret: ICAg/secret: JCAg/' "$KEYS" >keys.yaml
    audit 1 "${keys[@]}"
    equal "$(causes)" 'wrong-key wrong-key'
    sed '/- configmaps/d' "$KEYS" >keys.yaml
    audit 1 "${keys[@]}"
    equal "$(causes)" no-provider
    echo '/registry/secrets/b {"metadata":{"uid":"1"}}' | dump primary
    audit 0 "${keys[@]}"
    sed -i /identity/d keys.yaml
    audit 1 "${keys[@]}"
    equal "$(causes)" no-provider
}

test_two_backups_of_one_cluster_tell_nothing_of_a_standby() {
    named() { dump rows && sed 's/^{/{"header":{"cluster_id":1},/' rows >"$1"; }
    { namespace; object Secret s 1; } | named standby
    { namespace; object Secret s 1; object Lease later 2; } | named primary
    baseline sync-prefix: /registry/secrets/ /registry/namespaces/ >rules.yaml
    audit 3
    says 'one cluster'
    audit 0 --accept same-backup
    sed -i 's/"cluster_id":1/"cluster_id":2/' standby
    audit 0
    { object Secret s 1; namespace; } | named standby
    audit 0
}

test_a_broken_encryption_file_is_not_quoted() {
    object Secret s 1 | dump primary
    local text
    for text in '{c2VjcmV0, c2VjcmV0}' '*c2VjcmV0' '{c2VjcmV0: 1, <<: {c2VjcmV0: 2}}'; do
        write keys.yaml "resources: $text"
        audit 2 --encryption-config keys.yaml
        says keys.yaml:1
        lacks said c2VjcmV0
    done
}

test_the_standbys_own_values_show_another_key_of_the_same_name() {
    cp "$BACKUPS/encrypted.json" primary
    baseline ignore-prefix: /registry/secrets/a/ sync-prefix: /registry/ >rules.yaml
    echo "/registry/secrets/a/own k8s:enc:aesgcm:v1:key2:$(printf %064d 0)" | dump standby
    audit 1 --encryption-config "$KEYS" --accept missed
    says 'error: unreadable, 2 keys'
}

test_the_headline_the_json_and_the_status_agree() {
    local row status
    for row in '0 ready Ready' '1 not-ready Not' '3 cannot-tell Cannot'; do
        read -r status verdict headline <<<"$row"
        case $status in
        0) object Secret s 1 ;;
        1) object Secret s 1 "$(owner ConfigMap gone 2)" ;;
        3) echo /registry/secrets/a/s k8s:enc:kms:v2:vault:x ;;
        esac | dump primary
        audit "$status" --format json --encryption-config "$KEYS"
        equal "$(value 'it["verdict"]')" "$verdict"
        audit "$status"
        grep -q "^$headline .*for a failover" printed
        [ "$status" = 0 ] || says /registry/secrets/a/s
        audit 0 --accept orphaned,not-examined
    done
    object Role r 1 | dump primary
    audit 3
    audit 0 --accept nothing-copied
}

test_only_other_data_in_a_secret_or_a_configmap_is_a_loss() {
    baseline sync-prefix: /registry/ >rules.yaml
    { namespace && object Role r 1 '' '"data":{"a":"new"}' && object Secret s 2; } | dump primary
    { namespace && object Role r 1 '' '"data":{}' && object Secret s 2 '"labels":{}'; } | dump standby
    audit 0 --format json --strict
    equal "$(causes)" 'other-value other-value'
    { namespace && object ConfigMap c 1 '' '"binaryData":{"a":"bmV3"}'; } | dump primary
    { namespace && object ConfigMap c 1 '' '"binaryData":{"a":"b2xk"}'; } | dump standby
    audit 1
    says '(1 stale)'
}

test_a_key_is_lag_only_if_the_times_allow_it() {
    { namespace && object Secret old 1 "$(created 10:00)" && object Secret new 2; } | dump primary
    { namespace && object Secret old 1 "$(created 10:00)"; } | dump standby
    audit 3
    says 'last written at 2026-01-01T10:00:00Z'
    { namespace && object Secret old 1 "$(created 10:00)" && object Role own 3 "$(created 11:00)"; } |
        dump standby
    audit 1 --format json
    equal "$(value 'it["missed"][0]["cause"]')" unexplained
}

test_a_site_lists_the_keys_that_it_expects() {
    { namespace && object Secret s 1; } | dump primary
    { namespace && object Secret s 1 && object Secret dex.tls-7 2; } | dump standby
    echo '{"localMissedKeys":null,"localSurplusKeys":["/registry/secrets/a/dex.tls-7"]}' >check.json
    audit 1 --monitor check.json
    says '1 object is lost or wrong (1 surplus)'
    says 'do: Delete it on the standby'
    write products.yaml 'expected: {/registry/secrets/*/dex.tls-*: each side rotates it}'
    audit 0 --monitor check.json
    says 'The site expects it: each side rotates it'
    write products.yaml 'expected: {/registry/secrets/*/dex.tls-*: }'
    audit 2
}

test_another_etcd_prefix_is_found_and_must_be_the_standbys_too() {
    baseline sync-prefix: /east/ >rules.yaml
    ROOT=/east
    { namespace && object Secret s 1 "$(owner ConfigMap gone 2)"; } | dump primary
    audit 1
    says 'Root cause: /east/configmaps/a/gone'
    { namespace && object Secret s 1; } | dump primary
    { namespace && object Secret s 1 && echo /west/ranges/servicenodeports x; } | dump standby
    audit 1 --format json
    equal "$(causes)" 'other-prefix other-prefix'
}

test_the_collector_takes_a_lower_case_kind_and_a_beta_version_that_is_served() {
    object Secret s 1 "$(owner configmap gone 2)" | dump primary
    audit 1
    object Secret s 1 "$(owner configMap gone 2)" | dump primary
    audit 0
    object Secret s 1 "$(owner Deployment gone 2 apps/v1beta2)" | tee line | dump primary
    audit 0
    { cat line && echo '/registry/apiregistration.k8s.io/apiservices/v1beta2.apps {}'; } | dump primary
    audit 1
}

test_a_chain_of_missing_owners_takes_several_edits() {
    {
        object Role top 1
        object Role middle 2 "$(owner Role top 1 rbac.authorization.k8s.io/v1)"
        object Secret s 3 "$(owner Role middle 2 rbac.authorization.k8s.io/v1)"
        object Secret t 4 "$(owner ConfigMap gone 5)"
    } | dump primary
    audit 1 --format json
    equal "$(value '*((f["fix"] is None, len(f["fixes"]), f["outcome"]) for f in it["findings"][:2])')" \
        "(True, 2, 'mended') (False, 1, 'not-copied')"
    audit 1
    says 'that only stops copying it, so the standby will not have it'
}

test_an_edit_that_fails_its_trial_is_not_offered() {
    baseline sync-prefix: /registry/secrets/ >rules.yaml
    { object ConfigMap c 1 && object Secret s 2 "$(owner ConfigMap c 1)"; } | dump primary
    audit 1
    says 'add /registry/configmaps/a/c to sync-equal-file.txt'
    # The standby could not read the owner.
    sed '/- secrets/d; 17d' "$KEYS" >keys.yaml
    audit 1 --standby-encryption-config keys.yaml
    lacks said sync-equal-file.txt
    says 'add /registry/secrets/a/s to ignore-equal.txt'
}

test_the_advice_holds_on_random_pairs() { python3 -B "$HERE/audit_advice.py" 30; }

test_the_page_says_when_it_was_cut() {
    object Secret NAME NAME "$(owner ConfigMap gone 0)" >line
    namespace | cat - <(awk '{ for (n = 1; n <= 50001; n++) { s = $0; gsub(/NAME/, n, s); print s } }' line) |
        dump primary
    baseline sync-prefix: /registry/ >rules.yaml
    audit 1 --format html
    says 'This page was cut: it lists 50000 of 50001 findings'
    audit 1 --format html --all
    lacks said 'This page was cut'
}

test_a_data_folder_is_refused_with_the_file_to_give() {
    mkdir primary
    audit 2
    says member/snap/db
}

test_no_edit_overrules_an_ignore_unseen_or_copies_a_pod() {
    baseline sync-prefix: /registry/namespaces/ /registry/secrets/ ignore-prefix: /registry/configmaps/ >rules.yaml
    { namespace && object ConfigMap local c && object Pod job p &&
        object Secret one s1 "$(owner ConfigMap local c)" &&
        object Secret two s2 "$(owner Pod job p)"; } | dump primary
    audit 1
    says orphaned
    lacks said 'to sync-'
}

test_no_edit_takes_the_protection_from_the_standby_s_own() {
    baseline sync-prefix: /registry/namespaces/ /registry/secrets/a/app \
        sync-delete-prefix: /registry/secrets/ sync-delete-ignore: /registry/secrets/a/ >rules.yaml
    { namespace && object Secret tls p; } | dump primary
    { namespace && object Secret app-old o && object Secret tls s; } | dump standby
    audit 1
    says surplus
    lacks said 'fix: remove'
}

run_tests "$@"
