/* The actions that open and close issues. Each is a step; `number` is the issue's. */
#pragma once

#include "job.h"

void filing_find(Job *job, json_t *data);
void filing_create(Job *job, json_t *data);
void filing_reopen(Job *job, json_t *number);
void filing_close_as_duplicate(Job *job, json_t *number);
