#!/usr/bin/env bash
# compiler/rules/codes.txt has every code that the source reports, and no other.
source "$(dirname "$0")/lib.bash"
TABLE=$TESTDATA/../compiler/rules/codes.txt

# The program's source on one line, so that a call may be wrapped anywhere.
source_text() {
    find "$TESTDATA/../compiler" "$TESTDATA/../migrator" -name tests -prune -o \
        -name '*.[ch]' -exec cat {} + | tr -s '\n ' ' '
}

# passed_to FUNCTIONS: the codes that are written out in calls of these functions. A code is the
# first string of its call, and may be one of two: glob ? "invalid-glob" : "invalid-regexp".
passed_to() {
    local code='"[a-z][a-z0-9-]*"'
    source_text | grep -oE "\\b($1)\\([^\";]*$code( : $code)?" | grep -oE "$code" | tr -d '"' |
        sort -u
}

# listed [LEVEL]
listed() { awk -v level="${1:-}" '/^[a-z]/ && (!level || $2 == level) {print $1}' "$TABLE" | sort; }

test_each_code_of_the_source_is_listed() {
    passed_to 'diag_(error|warning|note|risk|add)|refuse' >reported
    has reported unknown-risk
    equal "$(listed | comm -13 - reported)" ""
}

test_each_listed_code_is_in_the_source() {
    source_text | grep -oE '"[a-z][a-z0-9-]*"' | tr -d '"' | sort -u >literals
    equal "$(listed | comm -23 - literals)" ""
}

test_each_risk_can_be_accepted() {
    passed_to 'diag_risk|diags_raise' >risks
    has risks old-dump
    equal "$(listed risk | comm -13 - risks)" ""
}

test_each_row_is_whole() {
    equal "$(listed | uniq -d)" ""
    equal "$(awk '!/^(#|$|[a-z0-9-]+ (error|risk|warning|note) [^ ]+ [^ ]+)/' "$TABLE")" ""
}

run_tests "$@"
