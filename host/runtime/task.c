#include "runtime/task.h"

#include "model/timestamp.h"
#include "runtime/source.h"

struct CmTask {
    CmSource *source;
    char *link;
    gboolean requested;
    TaskDone done;
    void *context;
    GQueue owned;
    guint holds;
    gboolean ended;
    gboolean cancelled;
    Result result;
    GError *storage_error; /* the engine thread's, until the task is quiet */
};

typedef struct {
    void *pointer;
    CmCallback abandon;
    CmCallback release;
} Owned;

/* A callback that waits for a timer, a worker or the next turn of the loop. */
typedef struct {
    CmTask *task;
    CmCallback work;
    CmCallback callback;
    void *context;
    uv_timer_t *timer;
    uv_work_t request;
} Deferred;

typedef struct {
    CmTask *task;
    char *events;
    GHashTable *cursors;
    gboolean stored;
} Submission;

typedef struct {
    CmTask *task;
    char *line;
} Announcement;

CmTask *task_new(CmSource *source, const char *link, gboolean requested, TaskDone done,
                 void *context)
{
    CmTask *task = g_new(CmTask, 1);
    /* The first hold ends with the task. */
    *task = (CmTask){.source = source_ref(source),
                     .link = g_strdup(link),
                     .requested = requested,
                     .done = done,
                     .context = context,
                     .holds = 1};
    source->facilities->open_tasks++;
    return task;
}

CmSource *task_source(const CmTask *task)
{
    return task->source;
}

gboolean task_has_ended(const CmTask *task)
{
    return task->ended;
}

static void conclude(void *context)
{
    CmTask *task = context;
    while (task->owned.length) {
        g_autofree Owned *owned = g_queue_pop_tail(&task->owned);
        owned->release(owned->pointer);
    }
    const Result failure = {CM_RETRY, task->storage_error ? task->storage_error->message : NULL, 0};
    task->source->facilities->open_tasks--;
    task->done(task->cancelled       ? NULL
               : task->storage_error ? &failure
                                     : &task->result,
               task->context);
    source_unref(task->source);
    g_clear_error(&task->storage_error);
    g_free(task->result.text);
    g_free(task->link);
    g_free(task);
}

void task_hold(CmTask *task)
{
    task->holds++;
}

void task_let_go(CmTask *task)
{
    if (--task->holds == 0)
        loop_queue_post(task->source->facilities->loop_queue, conclude, task);
}

void task_finish(CmTask *task, CmOutcome outcome, const char *text, int64_t seconds)
{
    if (task->ended)
        return;
    task->ended = TRUE;
    char *kept = outcome == CM_DONE || !text ? g_strdup(text)
                                             : redact(task->source->facilities->redactor, text);
    task->result = (Result){outcome, kept, CLAMP(seconds, 0, SECONDS_PER_DAY)};
    for (const GList *item = task->owned.head; item; item = item->next) {
        const Owned *owned = item->data;
        if (owned->abandon)
            owned->abandon(owned->pointer);
    }
    task_let_go(task);
}

void task_cancel(CmTask *task)
{
    task->cancelled |= !task->ended;
    task_finish(task, CM_RETRY, NULL, 0);
}

void task_adopt(CmTask *task, void *pointer, CmCallback abandon, CmCallback release)
{
    Owned *owned = g_new(Owned, 1);
    *owned = (Owned){pointer, abandon, release};
    g_queue_push_tail(&task->owned, owned);
}

void task_own(CmTask *task, void *pointer, CmCallback release)
{
    task_adopt(task, pointer, NULL, release);
}

void task_release_owned(CmTask *task, void *pointer)
{
    for (GList *item = task->owned.tail; item; item = item->prev) {
        Owned *owned = item->data;
        if (owned->pointer != pointer)
            continue;
        g_queue_delete_link(&task->owned, item);
        owned->release(pointer);
        g_free(owned);
        return;
    }
}

static Deferred *deferred_new(CmTask *task, CmCallback callback, void *context)
{
    Deferred *deferred = g_new(Deferred, 1);
    *deferred = (Deferred){.task = task, .callback = callback, .context = context};
    return deferred;
}

static void run_deferred(void *context)
{
    g_autofree Deferred *deferred = context;
    if (!deferred->task->ended)
        deferred->callback(deferred->context);
    task_let_go(deferred->task);
}

void task_soon(CmTask *task, CmCallback callback, void *context)
{
    if (task->ended)
        return;
    task_hold(task);
    loop_queue_post(task->source->facilities->loop_queue, run_deferred,
                    deferred_new(task, callback, context));
}

static void run_work(uv_work_t *request)
{
    const Deferred *deferred = request->data;
    deferred->work(deferred->context);
}

static void after_work(uv_work_t *request, G_GNUC_UNUSED int status)
{
    run_deferred(request->data);
}

void task_work(CmTask *task, CmCallback work, CmCallback done, void *context)
{
    if (task->ended)
        return;
    Deferred *deferred = deferred_new(task, done, context);
    deferred->work = work;
    deferred->request.data = deferred;
    task_hold(task);
    uv_queue_work(task->source->facilities->loop, &deferred->request, run_work, after_work);
}

static void free_timer(void *context)
{
    g_autofree Deferred *deferred = context;
    handle_free(deferred->timer);
}

static void on_timer(uv_timer_t *timer)
{
    Deferred *deferred = timer->data;
    task_soon(deferred->task, deferred->callback, deferred->context);
    task_release_owned(deferred->task, deferred);
}

void task_after(CmTask *task, uint64_t milliseconds, CmCallback callback, void *context)
{
    if (task->ended)
        return;
    Deferred *deferred = deferred_new(task, callback, context);
    deferred->timer = timer_new(task->source->facilities->loop, deferred);
    uv_timer_start(deferred->timer, on_timer, milliseconds, 0);
    task_own(task, deferred, free_timer);
}

static void store_submission(Engine *engine, void *context)
{
    Submission *submission = context;
    CmTask *task = submission->task;
    const Origin origin = {task->source->policy->source, task->link, task->requested,
                           submission->cursors};
    submission->stored = !task->storage_error &&
                         engine_submit(engine, &origin, submission->events, &task->storage_error);
}

static void after_submission(void *context)
{
    g_autofree Submission *submission = context;
    CmTask *task = submission->task;
    GHashTableIter changed;
    g_hash_table_iter_init(&changed, submission->cursors);
    for (void *key, *value; submission->stored && g_hash_table_iter_next(&changed, &key, &value);)
        g_hash_table_insert(task->source->cursors, g_strdup(key), g_strdup(value));
    if (!submission->stored)
        task_finish(task, CM_RETRY, NULL, 0);
    g_hash_table_unref(submission->cursors);
    g_free(submission->events);
    task_let_go(task);
}

void task_submit(CmTask *task, const char *events)
{
    if (task->ended)
        return;
    Submission *submission = g_new(Submission, 1);
    *submission =
        (Submission){task, g_strdup(events ? events : ""),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), FALSE};
    task_hold(task);
    engine_thread_post(task->source->facilities->thread, JOB_IN_TURN, store_submission,
                       after_submission, submission);
}

static void say_if_stored(void *context)
{
    g_autofree Announcement *announcement = context;
    g_autofree char *line = announcement->line;
    const CmTask *task = announcement->task;
    if (!task->cancelled && !task->storage_error)
        g_message("%s: %s", source_name(task->source), line);
}

void task_announce(CmTask *task, const char *line)
{
    Announcement *announcement = g_new(Announcement, 1);
    *announcement = (Announcement){task, g_strdup(line)};
    task_own(task, announcement, say_if_stored);
}
