/* Reports, their pieces and their projects in the database. The caller owns what is returned. */
#pragma once

#include "model/project.h"
#include "model/report.h"
#include "store/database.h"

typedef enum { AUDIENCE_PUBLIC, AUDIENCE_PRIVATE } Audience;

static inline Audience audience_of(const Report *report)
{
    return report->private ? AUDIENCE_PRIVATE : AUDIENCE_PUBLIC;
}

/* A report with the pieces that the audience may see, or NULL. */
Report *store_report(Store *store, const char *id, Audience audience);
/* As its own audience sees it: a public report has no private pieces. */
Report *store_report_for_its_readers(Store *store, const char *id);
/* A report without its pieces, or NULL. */
Report *store_head(Store *store, const char *id);
/* The id of the report with that id or address, or NULL. */
char *store_find_report(Store *store, const char *id_or_url);
/* The place of a report in the order of storing, or 0 if it is not stored. */
gint64 store_report_key(Store *store, const char *id);
gint64 store_last_report_key(Store *store);
void store_put_head(Store *store, const Report *report);
/* Stores a new report with its pieces, and returns its key. Any thread may make the `heads`. */
gint64 store_add_report(Store *store, const Report *report, const GPtrArray *heads);
GPtrArray *stored_heads_of(const Report *report);
/* Removes its text and what the bot planned for it, and leaves its counts. */
void store_remove_report(Store *store, const char *id);
/* Removes the failures and recurrences that it is counted in. */
void store_remove_counts(Store *store, const char *id);
/* Gives every row about a report its new id. The head must then be put again. */
void store_move_report(Store *store, const char *id, const char *to);

/* Notes that what is derived from a report is behind; and gives all such ids, forgetting them. */
void store_mark_stale(Store *store, const char *id);
GPtrArray *store_take_stale(Store *store);

gboolean store_has_more_pieces(Store *store, const char *report, int count);
Piece *store_piece(Store *store, const char *report, const char *id);
void store_put_piece(Store *store, const char *report, const Piece *piece);
void store_remove_piece(Store *store, const char *report, const char *id);

/* A NULL `piece` is the whole report. */
void store_note_deletion(Store *store, const char *report, const char *piece, gint64 time);
gint64 store_deletion_time(Store *store, const char *report, const char *piece);

/* Calls `visit` on each report and passed run that the audience may see, oldest first, until
 * it returns FALSE. */
typedef gboolean (*ReportVisitor)(Report *report, void *context);
void store_each_report(Store *store, Audience audience, ReportVisitor visit, void *context);

/* A ReportLookup whose context is a StoreView. */
typedef struct {
    Store *store;
    Audience audience;
} StoreView;
Report *store_lookup(const char *id, void *view);

/* Never NULL: an unknown project is empty. */
Project *store_project(Store *store, const char *name);
gboolean store_knows_project(Store *store, const char *name);
void store_put_project(Store *store, const Project *project);
GPtrArray *store_projects(Store *store);
void store_remove_project(Store *store, const char *name);
