/* What a chart gives away about who owns each of its lines. Lines that share a clue, such as a
 * heading or a namespace, probably share an owner. */
#pragma once

#include "base/intern.h"
#include "history/history.h"
#include "migration/migration.h"

enum clue_type {
    CLUE_HEADING,   /* the comment that it stands under, less decoration and remarks */
    CLUE_FAMILY,    /* of API groups: "tekton.dev" for triggers.tekton.dev */
    CLUE_NAMESPACE, /* unless the whole platform shares that */
    CLUE_STEM,      /* how an object's name starts: "harbor" for harbor-redis */
    CLUE_SWITCH,    /* the outermost that it stands under */
    CLUE_AUTHOR,    /* who committed it */
    CLUE_TYPE_COUNT
};

struct line_clues {
    size_t clues[CLUE_TYPE_COUNT]; /* each a number in that type's table, or NO_INDEX */
    index_vec words;               /* that might be a product's name, in the table of words */
    size_t section;                /* counts the runs of lines under one comment */
    size_t earlier_heading;        /* the last recurring one in its data key, or NO_INDEX */
    bool in_last_section;          /* of its data key, where people append whatever they add */
    bool is_generic;               /* it can only be the platform's: all Secrets, kube-system... */
    struct str whole_namespace_of; /* "/registry/secrets/", if it is about all of a namespace's */
    struct str ns;                 /* shared or not; may be empty */
};

struct clues {
    struct line_clues *lines; /* by entry */
    size_t line_count;
    struct intern tables[CLUE_TYPE_COUNT], words;
    bool *heading_recurs; /* in more than one data key */
};

/* History may be NULL. */
struct clues clues_gather(struct arena *arena, const struct migration *migration,
                          const struct history *history);

/* "kube-ovn-system" as "kubeovn": lower case, without separators and such endings. */
struct str name_as_word(struct arena *arena, struct str name);

/* "tekton" for tekton.dev. */
struct str first_label(struct str domain);

/* Does it call its lines the platform's, in one of the languages that we know that word in? */
bool heading_names_platform(struct str heading);
