/* One `mailing-list` section, and the plugin's callbacks. */
#pragma once

#include "common/request.h"

typedef enum { ARCHIVE_FILES, ARCHIVE_HYPERKITTY, ARCHIVE_PIPERMAIL } ArchiveKind;

typedef struct {
    Site site;
    ArchiveKind kind;
    const char *path;    /* of ARCHIVE_FILES */
    gboolean index_seen; /* in the present pass over a pipermail archive */
    GQueue periods;      /* what is left of the present pass over an archive */
} List;

struct Flow {
    FlowCore core;
};

void files_check(List *list, CmTask *task);
void files_poll(List *list, CmTask *task);
void archive_check(List *list, CmTask *task);
void archive_poll(List *list, CmTask *task);
void list_fetch(void *self, CmTask *task, const char *url, const char *linked_from);
