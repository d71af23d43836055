#!/bin/sh
# example-repo.sh FOLDER: makes a new git repository in which the example chart grows, team by
# team, over a year. The last commit holds testdata/example/chart exactly, as charts/etcd-sync.
set -eu
example=$(cd "$(dirname "$0")/../testdata/example" && pwd)
chart=charts/etcd-sync
rules=templates/sync-key-cm.yaml

# The user's hooks, signing and line-end settings have no say here.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
mkdir "$1"
cd "$1"
git -c init.defaultBranch=main init -q
mkdir charts
cp -R "$example/chart" "$chart"

# commit DATE TEAM VERSION SUBJECT LATER: commits the chart without the rules that match LATER.
commit() {
    grep -Ev "^    [/^].*($5)" "$example/chart/$rules" >"$chart/$rules"
    sed "s/4\.2\.3/$3/" "$example/chart/Chart.yaml" >"$chart/Chart.yaml"
    git add -A
    GIT_AUTHOR_NAME="$2 team" GIT_AUTHOR_EMAIL=team@example.com GIT_AUTHOR_DATE="$1T10:00:00Z" \
        GIT_COMMITTER_NAME="$2 team" GIT_COMMITTER_EMAIL=team@example.com \
        GIT_COMMITTER_DATE="$1T10:00:00Z" git commit -q -m "$4"
}

later='rollouts|-release-|preview-|alertmanager|triggers\.tekton|argocd-redis|taskruns'
commit 2025-01-13 Platform 4.1.0 "Add the baseline" "$later|istio|tekton|argo"
commit 2025-02-24 GitOps 4.1.0 "Replicate Argo CD" "$later|istio|tekton"
commit 2025-03-17 Pipelines 4.1.0 "Replicate Tekton" "$later|istio"
commit 2025-04-28 Platform 4.2.0 "Replicate Istio, and release 4.2.0" "$later"
for change in \
    '2025-05-19 Pipelines 4.2.0 Leave task runs behind' \
    '2025-06-09 GitOps 4.2.0 Keep the Redis password of each side' \
    '2025-07-21 Pipelines 4.2.0 Replicate triggers' \
    '2025-08-11 Monitoring 4.2.0 Replicate the alert routes' \
    '2025-09-01 GitOps 4.2.0 Leave preview applications behind' \
    '2025-10-06 Pipelines 4.2.0 Keep release runs for the auditors'; do
    later=${later%|*}
    echo "$change" | { read -r date team version subject
        commit "$date" "$team" "$version" "$subject" "$later"; }
done
commit 2025-11-17 Platform 4.2.3 "Leave rollouts behind, and release 4.2.3" 'no such rule'
