/* One `jira` section, and the requests that its tasks make. */
#pragma once

#include "common/request.h"

typedef struct {
    Site site;
    char *api;      /* where `rest/` is: the site, or Atlassian's gateway to it */
    char *jql;      /* less any ORDER BY */
    gboolean cloud; /* the server has only the search that pages by token */
} Jira;

struct Flow {
    FlowCore core;
    Jira *jira;
    /* Of the request that is under way. */
    AnswerHandler done;
    void *context;
};

Flow *jira_flow_new(Jira *jira, CmTask *task);
/* Asks for what is at `path` under rest/api/2/. */
void jira_get(Flow *flow, const char *path, AnswerHandler done, void *context);
/* Streams an attachment, given its `content` address, through extraction. */
void jira_read_file(Flow *flow, const char *content, AnswerHandler done, void *context);
/* A step that fails the flow if the server does not take the source's token. */
void jira_confirm_login(Flow *flow, json_t *unused);
