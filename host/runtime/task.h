/* A task, and what it owns and waits for. */
#pragma once

#include "engine/dispatch.h"

/* `result` is NULL if the task was cancelled. */
typedef void (*TaskDone)(const Result *result, void *context);

/* `link` and `requested` are those of the Origin of what it submits. */
CmTask *task_new(CmSource *source, const char *link, gboolean requested, TaskDone done,
                 void *context);
void task_cancel(CmTask *task);
CmSource *task_source(const CmTask *task);
gboolean task_has_ended(const CmTask *task);

/* The task calls `abandon` (which may be NULL) as it ends, and `release` once it is quiet. */
void task_adopt(CmTask *task, void *pointer, CmCallback abandon, CmCallback release);
/* Releases something now. */
void task_release_owned(CmTask *task, void *pointer);
/* Between these two, the task is not quiet: another thread or a queued call may use what it owns.
 */
void task_hold(CmTask *task);
void task_let_go(CmTask *task);
/* Calls back on the loop's next turn, unless the task has ended. */
void task_soon(CmTask *task, CmCallback callback, void *context);

/* The services of the same names in plugin.h. */
void task_own(CmTask *task, void *pointer, CmCallback release);
void task_finish(CmTask *task, CmOutcome outcome, const char *text, int64_t seconds);
void task_after(CmTask *task, uint64_t milliseconds, CmCallback callback, void *context);
void task_work(CmTask *task, CmCallback work, CmCallback done, void *context);
void task_submit(CmTask *task, const char *events);
void task_announce(CmTask *task, const char *line);
