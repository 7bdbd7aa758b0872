/* Runs that passed. They outnumber all else, so each is one packed row, and has no row in `reports`
 * or `facts`: the journal reads them from here. The caller unrefs what is returned. */
#pragma once

#include "store/store.h"

static inline gboolean report_is_passed_run(const Report *report)
{
    return report->kind == REPORT_BUILD && report->result == RESULT_PASSED;
}

/* Keeps what says where and when it ran, and no text. FALSE if its id is stored already. */
gboolean passed_runs_add(Store *store, const Report *run);
gboolean passed_runs_contain(Store *store, const char *id);
/* Withdraws it from the journal too. */
void passed_runs_remove(Store *store, const char *id);
/* By its number in the journal. NULL if its row is damaged. */
Report *passed_run_at(Store *store, gint64 seq);

/* These append to a list of reports. */
void passed_runs_of_pull_request(Store *store, const char *pull_request, int most, GPtrArray *runs);
void passed_runs_between(Store *store, gint64 from, gint64 to, int most, GPtrArray *runs);

/* A NULL project or source stands for any. Returns whether any run changed; the journal must then
 * be reordered, as it must after a rename. */
gboolean passed_runs_set_privacy(Store *store, const char *project, const char *source,
                                 gboolean private);
void passed_runs_rename_project(Store *store, const char *project, const char *to);
