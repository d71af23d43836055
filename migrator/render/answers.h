/* Asking Helm what each action of a template gives.
 *
 * We add a named template to a copy of the file. It has the file's actions and blocks without its
 * text, and prints each result after a number:
 *
 *     {{ if .Values.a }}                  <0>{{ if $.Values.a }}1{{ end }}{{ if .Values.a }}
 *     /x/{{ .Values.b | lower }}/    ->   <1>{{ .Values.b | lower }}
 *     {{ end }}                           {{ end }}
 *
 * So one run gives the plain rendering and, as one more YAML document, the answers. */
#pragma once

#include "base/intern.h"
#include "template/template.h"

struct answers {
    struct intern keys; /* those of pieces and of tests */
    /* For each key, in the order of running. A test gives "1" or "". A range gives "1" for each
     * item, and then "". */
    VEC(str_vec) texts;
    struct str values; /* .Values, as JSON */
    struct str source; /* the file, as Helm names it; empty if a wrapper drops that */
};

/* The file to give Helm. It numbers the questions in out->keys. */
struct str answers_ask(struct answers *out, struct arena *arena, struct str text,
                       const struct template_tree *tree);

/* Fills in the rest from what Helm printed. Gives how often Helm rendered the file. */
size_t answers_read(struct answers *answers, struct arena *arena, struct str output);

struct rendered_document {
    struct str source; /* as in struct answers */
    struct str text;
};
typedef VEC(struct rendered_document) rendered_document_vec;

/* Those of Helm's output, less the answers. */
rendered_document_vec rendered_documents(struct arena *arena, struct str output);
