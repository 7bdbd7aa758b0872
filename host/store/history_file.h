/* Reads a history: JSON Lines, plain or gzipped. "-" is standard input. */
#pragma once

#include "model/report.h"

typedef struct HistoryFile HistoryFile;

HistoryFile *history_file_open(const char *path, GError **error);
void history_file_close(HistoryFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HistoryFile, history_file_close)

/* The next line that is not blank, for any thread to parse, or NULL at the end or with `error`. */
GString *history_file_next_line(HistoryFile *file, guint *number, GError **error);
/* An error names the file and the line. */
Report *history_file_parse(const HistoryFile *file, const GString *line, guint number,
                           GError **error);
/* Puts the file and the line before another error. */
void history_file_name_line(const HistoryFile *file, guint number, GError **error);
/* Both steps in one. */
Report *history_file_next(HistoryFile *file, GError **error);
/* From 0 to 1, or 0 for a pipe. */
double history_file_progress(const HistoryFile *file);
