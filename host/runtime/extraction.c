#include "runtime/extraction.h"

#include "model/text.h"
#include "runtime/source.h"
#include "runtime/task.h"
#include "store/passing_logs.h"

enum { PAUSE_BYTES = 4 << 20, RESUME_BYTES = 1 << 20 };

struct CmExtraction {
    CmTask *task;
    Facilities *facilities;
    char *name;
    char *job; /* or NULL */
    LogFacts facts;
    gboolean started;
    gboolean fed;
    GThread *thread;
    gboolean has_result;
    CmEvidenceCallback done;
    void *context;
    CmCallback drained;
    void *drained_context;

    GMutex lock;
    GCond changed;
    GQueue blocks;
    gsize waiting_bytes;
    gboolean paused;
    gboolean complete;
    gboolean abandoned; /* by either side */

    /* The thread's, until it ends. */
    GBytes *current;
    char *evidence;
    char *problem;
    char *digest; /* of the job's last passing log, which may be this one */
};

static void tell_drained(void *context)
{
    CmExtraction *extraction = context;
    CmCallback drained = extraction->drained;
    extraction->drained = NULL;
    if (drained)
        drained(extraction->drained_context);
}

/* Called with the lock held. */
static void resume_feeder(CmExtraction *extraction)
{
    if (extraction->paused && extraction->waiting_bytes <= RESUME_BYTES) {
        extraction->paused = FALSE;
        loop_queue_post(extraction->facilities->loop_queue, tell_drained, extraction);
    }
}

static gssize read_block(void *context, const void **bytes)
{
    CmExtraction *extraction = context;
    g_clear_pointer(&extraction->current, g_bytes_unref);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&extraction->lock);
    while (!extraction->blocks.length && !extraction->complete && !extraction->abandoned)
        g_cond_wait(&extraction->changed, &extraction->lock);
    if (extraction->abandoned || !extraction->blocks.length)
        return extraction->abandoned ? -1 : 0;
    gsize length = 0;
    extraction->current = g_queue_pop_head(&extraction->blocks);
    *bytes = g_bytes_get_data(extraction->current, &length);
    extraction->waiting_bytes -= length;
    resume_feeder(extraction);
    return (gssize)length;
}

static void abandon(void *context)
{
    CmExtraction *extraction = context;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&extraction->lock);
    extraction->abandoned = TRUE;
    g_queue_clear_full(&extraction->blocks, (GDestroyNotify)g_bytes_unref);
    extraction->waiting_bytes = 0;
    resume_feeder(extraction);
    g_cond_signal(&extraction->changed);
}

static void give_evidence(void *context)
{
    CmExtraction *extraction = context;
    g_autofree char *evidence = g_steal_pointer(&extraction->evidence);
    extraction->done(extraction->context, evidence, extraction->problem);
}

static void end_reading(void *context)
{
    CmExtraction *extraction = context;
    extraction->has_result = TRUE;
    if (extraction->done)
        task_soon(extraction->task, give_evidence, extraction);
    task_let_go(extraction->task);
}

static const char *source_name_of(const CmExtraction *extraction)
{
    return task_source(extraction->task)->policy->source;
}

/* A digest only sharpens a guess, so failing to load or save one is no error. */
static void load_digest(Engine *engine, void *context)
{
    CmExtraction *extraction = context;
    Store *store = engine_store(engine);
    extraction->digest = passing_logs_find(store, source_name_of(extraction), extraction->job);
    extraction->facts.passing_digest = extraction->digest;
    store_check(store, NULL);
}

static void save_digest(Engine *engine, void *context)
{
    const CmExtraction *extraction = context;
    Store *store = engine_store(engine);
    store_begin(store);
    passing_logs_put(store, source_name_of(extraction), extraction->job, extraction->digest);
    store_commit(store, NULL);
}

static void after_reading(void *context)
{
    CmExtraction *extraction = context;
    g_thread_join(extraction->thread);
    if (extraction->facts.make_digest && extraction->digest && extraction->fed &&
        !task_has_ended(extraction->task))
        engine_thread_post(extraction->facilities->thread, JOB_IN_TURN, save_digest, end_reading,
                           extraction);
    else
        end_reading(extraction);
}

static char *describe(const Findings *findings)
{
    json_t *claims = json_array();
    for (guint i = 0; i < findings->claims->len; i++)
        json_array_append_new(claims, text_to_json(findings->claims->pdata[i]));
    g_autofree char *excerpts =
        g_utf8_make_valid(findings->excerpts->str, (gssize)findings->excerpts->len);
    json_auto_t *evidence = json_pack("{ss so so}", "body", excerpts, "signatures",
                                      signatures_to_json(findings->signatures), "claims", claims);
    return json_to_line(evidence);
}

static void *read_all(void *context)
{
    CmExtraction *extraction = context;
    g_autoptr(Rules) rules = NULL;
    g_autoptr(KnownIssues) known = NULL;
    engine_extraction_tools(extraction->facilities->engine, &rules, &known);
    g_autoptr(Findings) findings =
        extract_stream(rules, known, extraction->name, &extraction->facts, read_block, extraction);
    g_clear_pointer(&extraction->current, g_bytes_unref);
    extraction->evidence = describe(findings);
    if (extraction->facts.make_digest)
        extraction->digest = g_steal_pointer(&findings->digest);
    extraction->problem = findings->problems->len ? g_strdup(findings->problems->pdata[0]) : NULL;
    abandon(extraction);
    loop_queue_post(extraction->facilities->loop_queue, after_reading, extraction);
    return NULL;
}

static void start_thread(void *context)
{
    CmExtraction *extraction = context;
    extraction->thread = g_thread_new("extract", read_all, extraction);
}

static void start_reading(CmExtraction *extraction)
{
    if (extraction->started)
        return;
    extraction->started = TRUE;
    task_hold(extraction->task);
    if (extraction->facts.failed)
        engine_thread_post(extraction->facilities->thread, JOB_URGENT, load_digest, start_thread,
                           extraction);
    else
        start_thread(extraction);
}

static void extraction_free(void *context)
{
    CmExtraction *extraction = context;
    g_mutex_clear(&extraction->lock);
    g_cond_clear(&extraction->changed);
    g_free(extraction->name);
    g_free(extraction->job);
    g_free(extraction->digest);
    g_free(extraction->evidence);
    g_free(extraction->problem);
    g_free(extraction);
}

CmExtraction *extraction_open(CmTask *task, const char *name)
{
    CmExtraction *extraction = g_new0(CmExtraction, 1);
    extraction->task = task;
    extraction->facilities = task_source(task)->facilities;
    extraction->name = g_strdup(name ? name : "a log");
    g_mutex_init(&extraction->lock);
    g_cond_init(&extraction->changed);
    task_adopt(task, extraction, abandon, extraction_free);
    return extraction;
}

void extraction_set_job(CmExtraction *extraction, const char *job, CmJobResult result)
{
    if (extraction->started || extraction->job || !job)
        return;
    extraction->job = g_strdup(job);
    extraction->facts =
        (LogFacts){.failed = result == CM_JOB_FAILED, .make_digest = result == CM_JOB_PASSED};
}

void extraction_feed(CmExtraction *extraction, const char *bytes, size_t length)
{
    if (length == 0 || task_has_ended(extraction->task))
        return;
    extraction->fed = TRUE;
    start_reading(extraction);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&extraction->lock);
    if (extraction->abandoned)
        return;
    g_queue_push_tail(&extraction->blocks, g_bytes_new(bytes, length));
    extraction->waiting_bytes += length;
    g_cond_signal(&extraction->changed);
}

void extraction_finish(CmExtraction *extraction, CmEvidenceCallback done, void *context)
{
    if (task_has_ended(extraction->task))
        return;
    extraction->done = done;
    extraction->context = context;
    if (extraction->has_result)
        task_soon(extraction->task, give_evidence, extraction);
    start_reading(extraction);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&extraction->lock);
    extraction->complete = TRUE;
    g_cond_signal(&extraction->changed);
}

bool extraction_is_behind(CmExtraction *extraction)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&extraction->lock);
    extraction->paused |= extraction->waiting_bytes >= PAUSE_BYTES;
    return extraction->paused;
}

void extraction_on_drained(CmExtraction *extraction, CmCallback drained, void *context)
{
    extraction->drained = drained;
    extraction->drained_context = context;
}
