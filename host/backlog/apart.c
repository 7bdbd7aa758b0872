#include "backlog/apart.h"

#include "match/remarks/statements.h"
#include "store/failures.h"

/* A later statement overrules an earlier one. */
static gboolean rejects(const Report *report, const char *target)
{
    gboolean rejected = decisions_reject(report->decisions, target);
    g_autoptr(GPtrArray) statements = statements_of_report(report);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        if (g_str_equal(statement->target, target))
            rejected = statement->kind == STATEMENT_DIFFERENT;
    }
    return rejected;
}

static gboolean was_split_off(const Report *report)
{
    for (guint i = 0; i < report->decisions->len; i++)
        if (((const Decision *)report->decisions->pdata[i])->type == DECISION_SPLIT)
            return TRUE;
    return FALSE;
}

static gboolean share_a_failure(Store *store, const Report *one, const Report *other)
{
    g_autoptr(GPtrArray) own = store_failures_of_report(store, AUDIENCE_PRIVATE, one->id);
    g_autoptr(GPtrArray) others = store_failures_of_report(store, AUDIENCE_PRIVATE, other->id);
    for (guint i = 0; i < own->len; i++)
        for (guint j = 0; j < others->len; j++)
            if (g_str_equal(((Failure *)own->pdata[i])->id, ((Failure *)others->pdata[j])->id))
                return TRUE;
    return FALSE;
}

gboolean issues_are_kept_apart(Store *store, const Report *one, const Report *other)
{
    return rejects(one, other->id) || rejects(other, one->id) ||
           ((was_split_off(one) || was_split_off(other)) && !share_a_failure(store, one, other));
}
