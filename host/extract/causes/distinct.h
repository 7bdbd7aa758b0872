/* One cause, one failure, across a build's console, test reports and crash files. */
#pragma once

#include "model/report.h"

/* `signatures` are those of one build, text after text, and may repeat. Returns a copy for each
 * failure, the most important first, with the longest stack and the test that any text gives it.
 * What another failure explains is left out. */
GPtrArray *distinct_failures(const GPtrArray *signatures);
/* The same for a report and its pieces, less bots' comments. */
GPtrArray *report_failures(const Report *report);
