/* Reads one comment, sentence by sentence, for what it says about duplicates. */
#pragma once

#include "match/remarks/statements.h"

typedef enum {
    CERTAINTY_ASKED,    /* a question, or "maybe" */
    CERTAINTY_PROBABLE, /* "probably": it counts if the report is closed on it */
    CERTAINTY_STATED,
} Certainty;

typedef struct {
    StatementKind kind;
    Certainty certainty;
    char *target;      /* NULL where it is understood, as in "Closing as a duplicate" */
    gboolean incoming; /* the target is called a duplicate of this report */
} Remark;

/* A quick test that no text with a remark fails. */
gboolean remarks_possible(const char *text);
/* The caller unrefs the list. */
GPtrArray *remarks_in_comment(const Report *report, const char *text);
/* Whether a comment is a short "yes", or "no", to whatever came before it. */
gboolean remark_is_answer(const char *text, StatementKind *kind);
