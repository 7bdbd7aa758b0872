/* What the bot lends to its sources and their tasks. It outlasts them all. */
#pragma once

#include "runtime/engine_thread.h"
#include "runtime/http_client.h"

typedef struct {
    uv_loop_t *loop;
    LoopQueue *loop_queue;
    HttpClient *http;
    Redactor *redactor;
    Engine *engine; /* only through `thread`, but for engine_extraction_tools */
    EngineThread *thread;
    guint open_tasks;
} Facilities;
