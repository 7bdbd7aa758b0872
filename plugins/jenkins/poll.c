/* A sweep walks the folders, and visits each job that is watched. It spans several polls. Only its
 * place is kept in memory, so a sweep that is cut short loses nothing. */
#include "address.h"
#include "entries.h"
#include "job.h"

#define FOLDER_FIELDS "jobs[name,color,lastBuild[number,timestamp]]"

enum { MAX_FOLDER_DEPTH = 16, HINT_DELAY_MILLISECONDS = 500 };

struct Sweep {
    GQueue folders; /* of names; the first is being listed */
    GQueue jobs;
    guint jobs_found;
    GPtrArray *idle_patterns; /* those that no job has fitted yet */
    guint unreadable;         /* jobs and folders */
    char *first_problem;
};

static Sweep *sweep_new(const Jenkins *jenkins)
{
    Sweep *sweep = g_new0(Sweep, 1);
    g_queue_push_tail(&sweep->folders, g_strdup(""));
    sweep->idle_patterns = g_ptr_array_new();
    for (const char *const *pattern = jenkins->patterns; *pattern; pattern++)
        g_ptr_array_add(sweep->idle_patterns, (char *)*pattern);
    return sweep;
}

void sweep_free(Sweep *sweep)
{
    g_queue_clear_full(&sweep->folders, g_free);
    g_queue_clear_full(&sweep->jobs, (GDestroyNotify)job_free);
    g_ptr_array_unref(sweep->idle_patterns);
    g_free(sweep->first_problem);
    g_free(sweep);
}

static void note_unreadable(Sweep *sweep, const char *problem)
{
    if (!sweep->unreadable++)
        sweep->first_problem = g_strdup(problem);
}

static int depth_of(const char *name)
{
    int depth = 0;
    for (; *name; name++)
        depth += *name == '/';
    return depth;
}

static void add_job(Sweep *sweep, const char *name, const json_t *folder, json_t *last_build)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.name = g_strdup(name),
                 .in_multibranch = is_multibranch_class(text_at(folder, "_class")),
                 .last_build = json_incref(last_build)};
    g_queue_push_tail(&sweep->jobs, job);
    sweep->jobs_found++;
    for (guint i = sweep->idle_patterns->len; i > 0; i--)
        if (pattern_names_job(sweep->idle_patterns->pdata[i - 1], name))
            g_ptr_array_remove_index(sweep->idle_patterns, i - 1);
}

/* Whatever its class, an item that has no colour and no builds is a folder. */
static void take_item(const Jenkins *jenkins, const char *folder_name, const json_t *folder,
                      const json_t *item)
{
    if (!find_text(item, "name"))
        return;
    g_autofree char *name =
        g_strconcat(folder_name, *folder_name ? "/" : "", text_at(item, "name"), NULL);
    json_t *last_build = json_object_get(item, "lastBuild");
    if (!last_build && !json_object_get(item, "color")) {
        if (folder_may_hold_watched(jenkins->patterns, name) && depth_of(name) < MAX_FOLDER_DEPTH)
            g_queue_push_tail(&jenkins->sweep->folders, g_steal_pointer(&name));
    } else if (job_is_watched(jenkins->patterns, name)) {
        add_job(jenkins->sweep, name, folder, last_build);
    }
}

static void folder_listed(void *context, Answer *answer)
{
    Flow *flow = context;
    Sweep *sweep = flow->jenkins->sweep;
    g_autofree char *name = g_queue_pop_head(&sweep->folders);
    const json_t *items = json_object_get(answer->json, "jobs");
    if (!*name && (answer->outcome == CM_GONE || (!answer->problem && !items)))
        answer_set_problem(answer, CM_REFUSED, "there is no list of jobs here; check url");
    if (answer->problem && (!*name || server_is_unavailable(answer))) {
        answer_fail(flow, answer);
    } else if (answer->problem && answer->outcome != CM_GONE) {
        g_autofree char *problem = g_strdup_printf("%s: %s", answer->address, answer->problem);
        note_unreadable(sweep, problem);
    }
    for (size_t i = 0; i < json_array_size(items); i++)
        take_item(flow->jenkins, name, answer->json, json_array_get(items, i));
}

static void list_folder(void *pointer)
{
    Flow *flow = pointer;
    g_autofree char *url =
        job_url(flow->core.site->url, g_queue_peek_head(&flow->jenkins->sweep->folders));
    jenkins_get(flow, url, FOLDER_FIELDS, folder_listed, flow);
}

/* A job in a folder that could not be listed might have fitted. */
static char *describe_idle_patterns(const Jenkins *jenkins)
{
    const Sweep *sweep = jenkins->sweep;
    if (sweep->jobs_found && (!sweep->idle_patterns->len || sweep->unreadable))
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "no job at %s fits", jenkins->site.url);
    for (guint i = 0; i < sweep->idle_patterns->len; i++)
        g_string_append_printf(text, "%s \"%s\"", i ? " or" : "",
                               (const char *)sweep->idle_patterns->pdata[i]);
    g_string_append(text, "; change `jobs`, or give the bot's account Job/Read");
    return g_string_free(text, FALSE);
}

static char *describe_unreadable(const Sweep *sweep)
{
    if (sweep->unreadable <= 1)
        return g_strdup(sweep->first_problem);
    return g_strdup_printf("%u jobs and folders cannot be read, such as %s", sweep->unreadable,
                           sweep->first_problem);
}

static void end_sweep(Flow *flow)
{
    Jenkins *jenkins = flow->jenkins;
    const Site *site = &jenkins->site;
    g_autofree char *idle = describe_idle_patterns(jenkins);
    g_autofree char *unreadable = describe_unreadable(jenkins->sweep);
    site->host->problem(site->source, "jobs", idle);
    site->host->problem(site->source, "reading", unreadable);
    site->host->status(site->source, "backfill", NULL);
    g_clear_pointer(&jenkins->sweep, sweep_free);
    json_t *source = flow_cursor(flow, SOURCE_CURSOR);
    if (!flag_at(source, "loaded"))
        flow_emit_backfill(flow, site_project(site));
    set_flag(source, "loaded", TRUE);
    flow_set_result(flow, jenkins->hinted ? CM_MORE : CM_DONE, NULL);
}

static void show_progress(Flow *flow)
{
    const Sweep *sweep = flow->jenkins->sweep;
    if (flag_at(flow_cursor(flow, SOURCE_CURSOR), "loaded"))
        return;
    g_autofree char *text =
        g_strdup_printf("read %u of the %u jobs found so far",
                        sweep->jobs_found - sweep->jobs.length, sweep->jobs_found);
    flow->core.site->host->status(flow->core.site->source, "backfill", text);
}

/* Schedules what the sweep does next, if this poll is to do it. */
static void advance(Flow *flow)
{
    Sweep *sweep = flow->jenkins->sweep;
    if (flow_has_failed(flow))
        g_clear_pointer(&flow->jenkins->sweep, sweep_free);
    if (!flow->jenkins->sweep)
        return;
    Job *job = g_queue_peek_head(&sweep->jobs);
    if (job && job->done) {
        if (job->problem)
            note_unreadable(sweep, job->problem);
        job_free(g_queue_pop_head(&sweep->jobs));
        job = g_queue_peek_head(&sweep->jobs);
    }
    show_progress(flow);
    if (flow->builds_read >= BUILDS_PER_POLL)
        flow_set_result(flow, CM_MORE, NULL);
    else if (job)
        job_visit(flow, job);
    else if (sweep->folders.length)
        flow_then_with(flow, list_folder, flow, NULL);
    else
        end_sweep(flow);
}

/* The pause lets a burst of webhooks share one sweep. */
static void wait_for_more_hints(void *flow)
{
    flow_sleep(flow, HINT_DELAY_MILLISECONDS);
}

void jenkins_poll(void *self, CmTask *task)
{
    Jenkins *jenkins = self;
    Flow *flow = jenkins_flow_new(jenkins, task);
    flow->core.conclude = advance;
    json_t *source = flow_cursor(flow, SOURCE_CURSOR);
    if (!number_at(source, "since")) {
        set_number(source, "since", seconds_now());
        flow_then_submit(flow);
    }
    if (!jenkins->sweep) {
        jenkins->sweep = sweep_new(jenkins);
        if (jenkins->hinted)
            flow_then_with(flow, wait_for_more_hints, flow, NULL);
        jenkins->hinted = FALSE;
    }
    flow_run(flow);
}

/* Walks the folders as a poll does, and visits no job. */
static void advance_check(Flow *flow)
{
    const Sweep *sweep = flow->jenkins->sweep;
    if (flow_has_failed(flow))
        return;
    if (sweep->folders.length) {
        flow_then_with(flow, list_folder, flow, NULL);
        return;
    }
    g_autofree char *idle = describe_idle_patterns(flow->jenkins);
    g_autofree char *count = g_strdup_printf("%u %s to watch", sweep->jobs_found,
                                             sweep->jobs_found == 1 ? "job" : "jobs");
    g_autofree char *finding = g_strjoin(", but ", count, idle, NULL);
    flow_set_result(flow, sweep->jobs_found ? CM_DONE : CM_REFUSED,
                    sweep->jobs_found ? finding : idle);
}

void jenkins_check(void *self, CmTask *task)
{
    Jenkins *jenkins = self;
    Flow *flow = jenkins_flow_new(jenkins, task);
    flow->core.conclude = advance_check;
    g_clear_pointer(&jenkins->sweep, sweep_free);
    jenkins->sweep = sweep_new(jenkins);
    flow_run(flow);
}
