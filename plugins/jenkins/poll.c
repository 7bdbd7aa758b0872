/* A sweep walks the folders, and for each job that changed lists its new builds and reads those
 * that it owes. It spans several polls. Only its place is kept in memory, so a sweep that is cut
 * short loses nothing. */
#include "build.h"
#include "facts.h"
#include "jenkins.h"
#include "ledger.h"

#define FOLDER_TREE "jobs[name,color,lastBuild[number,timestamp]]"
#define SOURCE_CURSOR "source"

enum {
    PAGE_BUILDS = 100, /* all that `builds` holds */
    BUILDS_PER_POLL = 50,
    MAX_FOLDER_DEPTH = 16,
    STRICT_TRIES = 3,
    HINT_DELAY_MILLISECONDS = 500,
};

typedef struct {
    char *name;
    json_t *last_build; /* JSON null if it has none, and NULL if the folder did not say */
    gboolean listed;
    gint64 tried; /* this sweep is done with the builds up to this number */
} Job;

struct Sweep {
    GQueue folders; /* of names */
    GQueue jobs;
    guint jobs_found;
};

typedef struct {
    Jenkins *jenkins;
    Client client;
    json_t *events;
    json_t *source; /* the cursor: `since` when it is watched, and `loaded` */
    char *folder;
    Job *job;
    json_t *ledger;
    json_t *unseen; /* builds, newest first */
    size_t listed;
    BuildReader *reader;
    int builds_read;
    gboolean checking;
} Poll;

static void advance(void *context);
static void list_builds(Poll *poll);
static void read_owed_build(Poll *poll);

static void job_free(void *pointer)
{
    Job *job = pointer;
    g_free(job->name);
    json_decref(job->last_build);
    g_free(job);
}

static Sweep *sweep_new(void)
{
    Sweep *sweep = g_new0(Sweep, 1);
    g_queue_push_tail(&sweep->folders, g_strdup(""));
    return sweep;
}

void sweep_free(Sweep *sweep)
{
    g_queue_clear_full(&sweep->folders, g_free);
    g_queue_clear_full(&sweep->jobs, job_free);
    g_free(sweep);
}

static void poll_free(void *pointer)
{
    Poll *poll = pointer;
    g_clear_pointer(&poll->reader, build_reader_free);
    client_clear(&poll->client);
    json_decref(poll->events);
    json_decref(poll->source);
    json_decref(poll->ledger);
    json_decref(poll->unseen);
    g_free(poll->folder);
    g_free(poll);
}

static char *ledger_key(const Poll *poll)
{
    return job_url(poll->jenkins->site.url, poll->job->name);
}

static void submit(Poll *poll)
{
    events_submit(poll->events, &poll->jenkins->site, poll->client.task);
}

static void save_ledger(Poll *poll)
{
    g_autofree char *key = ledger_key(poll);
    json_auto_t *stored = cursor_load(&poll->jenkins->site, key);
    if (!json_equal(stored, poll->ledger))
        events_add_cursor(poll->events, key, poll->ledger);
    submit(poll);
}

static void drop_job(Poll *poll)
{
    job_free(g_queue_pop_head(&poll->jenkins->sweep->jobs));
    poll->job = NULL;
}

static void abandon_sweep(Poll *poll)
{
    g_clear_pointer(&poll->jenkins->sweep, sweep_free);
    if (poll->client.outcome == CM_GONE)
        poll->client.outcome = CM_REFUSED;
    client_give_up(&poll->client);
}

/* A problem that is not particular to one job or build. */
static gboolean server_is_unavailable(const Client *client)
{
    return client->outcome == CM_WAIT || client->status == 401;
}

static void note_unreadable(Poll *poll, json_t *owed)
{
    gint64 tries = number_at(owed, "tries");
    if (!tries || poll->client.outcome == CM_GONE)
        client_warn(&poll->client);
    if (poll->client.outcome == CM_GONE)
        ledger_settle(poll->ledger, number_at(owed, "number"), FALSE);
    else if (tries < STRICT_TRIES)
        json_object_set_new(owed, "tries", json_integer(tries + 1));
}

static void build_read(void *context, BuildState state, json_t *reports)
{
    Poll *poll = context;
    json_array_extend(poll->events, reports);
    g_clear_pointer(&poll->reader, build_reader_free);
    if (state == BUILD_UNREADABLE && server_is_unavailable(&poll->client)) {
        save_ledger(poll);
        abandon_sweep(poll);
        return;
    }
    json_t *owed = ledger_owed_after(poll->ledger, poll->job->tried);
    poll->job->tried = number_at(owed, "number");
    if (state == BUILD_UNREADABLE)
        note_unreadable(poll, owed);
    else if (state != BUILD_RUNNING)
        ledger_settle(poll->ledger, poll->job->tried, state == BUILD_PASSED);
    if (json_array_size(poll->events))
        save_ledger(poll);
    poll->builds_read++;
    read_owed_build(poll);
}

static void read_owed_build(Poll *poll)
{
    const json_t *owed = ledger_owed_after(poll->ledger, poll->job->tried);
    if (!owed || poll->builds_read >= BUILDS_PER_POLL) {
        save_ledger(poll);
        if (!owed)
            drop_job(poll);
        if (poll->builds_read >= BUILDS_PER_POLL)
            client_finish(&poll->client, CM_MORE, NULL);
        else
            advance(poll);
        return;
    }
    BuildAddress address = {poll->job->name, NULL, number_at(owed, "number")};
    BuildOrder order = {.client = &poll->client,
                        .last_good = number_at(owed, "good"),
                        .lenient = number_at(owed, "tries") >= STRICT_TRIES,
                        .done = build_read,
                        .context = poll};
    poll->reader = build_reader_start(&address, &order);
}

/* History is limited only for builds that began before the source was first polled. */
static gboolean is_too_old(const Poll *poll, const json_t *build)
{
    const Site *site = &poll->jenkins->site;
    gint64 limit = site_number(site, "history_builds");
    return !number_at(poll->ledger, "last") && (gint64)json_array_size(poll->unseen) >= limit &&
           number_at(build, "timestamp") / 1000 < number_at(poll->source, "since") &&
           !build_is_running(build);
}

/* Returns whether older builds may be unseen too. */
static gboolean take_unseen(Poll *poll, const json_t *builds)
{
    size_t before = json_array_size(poll->unseen);
    for (size_t i = 0; i < json_array_size(builds); i++) {
        json_t *build = json_array_get(builds, i);
        const json_t *previous = json_array_get(poll->unseen, json_array_size(poll->unseen) - 1);
        gint64 number = number_at(build, "number");
        if (number <= 0 || (previous && number >= number_at(previous, "number")))
            continue;
        if (ledger_has_seen(poll->ledger, build) || is_too_old(poll, build))
            return FALSE;
        json_array_append(poll->unseen, build);
    }
    return json_array_size(builds) >= PAGE_BUILDS && json_array_size(poll->unseen) > before;
}

static void builds_listed(void *context)
{
    Poll *poll = context;
    const json_t *reply = poll->client.reply;
    if (!reply && server_is_unavailable(&poll->client)) {
        abandon_sweep(poll);
        return;
    }
    if (!reply) {
        client_warn(&poll->client);
        drop_job(poll);
        advance(poll);
        return;
    }
    const json_t *builds = json_object_get(reply, poll->listed ? "allBuilds" : "builds");
    if (take_unseen(poll, builds)) {
        /* Pages overlap, since a build that is deleted meanwhile moves the rest up. */
        poll->listed += PAGE_BUILDS * 9 / 10;
        list_builds(poll);
        return;
    }
    ledger_add(poll->ledger, poll->unseen,
               number_at(json_object_get(reply, "lastStableBuild"), "number"));
    poll->job->listed = TRUE;
    read_owed_build(poll);
}

static void list_builds(Poll *poll)
{
    g_autofree char *tree = g_strdup_printf("lastStableBuild[number],%s[" STATE_TREE "]{%zu,%zu}",
                                            poll->listed ? "allBuilds" : "builds", poll->listed,
                                            poll->listed + PAGE_BUILDS);
    g_autofree char *page = job_url(poll->jenkins->site.url, poll->job->name);
    g_autofree char *url = api_url(page, tree);
    client_get_json(&poll->client, url, 0, builds_listed, poll);
}

/* Returns FALSE, having done nothing, if the job has no work. */
static gboolean visit_job(Poll *poll)
{
    Job *job = poll->job;
    g_autofree char *key = ledger_key(poll);
    json_decref(poll->ledger);
    poll->ledger = cursor_load(&poll->jenkins->site, key);
    if (!job->listed && !(job->last_build && ledger_has_seen(poll->ledger, job->last_build))) {
        json_array_clear(poll->unseen);
        poll->listed = 0;
        list_builds(poll);
        return TRUE;
    }
    if (!ledger_owed_after(poll->ledger, job->tried))
        return FALSE;
    read_owed_build(poll);
    return TRUE;
}

static int depth_of(const char *name)
{
    int depth = 0;
    for (; *name; name++)
        depth += *name == '/';
    return depth;
}

/* Whatever its class, an item that has no colour and no builds is a folder. */
static void take_item(Sweep *sweep, const char *const *patterns, const char *folder, json_t *item)
{
    if (!find_text(item, "name"))
        return;
    g_autofree char *name = g_strconcat(folder, *folder ? "/" : "", find_text(item, "name"), NULL);
    json_t *last_build = json_object_get(item, "lastBuild");
    if (!last_build && !json_object_get(item, "color")) {
        if (folder_may_hold_watched(patterns, name) && depth_of(name) < MAX_FOLDER_DEPTH)
            g_queue_push_tail(&sweep->folders, g_steal_pointer(&name));
    } else if (job_is_watched(patterns, name)) {
        Job *job = g_new(Job, 1);
        *job = (Job){.name = g_steal_pointer(&name), .last_build = json_incref(last_build)};
        g_queue_push_tail(&sweep->jobs, job);
        sweep->jobs_found++;
    }
}

static void folder_listed(void *context)
{
    Poll *poll = context;
    const json_t *items = json_object_get(poll->client.reply, "jobs");
    if (!poll->client.problem && !*poll->folder && !items)
        client_set_problem(&poll->client, CM_REFUSED, "the reply has no list of jobs");
    if (poll->client.problem && (!*poll->folder || server_is_unavailable(&poll->client))) {
        abandon_sweep(poll);
        return;
    }
    if (poll->client.problem)
        client_warn(&poll->client);
    for (size_t i = 0; i < json_array_size(items); i++)
        take_item(poll->jenkins->sweep, poll->jenkins->patterns, poll->folder,
                  json_array_get(items, i));
    advance(poll);
}

static void show_progress(const Poll *poll)
{
    const Site *site = &poll->jenkins->site;
    const Sweep *sweep = poll->jenkins->sweep;
    g_autofree char *text =
        !sweep || json_object_get(poll->source, "loaded")
            ? NULL
            : g_strdup_printf("read %u of the %u jobs found so far",
                              sweep->jobs_found - sweep->jobs.length, sweep->jobs_found);
    site->host->status(site->source, "backfill", text);
}

static void end_sweep(Poll *poll)
{
    Jenkins *jenkins = poll->jenkins;
    guint jobs = jenkins->sweep->jobs_found;
    g_clear_pointer(&jenkins->sweep, sweep_free);
    if (poll->checking) {
        g_autofree char *finding =
            jobs ? g_strdup_printf("%u %s to watch", jobs, jobs == 1 ? "job" : "jobs")
                 : g_strdup_printf("no job at %s fits `jobs`", jenkins->site.url);
        client_finish(&poll->client, jobs ? CM_DONE : CM_REFUSED, finding);
        return;
    }
    show_progress(poll);
    if (!jobs)
        site_warn_once(&jenkins->site, jenkins->site.url, "no job fits `jobs`");
    if (!json_object_get(poll->source, "loaded")) {
        json_object_set_new(poll->source, "loaded", json_true());
        events_add_backfill(poll->events, site_project(&jenkins->site));
        events_add_cursor(poll->events, SOURCE_CURSOR, poll->source);
        submit(poll);
    }
    client_finish(&poll->client, jenkins->hinted ? CM_MORE : CM_DONE, NULL);
}

static void advance(void *context)
{
    Poll *poll = context;
    Sweep *sweep = poll->jenkins->sweep;
    while ((poll->job = g_queue_peek_head(&sweep->jobs))) {
        show_progress(poll);
        if (!poll->checking && visit_job(poll))
            return;
        drop_job(poll);
    }
    g_free(poll->folder);
    poll->folder = g_queue_pop_head(&sweep->folders);
    if (!poll->folder) {
        end_sweep(poll);
        return;
    }
    g_autofree char *page = job_url(poll->jenkins->site.url, poll->folder);
    g_autofree char *url = api_url(page, FOLDER_TREE);
    client_get_json(&poll->client, url, 0, folder_listed, poll);
}

static Poll *poll_new(Jenkins *jenkins, CmTask *task)
{
    Poll *poll = g_new(Poll, 1);
    *poll = (Poll){.jenkins = jenkins,
                   .client = {.site = &jenkins->site, .task = task},
                   .events = json_array(),
                   .unseen = json_array()};
    jenkins->site.host->own(task, poll, poll_free);
    return poll;
}

void jenkins_poll(void *self, CmTask *task)
{
    Jenkins *jenkins = self;
    Poll *poll = poll_new(jenkins, task);
    poll->source = cursor_load(&jenkins->site, SOURCE_CURSOR);
    if (!number_at(poll->source, "since")) {
        json_object_set_new(poll->source, "since", json_integer(seconds_now()));
        events_add_cursor(poll->events, SOURCE_CURSOR, poll->source);
        submit(poll);
    }
    /* The pause lets a burst of webhooks share one sweep. */
    uint64_t delay = 0;
    if (!jenkins->sweep) {
        jenkins->sweep = sweep_new();
        delay = jenkins->hinted ? HINT_DELAY_MILLISECONDS : 0;
        jenkins->hinted = FALSE;
    }
    jenkins->site.host->after(task, delay, advance, poll);
}

/* Walks the folders as a poll does, and visits no job. */
void jenkins_check(void *self, CmTask *task)
{
    Jenkins *jenkins = self;
    Poll *poll = poll_new(jenkins, task);
    poll->checking = TRUE;
    g_clear_pointer(&jenkins->sweep, sweep_free);
    jenkins->sweep = sweep_new();
    advance(poll);
}
