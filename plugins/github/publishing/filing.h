/* The actions that open and close issues. Each is a step; `number` is the issue's. */
#pragma once

#include "github/base/section.h"

void filing_find(Flow *flow, json_t *data);
void filing_create(Flow *flow, json_t *data);
void filing_reopen(Flow *flow, json_t *number);
void filing_close_as_duplicate(Flow *flow, json_t *number);
