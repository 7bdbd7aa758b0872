/* Triage on request, which stores and posts nothing. The indexes must have caught up. */
#pragma once

#include "engine/engine.h"

typedef struct {
    Report *report;
    Triage *triage;
    char *comment; /* NULL when there is nothing worth saying */
} Answer;

void answer_free(Answer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)

/* A report of text that is not stored. A NULL project is filled in by ask_about. */
Report *report_of_text(const char *title, const char *body, const char *project);
/* The same for a saved file, whose first line that is not blank is the title. */
Report *report_of_bytes(const void *bytes, gsize length, const char *project, GError **error);
/* Extracts and triages a report that is not stored. Private evidence is used if it is `private`. */
Answer *ask_about(Engine *engine, Report *report);
/* The same for a report that has its signatures. */
Answer *ask_about_extracted(Engine *engine, Report *report);
/* Triages a stored report on all of its text, against the reports filed before it. */
Triage *ask_for_matches(Engine *engine, Report *report);
/* Triages stored reports, each on what came before it. Returns their answers, oldest first. It
 * learns the whole journal again, so it is too slow for a server. */
GPtrArray *ask_about_stored(Engine *engine, const GPtrArray *ids);
/* Takes a report back to its filing: no comments, components, assignees or duplicate link. */
void ask_forget_outcome(Report *report);
/* The configuration's first project, or else the one with the most reports, or NULL. */
char *ask_default_project(Engine *engine);
