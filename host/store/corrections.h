/* Asks for new triages of the reports whose stored triage something has overtaken. */
#pragma once

#include "store/store.h"

/* A person corrected the report. Unless `even_advised`, one that has advice is left alone. */
void store_pend_corrected(Store *store, const char *report, gboolean even_advised);
/* The report is deleted. */
void store_pend_reports_naming(Store *store, const char *report);
/* The failure stands otherwise than when its builds since `since` were triaged. */
void store_pend_builds_of_failure(Store *store, Audience audience, const char *failure,
                                  gint64 since);
