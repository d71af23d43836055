/* An audit as Markdown for a pull request, or as one offline HTML page. */
#pragma once

#include "commands/audit/report.h"
#include "phrase/catalogue.h"

enum audit_page { AUDIT_MARKDOWN, AUDIT_HTML };

/* The most keys of each group that the HTML page can list, and stay within its own limit. */
size_t audit_page_key_limit(const struct audit *audit);

int audit_page_write(struct str *out, struct arena *arena, enum audit_page form,
                     const struct audit_report *report, struct audit_view view,
                     enum language language, struct diags *diags);
