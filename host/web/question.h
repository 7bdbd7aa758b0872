/* A page's question to the matcher, which lives on the engine's thread. */
#pragma once

#include "engine/ask.h"
#include "runtime/engine_thread.h"

typedef struct Question Question;

typedef enum {
    WAIT_BRIEFLY, /* the page is of use without the answer */
    WAIT_UNLESS_REBUILDING,
    WAIT_FOR_EVER,
} Patience;

/* Takes an extracted report, which the engine triages while the caller does other work. */
Question *question_ask(EngineThread *thread, Report *report);
/* Frees the question. Returns its answer, or NULL if the engine was too busy or failed. */
Answer *question_wait(Question *question, Patience patience, GError **error);
