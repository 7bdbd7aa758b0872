/* The matcher's answer for one report. */
#pragma once

#include "model/failure.h"

typedef enum { VERDICT_NONE, VERDICT_RELATED, VERDICT_DUPLICATE } Verdict;

enum { TRIAGE_MAX_MATCHES = 10, TRIAGE_MAX_SUGGESTIONS = 3 };

typedef struct {
    char *id;
    double probability;
    Verdict verdict;
    gboolean same_failure;
    double same_probability;
    double link_probability; /* the forecast, even where no link is known. It is not stored */
    GPtrArray *reasons;      /* from reason_new, the strongest first */
    char *through; /* for matcher_explain: the duplicate of `id` that holds the evidence */
} Match;

/* A component, an assignee, or the id of a suspect change. */
typedef struct {
    char *name;
    double probability;
    gboolean shown;
    GPtrArray *reasons;
    gboolean unmeasured; /* `probability` only orders the list, so people are not shown it */
} Suggestion;

/* Each list is best first. */
typedef struct {
    char *id;
    GPtrArray *signatures;
    GPtrArray *failures;
    GPtrArray *matches;
    GPtrArray *components;
    GPtrArray *assignees;
    GPtrArray *suspects;
    gboolean as_filed; /* for matcher_explain: it rests on no comment of the report's own */
} Triage;

Triage *triage_new(const char *id);
/* Shares a finished triage. It lasts until each holder has called triage_free. */
Triage *triage_ref(const Triage *triage);
void triage_free(Triage *triage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Triage, triage_free)

/* These append an entry, which the list owns. */
Match *triage_add_match(Triage *triage, const char *id, double probability);
Suggestion *suggestions_add(GPtrArray *suggestions, const char *name, double probability);

/* The public form, with reasons as plain sentences. */
json_t *triage_to_json(const Triage *triage);
/* The stored form, whose reasons keep their marks. The caller frees the string. */
char *triage_serialise(const Triage *triage);
Triage *triage_deserialise(const char *stored);
/* NULL for VERDICT_NONE. */
const char *verdict_name(Verdict verdict);
