/* People's decisions across all reports, for them to review. */
#pragma once

#include "store/database.h"

/* In SQL: whether a report has decisions. An index holds those that do. */
#define HAS_DECISIONS "instr(head, char(34) || 'decisions' || char(34, 58))"
/* In SQL: a table of a report's decisions. */
#define ITS_DECISIONS "json_each(iif(json_valid(head), head, '{}'), '$.decisions')"

/* A NULL field lets everything through. */
typedef struct {
    const char *report;  /* that a decision is kept with, or names */
    const char *failure; /* that one of those reports shows */
} DecisionFilter;

/* Rows of {"subject", "place", "count"}, the newest first. The subject is a report, and `place` the
 * index among its decisions; or with no `place`, it is a failure that someone asked to have filed.
 * `count` is how many fit the filter. The caller owns the list. */
json_t *decision_log(Store *store, DecisionFilter filter, int offset, int most);
