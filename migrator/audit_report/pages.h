/* An audit as Markdown for a pull request, or as one offline HTML page. */
#pragma once

#include "audit_report/report.h"
#include "phrase/catalogue.h"

enum audit_page { AUDIT_MARKDOWN, AUDIT_HTML };

int audit_page_write(struct str *out, struct arena *arena, enum audit_page form,
                     const struct audit_report *report, struct audit_view view,
                     enum language language, struct diags *diags);
