/* The formats, shared stacks and named patterns that files describe, read a line at a time. */
#pragma once

#include "extract/described/description.h"
#include "extract/rule_files.h"

typedef struct Catalogue Catalogue;

Catalogue *catalogue_new(void);
void catalogue_free(Catalogue *catalogue);
/* Whether the line is one for `catalogue_read`, and no rule. */
gboolean catalogue_knows(const RuleLine *line);
gboolean catalogue_read(Catalogue *catalogue, const RuleLine *line, GError **error);
/* The source with each {NAME} replaced by its definition, or NULL. */
char *catalogue_expand(const Catalogue *catalogue, const RuleLine *line, const char *source,
                       GError **error);
/* Fails if the file's last block is not whole. */
gboolean catalogue_end_file(Catalogue *catalogue, GError **error);
/* Of Description, in the order read. */
const GPtrArray *catalogue_formats(const Catalogue *catalogue);
