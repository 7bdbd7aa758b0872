/* The formats and shared stacks that files describe, read a line at a time. */
#pragma once

#include "extract/described/definitions.h"
#include "extract/described/description.h"

typedef struct Catalogue Catalogue;

Catalogue *catalogue_new(const Definitions *definitions);
void catalogue_free(Catalogue *catalogue);
/* Whether the line is one for `catalogue_read`, and no rule. */
gboolean catalogue_knows(const RuleLine *line);
gboolean catalogue_read(Catalogue *catalogue, const RuleLine *line, GError **error);
/* Fails if the file's last block is not whole. */
gboolean catalogue_end_file(Catalogue *catalogue, GError **error);
/* Of Description, in the order read. */
const GPtrArray *catalogue_formats(const Catalogue *catalogue);
