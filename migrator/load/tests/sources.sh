#!/usr/bin/env bash
# Every form of SOURCE, through the real binary.
source "$(dirname "$0")/../../tests/manifests.bash"

test_every_recorded_case_has_its_outcome() {
    local folder status outcome mention
    for folder in "$TESTDATA"/cases/manifests/*/; do
        status=0 outcome=accepted
        syncrules compile -o out - <"$folder/input.yaml" >/dev/null 2>said || status=$?
        [[ $status == [012] ]] || fail "status $status from $folder"
        [ "$status" = 0 ] || outcome=refused
        holds "$folder/expect.json" ".outcome == \"$outcome\""
        jq -r '.mentions // [] | .[]' "$folder/expect.json" >mentions
        while IFS= read -r mention; do
            says "$mention"
        done <mentions
        [ "$outcome" = accepted ] || continue

        jq -c '.events[]' "$folder/expect.json" >events
        expect 0 eval events --format json --rules "$folder/input.yaml"
        diff <(jq .action events) <(jq .action printed) || fail "wrong verdicts in $folder"
    done
}

compiles_quietly() {
    within "$1" 0 compile "${@:2}"
    warns_of_nothing
    prints '2 rules in 2 layers'
}

test_a_folder_gives_its_manifests_once_each() {
    write d/sub/a.YML "$(manifest ns/a sync-prefix-file.txt /a)"
    write d/sub/kustomization.yaml 'resources: [a.YML]'
    write d/b.json "$(manifest ns/b sync-prefix-file.txt /b)"
    write d/baseline/c.yaml '{{ x'
    write d/notes.txt '{{ x'
    write d/plan.json '{"version":1}'
    ln -s .. d/sub/loop
    ln -s b.json d/c.json
    ln -s nowhere 'd/.#b.yaml'
    compiles_quietly . d -o d
    cp d/snapshot.json first
    compiles_quietly . d/ -o d
    commit d
    compiles_quietly d git:HEAD: -o ../git
    cmp first git/snapshot.json
    compiles_quietly d snapshot.json -o ../again
    cmp d/snapshot.bin again/snapshot.bin
}

# no_rule_set MESSAGE ARGUMENT...
no_rule_set() {
    expect 2 compile -o never "${@:2}"
    warns "$1"
    [ ! -e never ]
}

test_the_output_of_a_failed_command_is_not_passed_over() {
    manifest ns/a sync-prefix-file.txt /a >a.json
    : >nothing.yaml
    printf '\xff\xfe' >from-powershell.yaml
    no_rule_set '[empty-input]' a.json nothing.yaml
    no_rule_set '[empty-input]' a.json from-powershell.yaml
    no_rule_set '[empty-input]' a.json - </dev/null
    expect 0 compile a.json nothing.yaml -o out --accept empty-input
    expect 1 diff nothing.yaml a.json
}

test_input_that_gives_no_rule_set_says_why() {
    mkdir empty
    manifest ns/a sync-prefix-file.txt /a | tee a.json >b.json
    sed s/true/false/ a.json >unlabelled.json
    expect 0 compile a.json -o out
    no_rule_set 'absent.yaml: error: cannot read' absent.yaml
    no_rule_set 'empty: error: this SOURCE holds no manifest' empty a.json
    no_rule_set 'holds no ConfigMap' "$TESTDATA/cases/tool-output/cm-list-empty.yaml"
    no_rule_set 'no ConfigMap has the label' unlabelled.json
    no_rule_set 'b.json:1:1: error: duplicate ConfigMap ns/a: it is also at a.json:1' a.json b.json
    no_rule_set 'duplicate ConfigMap' a.json unlabelled.json
    no_rule_set 'give the snapshot.json' out/snapshot.bin
    no_rule_set 'another kvs separator' out/snapshot.json --kvs-separator =
    no_rule_set 'not a snapshot.json' a.json --previous a.json
    no_rule_set 'is not NS/NAME' a.json --baseline name
    no_rule_set all a.json --reading all
    no_rule_set 'stdin can be read once' - -
    no_rule_set 'is not git:REV:PATH' git:main
    no_rule_set 'not a git repository' git:main:rules
}

# readable FOLDER REV:PATH ACTION: read from that folder, the rules do that with a PUT of /a.
readable() {
    within "$1" 0 eval --rules "git:$2" <<</a
    equal "$(head -n 1 printed | cut -f 1)" "$3"
}

test_every_readable_repository_state_works() {
    make_repository
    readable r HEAD:rules ignore
    readable r old:rules/a.json sync
    readable r/rules HEAD~1:./a.json sync
    readable r/rules main:rules/ ignore
    readable r/rules main:a.json ignore

    git clone -q --bare r bare
    readable bare other:rules sync
    git clone -q r clone
    readable clone other:rules sync
    git clone -q --depth 1 "file://$PWD/r" shallow
    readable shallow HEAD:rules ignore
    git -C r worktree add -q --detach ../linked old
    readable linked HEAD:rules sync
    git clone -q --filter=blob:none --sparse "file://$PWD/r" sparse
    git -C sparse sparse-checkout set --sparse-index rules
    with_extensions readable sparse HEAD:rules ignore

    mkdir clone/x
    ln -s ../rules clone/x/y
    commit clone
    readable clone HEAD:x/y/a.json ignore
    readable clone HEAD:x ignore

    git -C r config core.repositoryformatversion 1
    git -C r config extensions.objectformat sha1
    with_extensions readable r HEAD:rules ignore

    # What 'git worktree add --relative-paths' writes, since git 2.48.
    write linked/.git 'gitdir: ../r/.git/worktrees/linked'
    write r/.git/worktrees/linked/gitdir ../../../../linked/.git
    cat >>r/.git/config <<'EOF'
[extensions]
relativeWorktrees = true
refStorage = files
EOF
    with_extensions readable linked/rules HEAD:./a.json sync

    write .gitconfig '[broken'
    with_extensions readable r HEAD:rules ignore
}

# unreadable FOLDER REV:PATH MESSAGE
unreadable() {
    within "$1" 2 compile -o out "git:$2"
    warns "$3"
}

test_every_other_repository_state_is_named() {
    make_repository
    unreadable r nope:rules "no revision 'nope'"
    unreadable r main:nope "no file or folder 'nope'"
    unreadable r main:../x 'leads out of the repository'

    git init -q empty
    unreadable empty HEAD:rules 'the repository is empty'
    git init -q --object-format=sha256 sha
    git -C sha commit -qm 1 --allow-empty
    with_extensions unreadable sha HEAD:rules SHA-256

    git clone -q r table
    git -C table worktree add -q ../leaf
    git -C table config core.repositoryformatversion 1
    git -C table config extensions.refStorage reftable
    unreadable table HEAD:rules 'as reftable'
    unreadable leaf HEAD:rules 'as reftable'

    git clone -q --depth 1 "file://$PWD/r" shallow
    unreadable shallow HEAD~1:rules shallow
    git clone -q --filter=blob:none "file://$PWD/r" blobless
    with_extensions unreadable blobless old:rules \
        'old:rules/a.json: error: its content was not fetched'

    git -C r update-index --add --cacheinfo "160000,$(git -C r rev-parse 'old^{}'),sub"
    git -C r commit -qm 3
    unreadable r HEAD:sub/rules "'sub' is a submodule"

    ln -s /etc/a.yaml r/out
    ln -s loop r/loop
    git -C r add out loop
    git -C r commit -qm 4
    unreadable r HEAD:out 'a symbolic link leads out'
    unreadable r HEAD:loop 'in a circle'

    write r/l.yaml 'version https://git-lfs.github.com/spec/v1'
    git -C r add l.yaml
    git -C r commit -qm 5
    unreadable r HEAD:l.yaml 'LFS pointer'

    git -C r commit -qam 6
    unreadable r HEAD:rules 'HEAD:rules/a.json:2:1: error: invalid YAML'
}

test_a_chart_is_the_baseline_in_any_namespace() {
    cp -r "$TESTDATA/example/chart" .
    commit
    expect 0 compile chart:HEAD:chart -o out --namespace elsewhere
    prints 'in 1 layer'
    has out/snapshot.json '"namespace": "elsewhere"'
    has out/snapshot.json '"baseline": true'
}

run_tests "$@"
