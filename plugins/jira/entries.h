/* The plugin's callbacks. */
#pragma once

#include "jira.h"

void jira_check(void *self, CmTask *task);
void jira_poll(void *self, CmTask *task);
void jira_fetch(void *self, CmTask *task, const char *url, const char *linked_from);
