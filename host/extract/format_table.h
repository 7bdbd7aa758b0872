/* Every format, in C or described by a file, in the order in which they try a line. */
#pragma once

#include "extract/draft.h"
#include "extract/triggers.h"

/* The owners of triggers that are no format's. Any other is a format's place in the table. */
enum { CONTEXT_TRIGGER, MARK_TRIGGER, DETAIL_TRIGGER, JSON_REPORT_TRIGGER };

typedef struct FormatTable FormatTable;

/* Both lists outlast the table. */
FormatTable *format_table_new(const GPtrArray *descriptions, const GPtrArray *detail_triggers);
void format_table_free(FormatTable *table);
const Triggers *format_table_triggers(const FormatTable *table);
/* What the format at `place` reads at the current line, or NULL. */
Draft *format_table_read(const FormatTable *table, guint place, Lines *lines);
