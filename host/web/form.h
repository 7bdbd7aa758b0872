/* The fields of a posted, URL-encoded form. The caller frees what is returned. */
#pragma once

#include <glib.h>

/* NULL for a field that is absent, empty or wrongly encoded. */
GBytes *form_bytes(const GString *form, const char *name);
/* The same, as valid UTF-8. */
char *form_text(const GString *form, const char *name);
