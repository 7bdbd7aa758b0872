/* Writes the matcher's guesses, each with its reasons. */
#pragma once

#include "model/triage.h"
#include "reply/links.h"

typedef struct {
    Writer *writer;
    Venue venue;
    gboolean mention;      /* the assignees */
    const Report *subject; /* whose words the reasons quote; may be NULL */
} Citer;

void cite_report_and_title(const Citer *citer, const Report *other);
/* Ends the sentence so far, and gives the first reasons as another. */
void cite_reasons(const Citer *citer, const GPtrArray *reasons, guint most);
/* A line for each suspect that is shown. */
void cite_suspects(const Citer *citer, const GPtrArray *suspects);
/* One line of the components that are shown, and one of the assignees. */
void cite_recommendations(const Citer *citer, const Triage *triage);
/* From 1 to 99. */
int shown_percent(double probability);
