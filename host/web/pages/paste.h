/* The search page's answer to a pasted log. */
#pragma once

#include "web/pages/period.h"

/* Sets `paste`, `failures` and the matcher's answer. */
void paste_add_triage(json_t *json, const Visit *visit, Period period, GError **error);
