/* Advice is the part of a triage that is worth telling a report's readers. */
#pragma once

#include "model/report.h"
#include "model/triage.h"

enum { ADVICE_MAX_LINKS = 3, ADVICE_MAX_FAILURES = 5 };

typedef struct {
    GPtrArray *triages; /* one; or for a build, one for each distinct failure */
    char *wanted_file;
    gboolean help; /* someone asked what the commands are */
} Advice;

Advice *advice_new(void);
void advice_free(Advice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)

/* Drops what the matcher is unsure of, what the report already has, and links past the limit. */
void advice_trim(Advice *advice, const Report *report, ReportLookup lookup, void *context);
/* Trimmed advice of one triage, which it takes. */
Advice *advice_of_triage(Triage *triage, const Report *report, ReportLookup lookup, void *context);
/* What kind of crash it is and what to try, if a rule says and no report has it; else NULL. */
const char *advice_hint(const Advice *advice);
/* A build's failure is worth a line even when it is new. */
gboolean advice_is_empty(const Advice *advice, const Report *report);
/* What is advised, without probabilities and wording. The caller frees these strings. */
char *advice_digest(const Advice *advice);
char *advice_serialise(const Advice *advice);
/* NULL gives empty advice. */
Advice *advice_deserialise(const char *stored);
