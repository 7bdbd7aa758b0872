/* Names other reports, without leaving a note on those of other projects. */
#pragma once

#include "model/report.h"
#include "reply/markup.h"

/* Where a text will stand. */
typedef struct {
    const char *project;
    const char *url; /* of a page there; NULL if it may be on any server */
    gboolean backlinks;
    ReportLookup lookup; /* as its readers may see reports */
    void *lookup_context;
} Venue;

/* "#12" for an id in the venue's project, else NULL. It points into `id`. */
const char *venue_local_number(const Venue *venue, const Writer *writer, const char *id);
void write_report_link(Writer *writer, const Venue *venue, const Report *other);
