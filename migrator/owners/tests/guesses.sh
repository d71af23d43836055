#!/usr/bin/env bash
# Who owns what, as inventory guesses it from each kind of clue.
source "$(dirname "$0")/../../tests/rollout.bash"

# owners ARGUMENT...: prints each line's product and then each product's namespace, as in
# "a a - | a@ns".
owners() {
    expect 0 inventory --format json "$@"
    is_json printed
    jq --raw-output '[
        (.entries | sort_by(.line)[] | .product // "-"),
        "|",
        (.products[] | "\(.name)@\(.namespace // "-")")
    ] | join(" ")' printed
}

# guessed_and_drafted OWNERS ARGUMENT...: that is the guess, and the draft of products.yaml agrees.
guessed_and_drafted() {
    equal "$(owners "${@:2}")" "$1"
    expect 0 inventory "${@:2}" --draft draft.yaml
    equal "$(owners "${@:2}" --products draft.yaml)" "$1"
}

test_headings_in_any_language_and_namespaces_group_lines() {
    write_baseline cm.yaml <<'EOF'
  ignore-equal.txt: |
    # 平台
    /registry/namespaces/default
    /registry/secrets/cpaas-system/etcd-ca
    # ---- 日志 ----
    /registry/secrets/cpaas-system/fluentd-tls
    /registry/secrets/cpaas-system/es-ca
    # Резервное копирование
    /registry/secrets/cpaas-system/restic-key
    /registry/configmaps/velero/state
  ignore-prefix-file.txt: |
    # 平台
    /registry/secrets/kube-system/
    /registry/secrets/nsx-system/
    # 日志：各站点不同
    /registry/secrets/cpaas-system/kibana-
    # Резервное копирование
    /registry/velero.io/backups/
    /registry/events/
  ignore-kvs-file.txt: |
    /registry/secrets/ helm.sh/release.v1
    /registry/secrets/ velero.io/restore-name: [a]
EOF
    local lines='- - fluentd fluentd velero velero - - fluentd velero - - velero'
    guessed_and_drafted "$lines | fluentd@cpaas-system velero@velero" cm.yaml
}

test_a_shared_switch_joins_groups() {
    chart 'storage: true' ignore-prefix: /registry/keda.sh/
    cat >>"$TEMPLATE" <<'EOF'
    {{- if .Values.storage }}
    /registry/rook.io/a/
    /registry/rook.io/b/
    /registry/objectbucket.io/
    /registry/secrets/cpaas-system/csi-
    {{- end }}
    /registry/secrets/cpaas-system/other-
EOF
    guessed_and_drafted 'keda rook rook rook rook - | keda@cpaas-system rook@cpaas-system' chart
}

# add AUTHOR RULE: commits one more line.
add() {
    echo "    $2" >>"$TEMPLATE"
    GIT_AUTHOR_NAME=$1 commit
}

test_lines_follow_whoever_committed_them() {
    chart '' ignore-prefix: /registry/events/ /registry/leases/
    rm chart/values.yaml
    commit
    add ann /registry/keda.sh/a/
    add bo /registry/nvidia.com/a/
    add ann /registry/keda.sh/b/
    add bo /registry/nvidia.com/b/
    add ann /registry/roles/cpaas-system/scaler-
    add bo /registry/roles/cpaas-system/driver-
    owners chart >without-git
    has without-git '- - keda nvidia keda nvidia - - |'
    guessed_and_drafted \
        '- - keda nvidia keda nvidia keda nvidia | keda@cpaas-system nvidia@cpaas-system' --repo .
}

run_tests "$@"
