# shellcheck shell=bash
# Part of syncrules-probe: turns what the run saw into answers. It contacts no cluster.
# shellcheck disable=SC2154 # the experiments' tables come from the part that reads them

# The run fills these in: the names on the standby at four moments, and what etcd-sync wrote.
before_puts='' before_deletes='' before_later='' at_end='' annotations='' deletes_arrive=yes

declare -A outcome=()            # by experiment
declare -A answer=() evidence=() # by question

# observe KIND NAME: prints what became of it, or nothing if the run cannot tell.
observe() {
    local key
    case $1 in
    later) ! holds "$before_later" updated || observe put "$2" ;;
    put) if holds "$at_end" "$2"; then echo copied; else echo held; fi ;;
    delete)
        [[ -n $deletes_arrive ]] && holds "$before_deletes" "$2" || return 0
        if holds "$at_end" "$2"; then echo kept; else echo removed; fi ;;
    status)
        for key in status message observed-weight observed-hash processed-at; do
            [[ $annotations == *"$2 $DOMAIN/$key "* ]] || { echo "without $DOMAIN/$key"; return; }
        done
        for key in rejected accepted; do
            [[ $annotations != *"$2 $DOMAIN/status \"$key\""* ]] || { echo "$key"; return; }
        done
        echo "given another status" ;;
    esac
}

# judge EXPERIMENT: its outcome is assumed, other-reading, contrary, unknown, or moot if another
# reading leaves it nothing to show.
judge() {
    local needed layer check kind name expected seen same=0 different=0
    [[ -z ${outcome[$1]-} ]] || return 0
    outcome[$1]=unknown
    for needed in ${needs[$1]}; do
        judge "$needed"
        [[ ${outcome[$needed]} != other-reading ]] || outcome[$1]=moot
        [[ ${outcome[$needed]} == assumed ]] || return 0
    done
    for layer in ${layers_of[$1]-}; do
        if has_status "$layer" rejected && ! holds "$before_puts" "marker-$layer"; then
            outcome[$1]=contrary
            evidence[${question_of[$1]}]+="    $layer was rejected"$'\n'
        fi
        holds "$before_puts" "marker-$layer" || return 0
    done
    for check in ${checks_of[$1]}; do
        IFS=: read -r kind name expected <<<"$check"
        seen=$(observe "$kind" "$name")
        [[ -n $seen ]] || return 0
        if [[ $seen == "$expected" ]]; then
            same=$((same + 1))
        else
            different=$((different + 1))
            evidence[${question_of[$1]}]+="    $name was $seen, not $expected"$'\n'
        fi
    done
    if ((different == 0)); then
        outcome[$1]=assumed
    elif ((same == 0)) && [[ -n ${is_reading[${question_of[$1]}]-} ]]; then
        outcome[$1]=other-reading
    else
        outcome[$1]=contrary
    fi
}

# A reading is shown by any of its experiments, if none disagrees. An assumption needs them all.
answer_question() {
    local experiment outcomes=''
    for experiment in ${experiments_of[$1]}; do
        judge "$experiment"
        outcomes+=" ${outcome[$experiment]}"
    done
    if holds "$outcomes" contrary; then
        answer[$1]=contrary
    elif holds "$outcomes" other-reading; then
        answer[$1]=other-reading
        ! holds "$outcomes" assumed || answer[$1]=contrary
    elif [[ -n ${is_reading[$1]-} ]] || ! holds "$outcomes" unknown; then
        ! holds "$outcomes" assumed || answer[$1]=assumed
    fi
}

print_rows() {
    local question words
    printf '%-20s%-14s%s\n' QUESTION ANSWER 'WHAT WE ASSUME'
    for question in $questions; do
        case ${answer[$question]-} in
        assumed) words='as we assume' ;;
        contrary | other-reading) words=otherwise ;;
        *) words='no answer' ;;
        esac
        printf '%-20s%-14s%s\n' "$question" "$words" "${assumption[$question]}"
    done
    echo
}

give_up() {
    print_rows
    echo "$*"
    exit 3
}

print_settings() {
    local question reading='' known=yes
    for question in $questions; do
        case ${is_reading[$question]-}:${answer[$question]-} in
        yes:other-reading) reading+=${reading:+,}$question ;;
        yes: | yes:contrary) known='' ;;
        esac
    done
    [[ -n $known ]] || echo "None of the 16 readings could be established."
    [[ -n $known || ${answer[kvs-syntax]-} == assumed ]] || return 0
    echo "Paste into products.yaml:"
    [[ -z $known ]] || echo "reading: ${reading:-default}"
    [[ ${answer[kvs-syntax]-} != assumed ]] || echo "accept: [kvs-guess]"
}

conclude() {
    local question status=0
    for question in $questions; do
        answer_question "$question"
        [[ -n ${answer[$question]-} ]] || status=3
    done
    print_rows
    print_settings
    echo
    for question in $questions; do
        [[ ${answer[$question]-} == contrary ]] || continue
        status=1
        printf '%s contradicts our contract:\n%s' "$question" "${evidence[$question]}"
        echo "  Do not trust ${affects[$question]}."
    done
    ((status != 0)) || echo "Our contract holds under that reading."
    ((status != 3)) || echo "Nothing contradicts our contract, but some questions stay open."
    exit "$status"
}
