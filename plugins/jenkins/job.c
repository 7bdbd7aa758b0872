/* The ledger, and each build that it owes, has `good`: the number of the last build that passed. */
#include "job.h"

#include "build.h"
#include "common/build_ledger.h"
#include "facts.h"

enum { PAGE_BUILDS = 100 }; /* all that `builds` holds */

typedef struct {
    Flow *flow;
    Job *job;
    char *url;
    json_t *ledger;
    json_t *unseen; /* builds, newest first */
    size_t listed;
} Visit;

void job_free(Job *job)
{
    g_free(job->name);
    json_decref(job->last_build);
    g_free(job->problem);
    g_free(job);
}

static void visit_free(void *pointer)
{
    Visit *visit = pointer;
    g_free(visit->url);
    json_decref(visit->unseen);
    g_free(visit);
}

static gboolean has_seen(const Visit *visit, const json_t *build)
{
    return build_ledger_has_seen(visit->ledger, number_at(build, "number"),
                                 number_at(build, "timestamp"));
}

static void note_good(json_t *object, gint64 number)
{
    set_number(object, "good", MAX(number_at(object, "good"), number));
}

static void note_pass(json_t *ledger, gint64 number)
{
    note_good(ledger, number);
    for (json_t *owed = build_ledger_owed_after(ledger, number); owed;
         owed = build_ledger_owed_after(ledger, number_at(owed, "number")))
        note_good(owed, number);
}

static void read_owed_build(void *pointer);

static void build_done(void *context, const BuildResult *result)
{
    Visit *visit = context;
    const Answer *trouble = &result->reading.trouble;
    if (trouble->problem && server_is_unavailable(trouble)) {
        answer_fail(visit->flow, trouble);
        return;
    }
    json_t *owed = build_ledger_owed_after(visit->ledger, visit->job->tried);
    gint64 number = visit->job->tried = number_at(owed, "number");
    if (trouble->problem && (!number_at(owed, "tries") || trouble->outcome == CM_GONE))
        answer_warn(visit->flow, trouble);
    if (trouble->problem && trouble->outcome != CM_GONE)
        owed_build_note_failure(owed);
    else if (!result->running)
        build_ledger_remove(visit->ledger, number);
    if (result->passed)
        note_pass(visit->ledger, number);
    for (size_t i = 0; i < json_array_size(result->reports); i++)
        flow_emit(visit->flow, "report", json_incref(json_array_get(result->reports, i)));
    if (!result->passed && json_array_size(result->reports))
        flow_then_submit(visit->flow);
    visit->flow->builds_read++;
    flow_then_with(visit->flow, read_owed_build, visit, NULL);
}

static void read_owed_build(void *pointer)
{
    Visit *visit = pointer;
    Job *job = visit->job;
    const json_t *owed = build_ledger_owed_after(visit->ledger, job->tried);
    job->done = !owed;
    if (!owed || visit->flow->builds_read >= BUILDS_PER_POLL)
        return;
    const BuildAddress address = {job->name, NULL, number_at(owed, "number"), job->in_multibranch};
    build_read(visit->flow, &(BuildOrder){.address = &address,
                                          .ledger = visit->ledger,
                                          .last_good = number_at(owed, "good"),
                                          .lenient = owed_build_is_overdue(owed),
                                          .done = build_done,
                                          .context = visit});
}

/* History is limited only for builds that began before the source was first polled. */
static gboolean is_too_old(const Visit *visit, const json_t *build)
{
    gint64 limit = site_number(visit->flow->core.site, "history_builds");
    gint64 since = number_at(flow_cursor(visit->flow, SOURCE_CURSOR), "since");
    return !number_at(visit->ledger, "last") && (gint64)json_array_size(visit->unseen) >= limit &&
           number_at(build, "timestamp") / 1000 < since && build_ending(build) != ENDING_NONE_YET;
}

/* Returns whether older builds may be unseen too. */
static gboolean take_unseen(Visit *visit, const json_t *builds)
{
    size_t before = json_array_size(visit->unseen);
    for (size_t i = 0; i < json_array_size(builds); i++) {
        json_t *build = json_array_get(builds, i);
        const json_t *previous = json_array_get(visit->unseen, json_array_size(visit->unseen) - 1);
        gint64 number = number_at(build, "number");
        if (number <= 0 || (previous && number >= number_at(previous, "number")))
            continue;
        if (has_seen(visit, build) || is_too_old(visit, build))
            return FALSE;
        json_array_append(visit->unseen, build);
    }
    return json_array_size(builds) >= PAGE_BUILDS && json_array_size(visit->unseen) > before;
}

/* A job that is deleted and made again starts afresh. */
static void forget_from(json_t *ledger, gint64 number)
{
    static const char *const memories[] = {"good", "latest", "changed", "compared"};
    build_ledger_rewind(ledger, number);
    for (size_t i = 0; i < G_N_ELEMENTS(memories); i++)
        json_object_del(ledger, memories[i]);
}

/* `last_good` may be older than all of the unseen builds, or 0. */
static void owe_unseen(Visit *visit, gint64 last_good)
{
    json_t *ledger = visit->ledger;
    size_t count = json_array_size(visit->unseen);
    gint64 oldest = number_at(json_array_get(visit->unseen, count - 1), "number");
    if (count && oldest <= number_at(ledger, "last"))
        forget_from(ledger, oldest);
    if (!number_at(ledger, "good") && last_good < oldest)
        note_good(ledger, last_good);
    for (size_t i = count; i > 0; i--) {
        const json_t *build = json_array_get(visit->unseen, i - 1);
        gint64 number = number_at(build, "number");
        note_good(build_ledger_owe(ledger, number, number_at(build, "timestamp")),
                  number_at(ledger, "good"));
        if (build_ending(build) == ENDING_PASSED)
            note_good(ledger, number);
    }
}

static void list_builds(void *pointer);

static void builds_listed(void *context, Answer *answer)
{
    Visit *visit = context;
    if (answer->problem && server_is_unavailable(answer)) {
        answer_fail(visit->flow, answer);
    } else if (answer->problem) {
        if (answer->outcome != CM_GONE)
            visit->job->problem = g_strdup_printf("%s: %s", answer->address, answer->problem);
        visit->job->done = TRUE;
    } else if (take_unseen(visit,
                           json_object_get(answer->json, visit->listed ? "allBuilds" : "builds"))) {
        /* Pages overlap, since a build that is deleted meanwhile moves the rest up. */
        visit->listed += PAGE_BUILDS * 9 / 10;
        list_builds(visit);
    } else {
        owe_unseen(visit, number_at(json_object_get(answer->json, "lastStableBuild"), "number"));
        visit->job->listed = TRUE;
        read_owed_build(visit);
    }
}

static void list_builds(void *pointer)
{
    Visit *visit = pointer;
    g_autofree char *tree = g_strdup_printf("lastStableBuild[number],%s[" STATE_FIELDS "]{%zu,%zu}",
                                            visit->listed ? "allBuilds" : "builds", visit->listed,
                                            visit->listed + PAGE_BUILDS);
    jenkins_get(visit->flow, visit->url, tree, builds_listed, visit);
}

void job_visit(Flow *flow, Job *job)
{
    Visit *visit = g_new(Visit, 1);
    *visit = (Visit){.flow = flow,
                     .job = job,
                     .url = job_url(flow->core.site->url, job->name),
                     .unseen = json_array()};
    visit->ledger = flow_cursor(flow, visit->url);
    gboolean up_to_date = job->listed || (job->last_build && has_seen(visit, job->last_build));
    flow_then_with(flow, up_to_date ? read_owed_build : list_builds, visit, NULL);
    flow_then_release(flow, visit, visit_free);
}
