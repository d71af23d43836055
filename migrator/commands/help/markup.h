/* The few things that a page of help is made of, in each of its formats. */
#pragma once

#include "base/buf.h"

struct help_item {
    struct str term, meaning;
};

typedef VEC(struct help_item) help_item_vec;

struct markup {
    void (*title)(struct buf *out, struct str summary);
    void (*section)(struct buf *out, struct str name);
    void (*heading)(struct buf *out, struct str name); /* inside a section */
    void (*paragraph)(struct buf *out, struct str text);
    void (*code)(struct buf *out, struct str lines);
    void (*definitions)(struct buf *out, const help_item_vec *list);
};

extern const struct markup text_markup, man_markup, markdown_markup;
