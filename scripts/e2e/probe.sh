#!/usr/bin/env bash
# syncrules-probe on two real control planes, with a stand-in for etcd-sync between them.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
# shellcheck source=lib/two-sites.sh
source "$ROOT/scripts/e2e/lib/two-sites.sh"
export KUBECACHEDIR=$WORK/cache PYTHONDONTWRITEBYTECODE=1
AT_ONCE=5 # a probe mostly waits

# start_probe NAME STAND-IN-ARGUMENTS: sets $probe, and $scope to its namespace. It writes NAME.out.
start_probe() {
    : >"$1.log"
    syncrules-probe --timeout "${patience:-45}" --settle 1 primary/kubeconfig standby/kubeconfig \
        >"$1.out" 2>"$1.log" &
    probe=$!
    trap 'kill "$probe" ${stand_in-} 2>/dev/null || true; wait' EXIT
    await_log "$1" Making
    scope=$(grep -om1 'syncrules-probe-[0-9a-f]*' "$1.log" | sed -n 1p)
    # shellcheck disable=SC2086 # several words
    python3 "$ROOT/scripts/e2e/lib/stand_in.py" primary standby "$scope" $2 &
    stand_in=$!
}

await_log() {
    until grep -q "^$2" "$1.log"; do
        kill -0 "$probe" || die "$1 ended early: $(cat "$1.log")"
        sleep 0.1
    done
}

# expect_end NAME STATUS
expect_end() {
    local status=0 site
    wait "$probe" || status=$?
    [ "$status" = "$2" ] || die "$1: status $status, not $2: $(cat "$1.log" "$1.out")"
    kill -0 "$stand_in" || die "$1: the stand-in crashed"
    sleep "${linger:-0}"
    for site in primary standby; do
        on "$site" etcdctl get /registry/ --prefix --keys-only >"$1.keys"
        ! grep "$scope" "$1.keys" || die "$1 left these keys on the $site"
    done
}

# expect_rows NAME ANSWER QUESTIONS: exactly these have that answer.
expect_rows() {
    local found
    found=$(sed -n "s/^\([a-z-]*\)  *$2  .*/\1/p" "$1.out" | xargs)
    [ "$found" = "$3" ] || die "$1: '$2' for '$found', not for '$3': $(cat "$1.out")"
}

# try NAME STAND-IN-ARGUMENTS STATUS READING OTHERWISE [UNANSWERED]: the last two list questions.
try() {
    local question
    start_probe "$1" "$2"
    expect_end "$1" "$3"
    expect_rows "$1" otherwise "$5"
    expect_rows "$1" 'no answer' "${6-}"
    [ "$(sed -n 's/^reading: //p' "$1.out")" = "$4" ] || die "$1: not '$4': $(cat "$1.out")"
    if grep -q '^kvs-syntax  *as we assume' "$1.out"; then
        grep -qxF 'accept: [kvs-guess]' "$1.out" || die "$1: kvs-guess is not offered"
    else
        ! grep '^accept:' "$1.out" || die "$1: kvs-guess is offered"
    fi
    for question in $5; do
        [[ " $2 " == *" $question "* ]] || grep -q "^$question contradicts" "$1.out" ||
            die "$1: $question is not explained"
    done
    [ "$3" != 1 ] || grep -q 'Do not trust' "$1.out" || die "$1: no warning"
    step "$1: $2"
}

# Copies are still on their way when the signal comes.
interrupt() {
    start_probe interrupted '--wide-baseline --jitter 3'
    await_log interrupted Creating
    sleep 1
    kill "$probe"
    linger=3 expect_end interrupted 130
    step "an interrupted probe leaves nothing"
}

nothing_copied() {
    patience=6 start_probe idle no-copies
    expect_end idle 3
    grep -q 'nothing is being copied' idle.out || die "idle: $(cat idle.out)"
    ! grep -E '^(reading|accept):|as we assume|otherwise' idle.out || die "idle: it has answers"
    step "nothing is copied"
}

running=0 failed=0
reap() {
    wait -n || failed=$((failed + 1))
    running=$((running - 1))
}

spawn() {
    [ "$running" -lt "$AT_ONCE" ] || reap
    "$@" &
    running=$((running + 1))
}

step "the experiments, by syncrules' own verdicts"
syncrules-probe --dry-run no-such-primary no-such-standby >dry-run.txt 2>/dev/null
python3 "$ROOT/scripts/e2e/lib/probe_experiments.py" \
    "$ROOT/scripts/probe/syncrules-probe-experiments.txt" dry-run.txt

start_site primary key
start_site standby key
at_exit wait

spawn try slow 'narrow-exemption filter-concludes --wide-baseline --jitter 3 --rule-lag 6' \
    0 narrow-exemption,filter-concludes 'narrow-exemption filter-concludes'
spawn interrupt
spawn nothing_copied
spawn try default default 0 default ''
spawn try all 'equal-is-final narrow-exemption filter-concludes glob-crosses-slash' \
    0 equal-is-final,narrow-exemption,filter-concludes,glob-crosses-slash \
    'equal-is-final narrow-exemption filter-concludes glob-crosses-slash'

# To save time, most of these break several assumptions. Exactly their rows must say so.
spawn try renamed 'other-annotations regexp-perl ties-reversed' \
    1 default 'tie-order regexp-dialect status-annotations'
patience=25 spawn try undeleted no-deletes \
    3 '' '' 'basics narrow-exemption filtered-candidate'
spawn try other-side \
    'equal-is-final glob-crosses-slash --rules-on primary --through-api --wide-baseline' \
    0 equal-is-final,glob-crosses-slash 'equal-is-final glob-crosses-slash'
spawn try strict 'ties-by-pair regexp-anchored no-trimming rejection-unloads' \
    1 default 'tie-order regexp-anchoring padding rejected-update'
spawn try lenient 'filtered-falls-through glob-shell no-comments equal-is-final' \
    1 equal-is-final 'equal-is-final filtered-candidate glob-dialect comments'
spawn try comma 'kvs-needs-comma equal-is-final filter-concludes glob-two-stars' \
    1 equal-is-final,filter-concludes 'equal-is-final filter-concludes kvs-syntax glob-dialect' \
    filtered-candidate
spawn try hidden 'kvs-ignores-value narrow-exemption trailing-comments' \
    1 '' 'narrow-exemption kvs-syntax comments' 'equal-is-final filtered-candidate'
spawn try mixed 'equal-is-final-on-put regexp-posix rejection-takes-weight' \
    1 '' 'equal-is-final regexp-dialect rejected-update'
while [ "$running" -gt 0 ]; do reap; done
[ "$failed" = 0 ] || die "$failed of the probes went wrong"

step "products.yaml takes the printed lines"
grep -E '^(reading|accept):' all.out >products.yaml
quietly syncrules compile first.yaml --skip-rejected -o pasted
grep -q 'equal-is-final,narrow-exemption,filter-concludes,glob-crosses-slash' \
    pasted/snapshot.json || die "the snapshot has another reading"
