/* The issues that the bot files, and its note on one whose failure is back. */
#pragma once

#include "model/triage.h"
#include "reply/links.h"

/* What is known of one failure. */
typedef struct {
    const Failure *failure;
    const Signature *signature;
    const GPtrArray *runs; /* those that show it, oldest first; at least one */
    const char *excerpt;   /* may be NULL */
    const Triage *triage;  /* for suspects, components and assignees; may be NULL */
} FailureAccount;

/* Plain text. The caller frees it. */
char *issue_title(Redactor *redactor, const FailureAccount *account);
void write_issue(Writer *writer, const Venue *venue, const FailureAccount *account);

/* One issue for the many failures that began together. `run` is one that shows the first. */
char *burst_title(Redactor *redactor, const Report *run);
void write_burst(Writer *writer, const GPtrArray *failures, const Report *run);

/* `triage` may be NULL. */
void write_regression_note(Writer *writer, const Venue *venue, const Failure *failure,
                           const Report *run, const Triage *triage);
