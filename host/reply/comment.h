/* The text of the bot's comment. */
#pragma once

#include "reply/advice.h"
#include "reply/policy.h"
#include "reply/recurrences.h"
#include "reply/redact.h"

typedef struct {
    const Report *report; /* that the advice is about */
    const Advice *advice;
    const Recurrences *recurrences; /* may be NULL */
    const char *project;            /* where the comment will stand */
    const char *new_issue_url;      /* for a build's new failures; may be NULL */
    const Policy *policy;
    Redactor *redactor;
    ReportLookup lookup;
    void *lookup_context;
} CommentParts;

/* Starts with the marker. The caller frees it. */
char *comment_write(const CommentParts *draft);
