/* pytest's account of a failed test. Its long style gives a frame's source above its place, and
 * its short style below. */
#include "extract/format.h"

#include <string.h>

#include "extract/names.h"

enum { LONGEST_ACCOUNT = 1500 };

PATTERN(header, "(?:^|[\\]\\dZ|>] )\\K_++ (?:ERROR (?:collecting|at \\w+ of) )?([A-Za-z].*?) _+$");

typedef struct {
    Draft *draft;
    GPtrArray *places; /* the outermost first */
    char *function;    /* whose source is being shown */
    gboolean short_style;
} Account;

static void read_error(Account *account, const char *text, int offset)
{
    PATTERN(raised, "^((?:\\w+\\.)*+[A-Z]\\w*)(?:: (.*))?$");
    Signature *signature = account->draft->signature;
    Groups groups;
    if (signature->kind)
        return;
    gboolean named = pattern_find(&raised, text, &groups);
    signature->kind =
        named ? group_text(&groups, 1)
              : g_strdup(g_str_has_prefix(text, "assert ") ? "AssertionError" : "failure");
    signature->message = named ? group_text(&groups, 2) : g_strdup(text);
    account->draft->log_offset = offset;
}

static void add_place(Account *account, const Groups *groups)
{
    Place *place = g_new0(Place, 1);
    account->short_style = group_is_set(groups, 3);
    g_autofree char *function = g_steal_pointer(&account->function);
    place->file = name_file(groups, 1);
    place->line = group_number(groups, 2);
    place->frame = account->short_style ? group_text(groups, 3) : g_steal_pointer(&function);
    if (!place->frame || g_str_equal(place->frame, "<module>")) {
        g_free(place->frame);
        place->frame = g_strdup(place->file);
    }
    g_ptr_array_add(account->places, place);
}

/* Stops at the end of the first exception, which caused any others. */
static void read_account(Account *account, Lines *lines, const Groups *title)
{
    PATTERN(ending, "^(?:={3,} |-{3,} Captured |Traceback \\(most|\\[…\\]$)");
    PATTERN(definition, "^(?:> )?(?:async )?def (\\w+)\\(");
    PATTERN(place, "^(\\S+\\.py):(\\d+):(?: in (\\S+)| [\\w.]+)?$");
    for (int offset = 1; offset < LONGEST_ACCOUNT; offset++) {
        const char *line = lines_unprefixed(lines, offset, title);
        gboolean has_error = account->draft->signature->kind != NULL;
        Groups groups;
        if (!line || pattern_find(&ending, line, NULL) || pattern_find(&header, line, NULL))
            return;
        if (line[0] == 'E' && (line[1] == ' ' || !line[1])) {
            if (line[1])
                read_error(account, line + 2, offset);
        } else if (has_error && account->short_style) {
            return;
        } else if (pattern_find(&place, line, &groups)) {
            add_place(account, &groups);
            if (has_error) {
                lines_claim(lines, offset);
                return;
            }
        } else if (!account->function && pattern_find(&definition, line, &groups)) {
            account->function = group_text(&groups, 1);
            account->short_style = FALSE;
        } else {
            continue;
        }
        lines_claim(lines, offset);
    }
}

static Draft *read_pytest(Lines *lines)
{
    Groups title;
    if (!pattern_find(&header, lines_get(lines, 0), &title))
        return NULL;
    g_autoptr(Draft) draft = draft_new("test", NULL, RANK_TEST);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    Account account = {draft, places, NULL, FALSE};
    read_account(&account, lines, &title);
    g_free(account.function);
    for (guint i = places->len; i-- > 0;)
        draft_add_place(draft, places->pdata[i]);
    draft->signature->test = group_text(&title, 1);
    return draft->signature->kind ? g_steal_pointer(&draft) : NULL;
}

const Format pytest_format = {
    (const char *const[]){"_ test", "_ Test", "_ ERROR ", "Tests.test", "Test.test", NULL},
    read_pytest};
