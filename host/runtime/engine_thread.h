/* The thread that owns the engine. Between the loop's jobs, it indexes and triages. */
#pragma once

#include "engine/engine.h"
#include "runtime/loop_queue.h"

typedef struct EngineThread EngineThread;
typedef void (*EngineJob)(Engine *engine, void *context);

typedef enum {
    JOB_IN_TURN,
    JOB_URGENT,       /* ahead of the others */
    JOB_WHEN_INDEXED, /* once the indexes have caught up */
    JOB_WHEN_IDLE,    /* once nothing is left to triage either */
} JobTiming;

/* The loop gets `news` when an action or a link has been queued. */
EngineThread *engine_thread_start(Engine *engine, LoopQueue *loop_queue, CmCallback news,
                                  void *context);
/* From any thread: runs `work` on the engine's thread, then `done` on the loop. */
void engine_thread_post(EngineThread *thread, JobTiming timing, EngineJob work, CmCallback done,
                        void *context);
/* Until this is called, reports are indexed but not triaged. */
void engine_thread_respond(EngineThread *thread);
/* What is wrong with the database, or NULL. */
const char *engine_thread_trouble(EngineThread *thread);
/* From any thread: another connection has met a damaged page. */
void engine_thread_note_damage(EngineThread *thread);
/* From any thread: whether indexing has gone on for more than a moment. */
gboolean engine_thread_is_rebuilding(EngineThread *thread);
/* From now on, jobs run without waiting for background work, and none of that is done. */
void engine_thread_hurry(EngineThread *thread);
/* Runs the jobs that are left. The engine is the caller's again. */
void engine_thread_stop(EngineThread *thread);
