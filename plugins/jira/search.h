/* One page of a search, on Jira Server or Jira Cloud. */
#pragma once

#include "jira.h"

enum { PAGE_ISSUES = 100, KEYS_PER_SEARCH = 50 };

typedef struct {
    const char *jql;
    const char *fields;
    gint64 offset;     /* on Server */
    const char *token; /* on Cloud */
    gboolean lenient;  /* a key that does not exist is no error */
} SearchTerms;

/* Schedules a step that ends in `done`. An answer with no problem has a list of `issues`. */
void search_then(Flow *flow, const SearchTerms *terms, AnswerHandler done, void *context);
json_t *search_issues(const Answer *answer);
gboolean search_has_more(const Jira *jira, const Answer *answer, gint64 offset);
