/* Besides the builds that it owes, a job's ledger holds:
 *
 *   latest     {number, commit, attempt} of the newest build read
 *   changed    by remote, the number of the newest build that had changes there
 *   compared   by configuration, the number of the passing build whose console the host has */
#include "build.h"

#include "changes.h"
#include "evidence.h"

#define RUN_FIELDS STATE_FIELDS ",duration,builtOn"
#define BUILD_FIELDS                                                                               \
    RUN_FIELDS "," ARTIFACTS_FIELD "," ACTIONS_FIELD ",runs[url," RUN_FIELDS                       \
               "],changeSet[" CHANGE_SET_FIELDS "],changeSets[" CHANGE_SET_FIELDS "]"
#define EARLIER_BUILD_FIELDS                                                                       \
    "number," ACTIONS_FIELD ",changeSet[items[commitId]],changeSets[items[commitId]]"

/* How far back to look for a build that got as far as a checkout. */
enum { MAX_BUILDS_BACK = 5 };

typedef struct {
    BuildResult result;
    BuildOrder order;
    BuildAddress *address;
    Site *site;
    json_t *build;
    json_t *subject; /* what all its runs' reports share */
    gint64 previous_number;
    gboolean good_is_own; /* the last good build is of no pull request */
    json_t *failed_runs;
} Reader;

/* A run that may have failed. */
typedef struct {
    Reader *reader;
    BuildAddress *address;
    json_t *listed; /* what its build says of it */
} Run;

static void reader_free(void *pointer)
{
    Reader *reader = pointer;
    reading_clear(&reader->result.reading);
    json_decref(reader->result.reports);
    build_address_free(reader->address);
    json_decref(reader->build);
    json_decref(reader->subject);
    json_decref(reader->failed_runs);
    g_free(reader);
}

static void run_free(void *pointer)
{
    Run *run = pointer;
    build_address_free(run->address);
    g_free(run);
}

static Flow *flow_of(const Reader *reader)
{
    return reader->result.reading.flow;
}

static void get_build(Reader *reader, const BuildAddress *address, const char *fields,
                      AnswerHandler done, void *context)
{
    g_autofree char *url = build_url(reader->site->url, address);
    jenkins_get(flow_of(reader), url, fields, done, context);
}

static void get_earlier_build(Reader *reader, gint64 number, AnswerHandler done)
{
    const BuildAddress earlier = {.job = reader->address->job, .number = number};
    get_build(reader, &earlier, EARLIER_BUILD_FIELDS, done, reader);
}

static json_t *describe_run(const Reader *reader, const BuildAddress *address, const json_t *run)
{
    g_autofree char *url = build_url(reader->site->url, address);
    g_autofree char *job = address_job_name(address);
    g_autofree char *full_name = g_strjoin("/", address->job, address->configuration, NULL);
    g_autofree char *title = g_strdup_printf("%s #%" G_GINT64_FORMAT, full_name, address->number);
    g_autofree char *platform = build_platform(run, address);
    gboolean passed = build_ending(run) == ENDING_PASSED && !reader->order.any_state;
    guint64 start = number_at(run, "timestamp");

    json_t *report = build_subject(run, address, site_project(reader->site));
    json_object_update(report, reader->subject);
    set_text(report, "kind", "build");
    set_text(report, "id", url);
    set_text(report, "url", url);
    set_text(report, "project", site_project(reader->site));
    set_text(report, "result", passed ? "passed" : "failed");
    set_text(report, "title", passed ? NULL : title);
    set_text(report, "job", job);
    set_text(report, "machine", *text_at(run, "builtOn") ? text_at(run, "builtOn") : NULL);
    set_text(report, "platform", platform);
    set_time(report, "created_at", (gint64)(start / 1000));
    set_time(report, "updated_at", (gint64)((start + number_at(run, "duration")) / 1000));
    if (passed)
        json_object_del(report, "commit_range");
    return report;
}

static void passing_console_read(void *context, Answer *answer)
{
    const Run *run = context;
    const BuildOrder *order = &run->reader->order;
    const char *configuration = run->address->configuration;
    if (server_is_unavailable(answer))
        reading_end(&run->reader->result.reading, answer);
    else
        set_number(object_at(order->ledger, "compared"), configuration ? configuration : "",
                   order->last_good);
}

/* Only a job that fails needs the console of its last pass, so that is read no sooner. */
static void read_passing_console(void *pointer)
{
    Run *run = pointer;
    const Reader *reader = run->reader;
    BuildAddress good = *run->address;
    good.number = reader->order.last_good;
    const json_t *compared = json_object_get(reader->order.ledger, "compared");
    if (!reader->good_is_own ||
        number_at(compared, good.configuration ? good.configuration : "") == good.number)
        return;
    g_autofree char *page = build_url(reader->site->url, &good);
    g_autofree char *url = g_strconcat(page, "consoleText", NULL);
    g_autofree char *job = address_job_name(&good);
    CmRequest request = jenkins_request(flow_of(reader), url);
    request_job_log(flow_of(reader), &request, job, CM_JOB_PASSED, passing_console_read, run);
}

static gboolean may_have_failed(const json_t *run)
{
    return build_ending(run) == ENDING_FAILED || build_ending(run) == ENDING_ABORTED_UNEXPLAINED;
}

static void read_evidence(Run *run, json_t *json)
{
    Reader *reader = run->reader;
    if (!may_have_failed(json) && !reader->order.any_state)
        return;
    json_auto_t *report = describe_run(reader, run->address, json);
    reading_then(&reader->result.reading, read_passing_console, run);
    evidence_read(&reader->result.reading, json, report, reader->order.any_state,
                  reader->failed_runs);
}

static void run_arrived(void *context, Answer *answer)
{
    Run *run = context;
    if (!reading_accepts(&run->reader->result.reading, answer))
        return;
    json_object_update_missing(answer->json, run->listed);
    read_evidence(run, answer->json);
}

static void read_matrix_run(void *pointer)
{
    Run *run = pointer;
    get_build(run->reader, run->address, BUILD_FIELDS, run_arrived, run);
}

/* A matrix build speaks for itself only where none of its runs has failed. */
static void read_build_itself(void *pointer)
{
    Run *run = pointer;
    Reader *reader = run->reader;
    if (reader->result.passed && reader->order.ledger)
        json_array_append_new(reader->result.reports,
                              describe_run(reader, run->address, reader->build));
    else if (!json_array_size(reader->failed_runs))
        read_evidence(run, reader->build);
}

static void then_run(Reader *reader, CmCallback step, const BuildAddress *address, json_t *listed)
{
    Run *run = g_new(Run, 1);
    *run = (Run){reader, build_address_copy(address), listed};
    reading_then(&reader->result.reading, step, run);
    flow_then_release(flow_of(reader), run, run_free);
}

/* A matrix build also lists runs of earlier builds, for configurations that it left out. */
static void read_runs(void *pointer)
{
    Reader *reader = pointer;
    const json_t *runs = json_object_get(reader->build, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        g_autofree char *configuration = configuration_in_url(text_at(run, "url"));
        BuildAddress address = *reader->address;
        address.configuration = configuration;
        if (!configuration || number_at(run, "number") != address.number)
            continue;
        if (may_have_failed(run))
            then_run(reader, read_matrix_run, &address, run);
        else if (build_ending(run) == ENDING_PASSED && reader->order.ledger)
            json_array_append_new(reader->result.reports, describe_run(reader, &address, run));
    }
    then_run(reader, read_build_itself, reader->address, reader->build);
}

static gboolean agree_on(const json_t *first, const json_t *second, const char *key)
{
    return !find_text(first, key) || !find_text(second, key) ||
           g_str_equal(text_at(first, key), text_at(second, key));
}

/* One job may build many branches and pull requests, and a range between two means nothing. */
static void good_build_arrived(void *context, Answer *answer)
{
    Reader *reader = context;
    if (answer->outcome == CM_GONE || !reading_accepts(&reader->result.reading, answer))
        return;
    json_auto_t *good = build_subject(answer->json, reader->address, site_project(reader->site));
    reader->good_is_own = !find_text(good, "pull_request");
    if (!agree_on(good, reader->subject, "branch") ||
        !agree_on(good, reader->subject, "pull_request"))
        return;
    g_autofree char *ranges =
        changes_commit_ranges(reader->site, reader->build, answer->json,
                              json_object_get(reader->order.ledger, "changed"));
    set_text(reader->subject, "commit_range", ranges);
}

static void read_good_build(void *pointer)
{
    Reader *reader = pointer;
    get_earlier_build(reader, reader->order.last_good, good_build_arrived);
}

static void read_changes(void *pointer);

static void add_changes(Reader *reader, const json_t *previous)
{
    g_autofree char *url = build_url(reader->site->url, reader->address);
    changes_describe(reader->site, url, reader->build, previous, reader->result.reports,
                     object_at(reader->order.ledger, "changed"));
}

/* Past a deleted build, whose own changes are lost, the chain of commits has to stay broken. */
static void previous_build_arrived(void *context, Answer *answer)
{
    Reader *reader = context;
    json_auto_t *checkouts = build_checkouts(answer->json);
    if (answer->outcome == CM_GONE || !reading_accepts(&reader->result.reading, answer) ||
        json_array_size(checkouts))
        add_changes(reader, answer->json);
    else
        read_changes(reader);
}

static void read_changes(void *pointer)
{
    Reader *reader = pointer;
    if (--reader->previous_number < MAX(1, reader->address->number - MAX_BUILDS_BACK))
        add_changes(reader, NULL);
    else
        get_earlier_build(reader, reader->previous_number, previous_build_arrived);
}

/* Jenkins runs no build twice, so an attempt is a further build of the same commit. */
static void count_attempt(Reader *reader)
{
    json_t *latest = object_at(reader->order.ledger, "latest");
    const char *commit = find_text(reader->subject, "commit");
    gint64 step = reader->address->number - number_at(latest, "number");
    gboolean again = commit && step >= 0 && g_str_equal(commit, text_at(latest, "commit"));
    gint64 attempt = again ? number_at(latest, "attempt") + (step > 0) : 1;
    set_number(reader->subject, "attempt", attempt);
    if (step < 0)
        return;
    set_number(latest, "number", reader->address->number);
    set_text(latest, "commit", commit);
    set_number(latest, "attempt", attempt);
}

static void build_arrived(void *context, Answer *answer)
{
    Reader *reader = context;
    Reading *reading = &reader->result.reading;
    if (answer->json && !json_object_get(answer->json, "result"))
        answer_set_problem(answer, CM_RETRY, "the reply is not a build");
    if (answer->problem) {
        reading_end(reading, answer);
        return;
    }
    reader->build = json_incref(answer->json);
    reader->result.passed = build_ending(reader->build) == ENDING_PASSED;
    reader->result.running =
        build_ending(reader->build) == ENDING_NONE_YET && !reader->order.any_state;
    if (reader->result.running)
        return;
    reader->subject = build_subject(reader->build, reader->address, site_project(reader->site));
    json_auto_t *sets = build_change_sets(reader->build);
    if (reader->order.ledger)
        count_attempt(reader);
    /* A pull request's commits are not yet the project's. */
    if (reader->order.ledger && json_array_size(sets) &&
        !find_text(reader->subject, "pull_request"))
        reading_then(reading, read_changes, reader);
    if (reader->order.last_good && !reader->result.passed)
        reading_then(reading, read_good_build, reader);
    reading_then(reading, read_runs, reader);
}

static void request_build(void *pointer)
{
    Reader *reader = pointer;
    get_build(reader, reader->address, BUILD_FIELDS, build_arrived, reader);
}

static void conclude(void *pointer)
{
    Reader *reader = pointer;
    json_array_extend(reader->result.reports, reader->failed_runs);
    if (reader->result.reading.trouble.problem)
        json_array_clear(reader->result.reports);
    reader->order.done(reader->order.context, &reader->result);
}

void build_read(Flow *flow, const BuildOrder *order)
{
    Reader *reader = g_new(Reader, 1);
    *reader = (Reader){
        .result = {.reading = {.flow = flow, .lenient = order->lenient}, .reports = json_array()},
        .order = *order,
        .address = build_address_copy(order->address),
        .site = flow->core.site,
        .previous_number = order->address->number,
        .failed_runs = json_array()};
    flow_then_with(flow, request_build, reader, NULL);
    flow_then_with(flow, conclude, reader, reader_free);
}
