# shellcheck shell=bash
# Part of syncrules-probe: turns the experiments into manifests. It contacts no cluster.
# shellcheck disable=SC2034,SC2086 # the other parts read the tables; lists are strings of words

questions='' layers='' valid_layers='' updates=''
declare -A is_reading=() assumption=() affects=() experiments_of=() # by question
declare -A question_of=() needs=() layers_of=() checks_of=()        # by experiment
declare -A rank_of=() namespace_of=() lists_of=() lines_of=()       # by layer
declare -A subjects=()                                              # by step: put, later or delete
declare -A value_of=()                                              # by subject

add_layer() {
    rank_of[$1]=$2
    namespace_of[$1]=${3:-$NAMESPACE}
}

# add_rule LAYER DATA-KEY LINE. The lines are kept as the inside of a quoted YAML string.
add_rule() {
    local line=${3//\\/\\\\}
    line=${line//@space@/ }
    line=${line//@tab@/\\t}
    line=${line//@cr@/\\r}
    holds "${lists_of[$1]-}" "$2" || lists_of[$1]+=" $2"
    lines_of[$1 $2]+=${lines_of[$1 $2]:+\\n}$line
}

read_experiments() {
    local word name rest question experiment='' layer expected value
    while read -r word name rest; do
        rest=${rest//@key@/$KEYS/@name@}
        rest=${rest//@name@/$experiment--}
        rest=${rest//@word@/$TOKEN-$experiment}
        rest=${rest//@namespace@/$NAMESPACE}
        case $word in
        '' | '#'*) ;;
        question | reading)
            question=$name
            questions+=" $name"
            assumption[$name]=$rest
            [[ $word == question ]] || is_reading[$name]=yes ;;
        affects) affects[$question]="$name $rest" ;;
        experiment)
            experiment=$name
            experiments_of[$question]+=" $name"
            question_of[$name]=$question
            needs[$name]=$rest ;;
        layer | invalid)
            layer=rules-$experiment-$name
            layers+=" $layer"
            add_layer "$layer" $rest
            if [[ $word == layer ]]; then # a marker's arrival shows that its layer is in force
                valid_layers+=" $layer"
                layers_of[$experiment]+=" $layer"
                add_rule "$layer" sync-equal-file.txt "$KEYS/marker-$layer"
            fi ;;
        update)
            layer=rules-$experiment-$name/update
            updates+=" $layer"
            add_layer "$layer" $rest ;;
        rule) add_rule "$layer" "$name" "$rest" ;;
        put | later | delete)
            read -r expected value <<<"$rest"
            subjects[$word]+=" $experiment--$name"
            value_of[$experiment--$name]=$value
            checks_of[$experiment]+=" $word:$experiment--$name:$expected" ;;
        status) checks_of[$experiment]+=" status:$name:$rest" ;;
        *) die "$1: unknown word '$word'" ;;
        esac
    done <"$1"
}

# The fence lies under every experiment and over your own rules, which so never decide a subject.
add_fence_and_controls() {
    local namespace
    add_layer rules-fence 0
    for namespace in $NAMESPACES; do
        add_rule rules-fence ignore-prefix-file.txt "/registry/configmaps/$namespace/"
        add_rule rules-fence ignore-equal.txt "/registry/namespaces/$namespace"
    done
    add_layer rules-controls 1
    add_rule rules-controls sync-prefix-file.txt "$KEYS/control-"
}

print_layers() {
    local layer list
    for layer; do
        echo "---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${layer%/update}
  namespace: ${namespace_of[$layer]}
  labels: {$DOMAIN/enabled: \"true\"}
  annotations: {$DOMAIN/weight: \"$((FENCE_WEIGHT + ${rank_of[$layer]}))\"}
data:"
        for list in ${lists_of[$layer]}; do
            echo "  $list: \"${lines_of[$layer $list]}\""
        done
    done
}

# The time makes each write a change, and so a new event.
print_subjects() {
    local name
    for name; do
        echo "---
apiVersion: v1
kind: ConfigMap
metadata: {name: $name, namespace: $NAMESPACE}
data: {value: \"${value_of[$name]-}\", written: \"$SECONDS\"}"
    done
}
