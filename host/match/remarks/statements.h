/* What triagers say in comments about which reports are the same. */
#pragma once

#include "model/report.h"

typedef enum { STATEMENT_DUPLICATE, STATEMENT_DIFFERENT } StatementKind;

typedef struct {
    StatementKind kind;
    char *target;     /* a report id */
    gint64 time;      /* of the comment or closing that completed it */
    gboolean private; /* it rests on a private comment */
} Statement;

/* A report's statements, oldest first. Each rests only on what was known at its time, and a later
 * one about the same target overrules an earlier. The caller unrefs the list. */
GPtrArray *statements_of_report(const Report *report);

/* The ids that people finally took the report for a duplicate of. The caller unrefs the list. */
GPtrArray *duplicates_by_people(const Report *report);

/* The ids of the reports that `text` names (#12, owner/repo#12, addresses, JDK-8372566, bug 12),
 * as read on `report`. The caller unrefs the list. */
GPtrArray *references_in_text(const Report *report, const char *text);

/* Whether an account's name shows that it is a bot. */
gboolean is_bot_name(const char *name);
