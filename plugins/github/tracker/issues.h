/* Turns issues into `report` events. */
#pragma once

#include "github/base/section.h"

/* Where an issue holds the keys that closings.h has found for its event. */
#define CLOSING_KEY "crashmatch closing"

gboolean is_pull_request(const json_t *issue);
/* An event with what an issue and a pull request share. */
json_t *report_event(const Flow *flow, const char *project, const json_t *item);
json_t *issue_event(const Flow *flow, const char *project, const json_t *issue);

/* Submits an issue of the flow's repository, and passes over a pull request. */
void issue_take(Flow *flow, json_t *issue);
void issue_delete(Flow *flow, gint64 number);
