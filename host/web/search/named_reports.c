#include "web/search/named_reports.h"

#include "model/error.h"
#include "model/text.h"
#include "store/search.h"
#include "store/store.h"

enum { MOST_NAMED = 10 };

/* An address may go on to a comment, a tab or a console. */
static char *report_at_address(Store *store, const char *address)
{
    g_autofree char *rest = g_strdup(address);
    for (gsize length = strlen(rest); length > 0 && strstr(rest, "://"); length--) {
        if (!strchr("/#?&", rest[length]))
            continue;
        rest[length] = '\0';
        char *id = store_find_report(store, rest);
        if (id)
            return id;
    }
    return NULL;
}

GPtrArray *reports_named_by(Store *store, const char *line, const char *project)
{
    char *id =
        strstr(line, "://") ? report_at_address(store, line) : store_find_report(store, line);
    if (!id && g_regex_match_simple("^\\S*\\d$", line, 0, 0))
        return search_ids_ending(store, line + (*line == '#'), project, MOST_NAMED);
    GPtrArray *ids = names_new();
    if (id)
        g_ptr_array_add(ids, id);
    return ids;
}

static gboolean is_issue(Store *store, const char *id)
{
    g_autoptr(Report) report = store_head(store, id);
    return report && report->kind == REPORT_ISSUE;
}

char *only_report_named_by(Store *store, const char *name, const char *project, GError **error)
{
    if (store_report_key(store, name))
        return g_strdup(name);
    g_autofree char *line = text_one_line(name, G_MAXINT);
    g_autoptr(GPtrArray) found = reports_named_by(store, line, project);
    if (project && !found->len) {
        g_ptr_array_unref(found);
        found = reports_named_by(store, line, NULL);
    }
    if (found->len == 1 ||
        (found->len && is_issue(store, found->pdata[0]) && !is_issue(store, found->pdata[1])))
        return g_strdup(found->pdata[0]);
    if (found->len)
        fail(error, ERROR_INPUT, "%s could be %s or %s: give the whole id", line,
             (char *)found->pdata[0], (char *)found->pdata[1]);
    else
        fail(error, ERROR_INPUT, "%s is not a stored report", line);
    return NULL;
}
