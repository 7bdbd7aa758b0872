/* Reads plain text of any size, a block at a time, in bounded memory. */
#pragma once

#include "extract/extract.h"

typedef struct Scan Scan;

/* `known` and `facts` may be NULL. `name` is for messages, and outlasts the scan. */
Scan *scan_new(const Rules *rules, const KnownIssues *known, const char *name,
               const LogFacts *facts);
/* The first lines fed are a title's, so `log_line` counts from the line after them. */
void scan_skip_lines(Scan *scan, int count);
/* Blocks may end anywhere, and hold any bytes. */
void scan_feed(Scan *scan, const char *bytes, gsize length);
/* What is fed next is another file, such as the next one in an archive. */
void scan_end_file(Scan *scan);
/* Frees the scan. */
Findings *scan_finish(Scan *scan);
