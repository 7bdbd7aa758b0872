/* What a fact's payload holds, and its bytes. */
#pragma once

#include "match/facts/hashed_signature.h"

#define SLOT_OUTCOME "outcome"
#define SLOT_CLOSED "closed"
#define SLOT_PIECE_PREFIX "piece:"
#define SLOT_STATEMENT_PREFIX "statement:"
#define SLOT_DECISION_PREFIX "decision:"

/* Each section is a list of words, failures or strings, and most payloads use a few. */
typedef enum {
    SECTION_TERMS,    /* entries */
    SECTION_FAILURES, /* Failure */
    SECTION_SKETCH,   /* of the title */
    SECTION_PROJECT,
    SECTION_AUTHOR,
    SECTION_REFERENCES,
    SECTION_CLAIMS,
    SECTION_REJECTED,
    SECTION_MENTIONS,
    SECTION_FILES,
    SECTION_COMPONENTS,
    SECTION_ASSIGNEES,
    SECTION_TARGET,  /* of a duplicate, a statement or a decision; or a closing's fix */
    SECTION_JSON,    /* a project */
    SECTION_DETAILS, /* texts by position, of a run, a closing or a decision */
    SECTION_PLACES,
    SECTION_FORM_WORDS, /* the answer to a form's question about the component */
    SECTION_FOOTPRINT,
    SECTION_ANCESTRY, /* a change's commit, and its parent */
    SECTIONS,
} Section;

typedef struct {
    guint8 kind; /* the report's ReportKind */
    guint8 bot;
    /* A change's number of files, a build's RunResult, a closing's Resolution, a StatementKind or a
     * DecisionType. */
    guint16 detail;
} PayloadHead;

/* Writing: the head, then sections in any order, each at most once. */
GByteArray *payload_new(PayloadHead head);
void payload_add(GByteArray *payload, Section section, const void *bytes, gsize length);
void payload_add_name(GByteArray *payload, Section section, const char *name);
void payload_add_names(GByteArray *payload, Section section, const GPtrArray *names);
/* As SECTION_DETAILS. A text may be NULL. */
void payload_add_texts(GByteArray *payload, const char *const *texts, gsize count);

/* Reading. The sections point into an aligned copy. */
typedef struct {
    PayloadHead head;
    const void *sections[SECTIONS];
    guint32 lengths[SECTIONS];
    guint32 *copy;
} Payload;

/* NULL `bytes`, or a damaged section, reads as empty. */
void payload_read(Payload *payload, GBytes *bytes);
void payload_clear(Payload *payload);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Payload, payload_clear)

/* The string after `previous`, or the first if that is NULL. NULL at the end. */
const char *payload_name(const Payload *payload, Section section, const char *previous);

/* Each text of SECTION_DETAILS, or "". */
void payload_texts(const Payload *payload, const char **texts, gsize count);

static inline guint failures_learned(ReportKind kind)
{
    enum { OF_A_TEXT = 8, OF_A_BUILD = 32 };
    return kind == REPORT_BUILD ? OF_A_BUILD : OF_A_TEXT;
}

static inline guint payload_term_count(const Payload *payload)
{
    return MIN(payload->lengths[SECTION_TERMS] / sizeof(guint32), MAX_TERMS);
}

static inline guint payload_failure_count(const Payload *payload)
{
    return payload->lengths[SECTION_FAILURES] / sizeof(HashedSignature);
}

/* The distinct signatures that a triage rests on: with `as_filed`, those that the report had when
 * it was filed. A build's are its distinct causes. The caller unrefs the list. */
GPtrArray *signatures_in_evidence(const Report *report, gboolean as_filed);
/* The payload of SLOT_FILED, or without `as_filed` one that holds all of the report's evidence. */
GBytes *payload_of_filing(const Report *report, gboolean as_filed);
