#include "cli/product_option.h"

#include "base/suggest.h"

int option_product(size_t *index, const struct invocation *run, const char *option,
                   const struct migration *migration)
{
    const char *name = option_value(run, option);
    struct suggestion suggestion = {str_of(name)};
    *index = NO_INDEX;
    for (size_t i = 0; name && i < migration->products.count; i++) {
        if (str_is(migration->products.items[i].name, name))
            *index = i;
        suggestion_offer(&suggestion, migration->products.items[i].name);
    }
    if (!name || *index != NO_INDEX)
        return 0;
    diag_error(run->diags, NO_LOCATION, "unknown-product", "no product is named '%s'", name);
    if (suggestion.best.len)
        return diag_fix(run->diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
    return diag_fix(run->diags, "'syncrules inventory' lists the products");
}
