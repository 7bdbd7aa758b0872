/* A matcher saved in a file, with its place in the journal. The file is only a cache. */
#pragma once

#include <sys/types.h>

#include "match/matcher.h"
#include "store/journal.h"

typedef struct {
    JournalPlace place;
    guint64 journal_mark;
} SnapshotLabel;

/* Replaces the file in one step. Given `writer`, it returns at once, and sets that to a positive
 * number if a process is still writing. That must be waited for. */
gboolean snapshot_save(const char *path, const SnapshotLabel *label, Matcher *matcher,
                       pid_t *writer, GError **error);
gboolean snapshot_writer_has_ended(pid_t writer);
gboolean snapshot_wait(const char *path, pid_t writer, GError **error);
/* An error says what is wrong with the file, as in "is damaged". */
Matcher *snapshot_load(const char *path, Weights *weights, SnapshotLabel *label, GError **error);
