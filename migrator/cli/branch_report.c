#include "cli/branch_report.h"

#include "base/escape.h"
#include "cli/terminal.h"

void print_branch(FILE *stream, struct arena *arena, const struct branch *branch, const char *body)
{
    print_line(stream, COLOUR_BOLD, "Branch %s in %s: %s", branch->name, branch->repo_name,
               branch_outcome_text(arena, branch).ptr);
    if (branch->outcome == BRANCH_NEEDLESS)
        return;
    struct str folder = str_of(branch->repo_name);
    folder = str_from(folder, str_starts(folder, STR("file://")) ? strlen("file://") : 0);
    const char *repo = escaped(arena, escape_shell, folder);
    print_line(stream, COLOUR_NONE, "  git -C %s push origin %s", repo, branch->name);
    print_line(stream, COLOUR_NONE, "  (cd %s && gh pr create --base %s --head %s --fill%s%s)",
               repo, escaped(arena, escape_shell, str_of(branch->start)), branch->name,
               body ? " --body-file " : "", body ? escaped(arena, escape_shell, str_of(body)) : "");
}
