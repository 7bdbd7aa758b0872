#include "runtime/engine_thread.h"

#include <stdatomic.h>

enum {
    JOBS_MICROSECONDS = 20000, /* the longest that jobs keep background work waiting */
    IDLE_MICROSECONDS = 1000000,
    REBUILD_STEPS = 10,
};

typedef struct {
    JobTiming timing;
    EngineJob run; /* NULL ends the thread */
    CmCallback done;
    void *context;
} Job;

struct EngineThread {
    Engine *engine;
    LoopQueue *loop_queue;
    CmCallback news;
    void *news_context;
    GThread *thread;
    GAsyncQueue *jobs;
    GQueue parked;
    atomic_bool respond;
    atomic_bool hurry;
    atomic_bool failing;
    atomic_bool damaged;
    atomic_int indexing_steps; /* in a row */
};

static void run_job(EngineThread *thread, Job *job)
{
    job->run(thread->engine, job->context);
    loop_queue_post(thread->loop_queue, job->done, job->context);
    g_free(job);
}

static void run_parked(EngineThread *thread, Step step)
{
    for (guint left = thread->parked.length; left > 0 && step != STEP_INDEXING; left--) {
        Job *job = g_queue_pop_head(&thread->parked);
        if (job->timing == JOB_WHEN_IDLE && step == STEP_TRIAGING)
            g_queue_push_tail(&thread->parked, job);
        else
            run_job(thread, job);
    }
}

static Step work_in_background(EngineThread *thread)
{
    if (thread->hurry)
        return STEP_IDLE;
    g_autoptr(GError) error = NULL;
    Step step = engine_step(thread->engine, thread->respond, &error);
    if (step == STEP_IDLE && !engine_upkeep(thread->engine, &error))
        step = STEP_FAILED;
    gboolean failing = error || store_is_unwritable(engine_store(thread->engine));
    if (store_is_damaged(engine_store(thread->engine)))
        engine_thread_note_damage(thread);
    else if (error && !thread->failing)
        g_warning("%s; nothing is lost, and the bot will try again", error->message);
    else if (!failing && thread->failing)
        g_message("the database can be written again");
    thread->failing = failing;
    thread->indexing_steps = step == STEP_INDEXING ? thread->indexing_steps + 1 : 0;
    if (engine_take_news(thread->engine))
        loop_queue_post(thread->loop_queue, thread->news, thread->news_context);
    return step;
}

static void *run(void *context)
{
    EngineThread *thread = context;
    for (Step step = STEP_INDEXING;;) {
        gboolean busy = step != STEP_IDLE && step != STEP_FAILED;
        Job *job = g_async_queue_timeout_pop(thread->jobs, busy ? 0 : IDLE_MICROSECONDS);
        gint64 deadline = g_get_monotonic_time() + JOBS_MICROSECONDS;
        for (; job;
             job = g_get_monotonic_time() < deadline ? g_async_queue_try_pop(thread->jobs) : NULL) {
            if (!job->run) {
                g_free(job);
                run_parked(thread, STEP_IDLE);
                return NULL;
            }
            if (job->timing >= JOB_WHEN_INDEXED)
                g_queue_push_tail(&thread->parked, job);
            else
                run_job(thread, job);
        }
        step = work_in_background(thread);
        run_parked(thread, step);
    }
}

EngineThread *engine_thread_start(Engine *engine, LoopQueue *loop_queue, CmCallback news,
                                  void *context)
{
    EngineThread *thread = g_new0(EngineThread, 1);
    thread->engine = engine;
    thread->loop_queue = loop_queue;
    thread->news = news;
    thread->news_context = context;
    thread->jobs = g_async_queue_new();
    thread->thread = g_thread_new("engine", run, thread);
    return thread;
}

void engine_thread_post(EngineThread *thread, JobTiming timing, EngineJob work, CmCallback done,
                        void *context)
{
    Job *job = g_new(Job, 1);
    *job = (Job){timing, work, done, context};
    if (timing == JOB_URGENT)
        g_async_queue_push_front(thread->jobs, job);
    else
        g_async_queue_push(thread->jobs, job);
}

void engine_thread_respond(EngineThread *thread)
{
    thread->respond = true;
}

void engine_thread_note_damage(EngineThread *thread)
{
    if (!atomic_exchange(&thread->damaged, true))
        g_warning("the database is damaged: stop the bot, and restore a backup");
}

const char *engine_thread_trouble(EngineThread *thread)
{
    return thread->damaged   ? "the database is damaged"
           : thread->failing ? "the database cannot be written"
                             : NULL;
}

gboolean engine_thread_is_rebuilding(EngineThread *thread)
{
    return thread->indexing_steps >= REBUILD_STEPS;
}

void engine_thread_hurry(EngineThread *thread)
{
    thread->hurry = true;
}

void engine_thread_stop(EngineThread *thread)
{
    engine_thread_post(thread, JOB_IN_TURN, NULL, NULL, NULL);
    g_thread_join(thread->thread);
    g_async_queue_unref(thread->jobs);
    g_free(thread);
}
