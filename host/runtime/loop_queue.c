#include "runtime/loop_queue.h"

#include <glib.h>

struct LoopQueue {
    uv_async_t *wakeup;
    GAsyncQueue *calls;
};

typedef struct {
    CmCallback callback;
    void *context;
} Call;

static void run_calls(uv_async_t *wakeup)
{
    LoopQueue *queue = wakeup->data;
    /* Calls that these post wait for the next turn, so that sockets are not starved. */
    for (int waiting = g_async_queue_length(queue->calls); waiting > 0; waiting--) {
        g_autofree Call *call = g_async_queue_pop(queue->calls);
        call->callback(call->context);
    }
}

LoopQueue *loop_queue_new(uv_loop_t *loop)
{
    LoopQueue *queue = g_new(LoopQueue, 1);
    *queue = (LoopQueue){g_new0(uv_async_t, 1), g_async_queue_new_full(g_free)};
    uv_async_init(loop, queue->wakeup, run_calls);
    queue->wakeup->data = queue;
    return queue;
}

void loop_queue_post(LoopQueue *queue, CmCallback callback, void *context)
{
    Call *call = g_new(Call, 1);
    *call = (Call){callback, context};
    g_async_queue_push(queue->calls, call);
    uv_async_send(queue->wakeup);
}

void loop_queue_free(LoopQueue *queue)
{
    while (g_async_queue_length(queue->calls) > 0)
        run_calls(queue->wakeup);
    handle_free(queue->wakeup);
    g_async_queue_unref(queue->calls);
    g_free(queue);
}

static void free_closed(uv_handle_t *handle)
{
    g_free(handle);
}

void handle_free(void *handle)
{
    uv_close(handle, free_closed);
}

uv_timer_t *timer_new(uv_loop_t *loop, void *data)
{
    uv_timer_t *timer = g_new0(uv_timer_t, 1);
    uv_timer_init(loop, timer);
    timer->data = data;
    return timer;
}
