/* What a person decided about a report or its failure. It is kept with the report, and outranks
 * the matcher until it is undone. */
#pragma once

#include <glib.h>
#include <jansson.h>

typedef enum {
    DECISION_SAME,      /* the report repeats `target`, and their failures are one */
    DECISION_DIFFERENT, /* it does not, and they are not */
    DECISION_MERGE,     /* their failures are one, whatever the reports are about */
    DECISION_SPLIT,     /* its occurrence is another failure than the rest */
    DECISION_TIE,       /* the issue `target` is about its failure */
    DECISION_MUTE,      /* nothing is to be filed or listed for its failure */
} DecisionType;

/* By DecisionType, and ended by NULL. */
extern const char *const decision_names[];

typedef struct {
    DecisionType type;
    char *fingerprint; /* which of the report's failures; NULL for the first */
    char *target;
    char *target_fingerprint;
    char *by;
    gint64 time;
    gboolean private; /* it names something private */
} Decision;

Decision *decision_copy(const Decision *decision);
void decision_free(Decision *decision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decision, decision_free)
/* What it is about. A report has one decision for each key. The caller frees it. */
char *decision_key(const Decision *decision);
json_t *decision_to_json(const Decision *decision);

/* A list that owns its decisions. */
GPtrArray *decisions_new(void);
/* Adds a copy, in place of any with its key. */
void decisions_put(GPtrArray *decisions, const Decision *decision);
gboolean decisions_remove(GPtrArray *decisions, const char *key);
gboolean decisions_reject(const GPtrArray *decisions, const char *target);
/* From and to a report's keys `decisions` and `rejected`. */
gboolean decisions_read(GPtrArray *decisions, const json_t *report, GError **error);
void decisions_write(const GPtrArray *decisions, json_t *report);
