#include "common/flow.h"

#include <stdlib.h>

struct Scheduled {
    Step step;
    CmCallback callback;
    void *state;
    GDestroyNotify release;
};

static void scheduled_free(void *pointer)
{
    Scheduled *scheduled = pointer;
    if (scheduled->release)
        scheduled->release(scheduled->state);
    g_free(scheduled);
}

static void drop_steps(FlowCore *core)
{
    while (core->fresh.length || core->steps.length)
        g_queue_push_tail(&core->dropped,
                          g_queue_pop_head(core->fresh.length ? &core->fresh : &core->steps));
}

static void flow_free(void *flow)
{
    FlowCore *core = flow;
    g_clear_pointer(&core->current, scheduled_free);
    drop_steps(core);
    g_queue_clear_full(&core->dropped, scheduled_free);
    if (core->clear)
        core->clear(flow);
    json_decref(core->events);
    json_decref(core->cursors);
    free(core->submission);
    g_free(core->text);
    g_free(flow);
}

Flow *flow_new(size_t size, Site *site, CmTask *task)
{
    Flow *flow = g_malloc0(size);
    *flow_core(flow) =
        (FlowCore){.site = site, .task = task, .events = json_array(), .cursors = json_object()};
    site->host->own(task, flow, flow_free);
    return flow;
}

static void schedule(Flow *flow, Scheduled scheduled)
{
    g_queue_push_tail(&flow_core(flow)->fresh, g_memdup2(&scheduled, sizeof scheduled));
}

static void release_json(void *json)
{
    json_decref(json);
}

void flow_then(Flow *flow, Step step, json_t *data)
{
    schedule(flow, (Scheduled){.step = step, .state = json_incref(data), .release = release_json});
}

void flow_then_with(Flow *flow, CmCallback step, void *state, GDestroyNotify release)
{
    schedule(flow, (Scheduled){.callback = step, .state = state, .release = release});
}

void flow_then_release(Flow *flow, void *state, GDestroyNotify release)
{
    schedule(flow, (Scheduled){.state = state, .release = release});
}

void flow_suspend(Flow *flow)
{
    flow_core(flow)->suspended = TRUE;
}

void flow_resume(Flow *flow, CmCallback callback, void *context)
{
    flow_core(flow)->suspended = FALSE;
    if (callback)
        callback(context);
    if (!flow_core(flow)->suspended)
        flow_run(flow);
}

static void do_work(void *flow)
{
    const FlowCore *core = flow;
    core->work(core->work_context);
}

static void resume_after_work(void *flow)
{
    const FlowCore *core = flow;
    flow_resume(flow, core->after_work, core->work_context);
}

void flow_work(Flow *flow, CmCallback work, CmCallback done, void *context)
{
    FlowCore *core = flow_core(flow);
    core->work = work;
    core->after_work = done;
    core->work_context = context;
    flow_suspend(flow);
    core->site->host->work(core->task, do_work, resume_after_work, flow);
}

void flow_sleep(Flow *flow, guint64 milliseconds)
{
    const FlowCore *core = flow_core(flow);
    flow_suspend(flow);
    core->site->host->after(core->task, milliseconds, flow_run, flow);
}

void flow_set_result(Flow *flow, CmOutcome outcome, const char *text)
{
    FlowCore *core = flow_core(flow);
    char *copy = g_strdup(text);
    g_free(core->text);
    core->text = copy;
    core->outcome = outcome;
}

void flow_fail(Flow *flow, CmOutcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    flow_set_result(flow, outcome, text);
    drop_steps(flow_core(flow));
}

gboolean flow_has_failed(const Flow *flow)
{
    const FlowCore *core = (const FlowCore *)flow;
    return core->outcome != CM_DONE && core->outcome != CM_MORE;
}

void flow_emit(Flow *flow, const char *type, json_t *event)
{
    set_text(event, "event", type);
    json_array_append_new(flow_core(flow)->events, event);
}

void flow_emit_backfill(Flow *flow, const char *project)
{
    json_t *event = json_pack("{sb}", "done", TRUE);
    set_text(event, "project", project);
    flow_emit(flow, "backfill", event);
}

void flow_announce(Flow *flow, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    flow_core(flow)->site->host->announce(flow_core(flow)->task, line);
}

json_t *flow_cursor(Flow *flow, const char *key)
{
    const FlowCore *core = flow_core(flow);
    if (!json_object_get(core->cursors, key)) {
        const char *stored = core->site->host->cursor(core->site->source, key);
        json_auto_t *value = stored ? json_loads(stored, 0, NULL) : NULL;
        json_t *loaded = json_is_object(value) ? json_incref(value) : json_object();
        json_object_set_new(core->cursors, key,
                            json_pack("{so so}", "was", json_deep_copy(loaded), "is", loaded));
    }
    return json_object_get(json_object_get(core->cursors, key), "is");
}

static void emit_changed_cursors(Flow *flow)
{
    const char *key = NULL;
    json_t *cursor = NULL;
    json_object_foreach (flow_core(flow)->cursors, key, cursor) {
        const json_t *value = json_object_get(cursor, "is");
        if (json_equal(json_object_get(cursor, "was"), value))
            continue;
        json_object_set_new(cursor, "was", json_deep_copy(value));
        char *text = json_object_size(value) ? json_dumps(value, JSON_COMPACT) : NULL;
        flow_emit(flow, "cursor", json_pack("{ss ss?}", "key", key, "value", text));
        free(text);
    }
}

static void write_submission(void *flow)
{
    FlowCore *core = flow;
    core->submission = json_dumps(core->events, JSON_COMPACT);
    json_array_clear(core->events);
}

static void send_submission(void *flow)
{
    FlowCore *core = flow;
    core->site->host->submit(core->task, core->submission);
    g_clear_pointer(&core->submission, free);
}

static gboolean has_news(Flow *flow)
{
    emit_changed_cursors(flow);
    return json_array_size(flow_core(flow)->events) && !flow_core(flow)->submits_nothing;
}

static void submit(void *flow)
{
    if (has_news(flow))
        flow_work(flow, write_submission, send_submission, flow);
}

void flow_then_submit(Flow *flow)
{
    flow_then_with(flow, submit, flow, NULL);
}

static void finish(void *flow)
{
    const FlowCore *core = flow;
    if (core->submission)
        send_submission(flow);
    core->site->host->finish(core->task, core->outcome, core->text, core->seconds);
}

static gboolean take_next_step(Flow *flow)
{
    FlowCore *core = flow_core(flow);
    g_clear_pointer(&core->current, scheduled_free);
    if (!core->steps.length && !core->fresh.length && core->conclude)
        core->conclude(flow);
    while (core->fresh.length)
        g_queue_push_head(&core->steps, g_queue_pop_tail(&core->fresh));
    core->current = g_queue_pop_head(&core->steps);
    return core->current != NULL;
}

void flow_run(void *flow)
{
    FlowCore *core = flow;
    core->suspended = FALSE;
    while (take_next_step(flow)) {
        if (core->current->step)
            core->current->step(flow, core->current->state);
        else if (core->current->callback)
            core->current->callback(core->current->state);
        if (core->suspended)
            return;
    }
    if (has_news(flow))
        core->site->host->work(core->task, write_submission, finish, flow);
    else
        finish(flow);
}
