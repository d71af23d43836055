/* The past of the chart file: which commits changed which rules, and when the chart was released.
 *
 * Each version of the file is compared with its parents'. Blame is never used: in a blobless clone
 * it gives a wrong answer without a word, and it knows nothing of removed lines. */
#pragma once

#include "chart/chart.h"
#include "git/git.h"

struct history_commit {
    struct str id, author;
    int64_t time;   /* the author's */
    rule_vec rules; /* added or removed */
    int64_t commit_time;
    size_t sequence; /* children come before their parents */
};

typedef VEC(struct history_commit) history_commit_vec;

/* The time of the last commit that changed a file, or at most that of the revision. */
int64_t history_last_change(const struct revision *revision, const char *path);

struct history {
    history_commit_vec changes, releases; /* newest first */
    bool releases_are_tags;
    bool cut;      /* some commit, tree or version was never fetched */
    int64_t since; /* the time of the oldest commit that was read */
};

/* What cannot be read makes the history cut, and a
 * version that does not parse counts for the rules that can be made out in it. */
void history_read(struct history *out, struct arena *arena, const struct revision *revision,
                  const struct chart *chart);
