/* The files that hold rules and formats, as lines of a keyword and a value. */
#pragma once

#include "extract/pattern.h"

typedef struct {
    const char *path;
    guint number;
    gboolean own; /* from the user's files, and not the shipped ones */
    PatternCare care;
    const char *keyword;
    const char *value; /* may be empty */
} RuleLine;

typedef struct {
    gboolean (*read_line)(void *context, const RuleLine *line, GError **error);
    gboolean (*end_file)(void *context, GError **error);
    void *context;
    PatternCare shipped_care;
} RuleReader;

/* Reads a file, or a folder's *.rules and *.format files by name. Those of a shipped folder's
 * subfolders follow. */
gboolean rule_files_read(const char *path, gboolean own, const RuleReader *reader, GError **error);

/* Sets an error that names the file and line, and returns FALSE. */
G_GNUC_PRINTF(3, 4)
gboolean rule_line_fail(const RuleLine *line, GError **error, const char *format, ...);
/* A pattern whose work is counted if the line is the user's. NULL if it is wrong. */
Pattern *rule_line_pattern(const RuleLine *line, const char *source, GError **error);

/* What follows a text's first word. */
const char *rule_next_word(const char *text);
/* The word's place in a list that ends with NULL, or -1. */
int rule_word_place(const char *word, const char *const *words);
