/* Parts of patterns that have been given a name, for later patterns to use as {NAME}. */
#pragma once

#include "extract/rule_files.h"

typedef struct Definitions Definitions;

Definitions *definitions_new(void);
void definitions_free(Definitions *definitions);
/* Reads a line whose keyword is "define". */
gboolean definitions_add(Definitions *definitions, const RuleLine *line, GError **error);
/* The source with each {NAME} replaced, or NULL. */
char *definitions_expand(const Definitions *definitions, const RuleLine *line, const char *source,
                         GError **error);
/* A format's pattern, in which only named groups capture. Adds their names to the set `groups`. */
Pattern *definitions_compile(const Definitions *definitions, const RuleLine *line,
                             const char *source, GHashTable *groups, GError **error);
