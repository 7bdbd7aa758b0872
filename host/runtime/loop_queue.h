/* The one way into the loop from other threads. */
#pragma once

#include <crashmatch/plugin.h>
#include <uv.h>

typedef struct LoopQueue LoopQueue;

LoopQueue *loop_queue_new(uv_loop_t *loop);
/* From any thread: the loop calls back soon, in the order of posting. */
void loop_queue_post(LoopQueue *queue, CmCallback callback, void *context);
/* When nothing can post any more. */
void loop_queue_free(LoopQueue *queue);

/* Closes a handle that was allocated with g_new, and then frees it. */
void handle_free(void *handle);
uv_timer_t *timer_new(uv_loop_t *loop, void *data);
