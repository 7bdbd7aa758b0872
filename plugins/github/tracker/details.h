/* A repository's labels and CODEOWNERS. */
#pragma once

#include "github/base/section.h"

/* Reads them, at most once an hour. */
void details_refresh(Flow *flow, json_t *data);
