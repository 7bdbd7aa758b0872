/* Apple's .ips crash files, which are JSON. */
#pragma once

#include "extract/lines.h"

#define APPLE_IPS_TRIGGER "\"EXC_"

/* If the current line names such a file's exception, the report in the text form that Apple's
 * tools show. Otherwise NULL. The caller frees it. */
char *apple_ips_as_text(Lines *lines);
