#include "web/question.h"

#include <stdatomic.h>

enum { BRIEF_MICROSECONDS = 120000, RECHECK_MICROSECONDS = 10000 };

struct Question {
    EngineThread *thread;
    gint64 asked_at;
    Report *report;
    atomic_bool taken; /* by the engine to answer it, or by the asker to withdraw it */
    GAsyncQueue *done; /* gets one item when the next two are set */
    Answer *answer;
    GError *error;
};

static void clear(void *context)
{
    Question *question = context;
    g_clear_pointer(&question->report, report_unref);
    g_async_queue_unref(question->done);
}

static void release(void *question)
{
    g_atomic_rc_box_release_full(question, clear);
}

static void answer(Engine *engine, void *context)
{
    Question *question = context;
    if (atomic_exchange(&question->taken, true))
        return;
    question->answer = ask_about_extracted(engine, question->report);
    g_clear_pointer(&question->report, report_unref);
    if (!store_check(engine_store(engine), &question->error))
        g_clear_pointer(&question->answer, answer_free);
    g_async_queue_push(question->done, question);
}

Question *question_ask(EngineThread *thread, Report *report)
{
    Question *question = g_atomic_rc_box_new0(Question);
    question->thread = thread;
    question->asked_at = g_get_monotonic_time();
    question->report = report;
    question->done = g_async_queue_new();
    engine_thread_post(thread, JOB_WHEN_INDEXED, answer, release,
                       g_atomic_rc_box_acquire(question));
    return question;
}

static gboolean has_waited_enough(const Question *question, Patience patience)
{
    if (patience == WAIT_BRIEFLY &&
        g_get_monotonic_time() > question->asked_at + BRIEF_MICROSECONDS)
        return TRUE;
    return patience != WAIT_FOR_EVER && engine_thread_is_rebuilding(question->thread);
}

Answer *question_wait(Question *question, Patience patience, GError **error)
{
    for (gboolean over = FALSE; !over;)
        over =
            (has_waited_enough(question, patience) && !atomic_exchange(&question->taken, true)) ||
            g_async_queue_timeout_pop(question->done, RECHECK_MICROSECONDS);
    Answer *answer = question->answer;
    if (question->error)
        g_propagate_error(error, question->error);
    release(question);
    return answer;
}
