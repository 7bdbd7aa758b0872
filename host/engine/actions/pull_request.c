/* One comment on a pull request, over all jobs of its newest commit. */
#include "engine/actions/actions.h"

#include <string.h>

#include "model/text.h"
#include "reply/pull_request_comment.h"
#include "store/passed_runs.h"
#include "store/runs.h"

static char *project_of(const char *pull_request)
{
    return g_strndup(pull_request, strcspn(pull_request, "#"));
}

/* Nothing of a run that may not be shown there counts, not even its commit. */
static GPtrArray *runs_to_show(Engine *engine, const char *pull_request, const Project *home)
{
    GPtrArray *runs = runs_of_pull_request(engine->store, pull_request);
    for (guint i = runs->len; i-- > 0;) {
        const Report *run = runs->pdata[i];
        const Policy *policy = engine_policy(engine, run->source);
        if (!policy || !policy->comment_on_pull_requests || run->private > home->private)
            g_ptr_array_remove_index(runs, i);
    }
    return runs;
}

static gboolean is_of(const Report *run, const char *commit)
{
    return !run->commit || !commit || g_str_equal(run->commit, commit);
}

/* Each job's last run on the commit, or else its last on any. */
static GPtrArray *deciding_runs(const GPtrArray *all, const char *commit)
{
    GPtrArray *runs = g_ptr_array_new();
    for (gboolean current = FALSE; current <= TRUE; current++)
        for (guint i = 0; i < all->len; i++)
            if (is_of(all->pdata[i], commit) == current)
                g_ptr_array_add(runs, all->pdata[i]);
    runs_keep_last_of_each_job(runs);
    return runs;
}

/* FALSE while the commit has no result, or a failed run waits for its triage. */
static gboolean gather_results(Engine *engine, const GPtrArray *all, JobResults *results)
{
    g_autoptr(GPtrArray) runs = deciding_runs(all, results->commit);
    gboolean has_result = FALSE;
    for (guint i = 0; i < runs->len; i++) {
        Report *run = runs->pdata[i];
        has_result |= is_of(run, results->commit);
        if (report_is_passed_run(run))
            continue;
        if (!is_of(run, results->commit)) {
            names_add(results->awaited, run->job ? run->job : run->id);
            continue;
        }
        Triage *triage = finished_triage(engine, run->id);
        if (!triage)
            return FALSE;
        g_ptr_array_add(results->runs, run);
        g_ptr_array_add(results->triages, triage);
    }
    return has_result;
}

static gboolean has_new_run(Engine *engine, const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        if (is_new_run(engine, runs->pdata[i]))
            return TRUE;
    return FALSE;
}

static gboolean plan(Engine *engine, const Policy *policy, Dispatch *dispatch)
{
    const char *id = dispatch->item->destination;
    g_autoptr(Reply) reply = store_reply(engine->store, id);
    if (reply->quiet || reply->comment_deleted)
        return FALSE;
    g_autofree char *project = project_of(id);
    g_autoptr(Project) home = store_project(engine->store, project);
    g_autoptr(GPtrArray) all = runs_to_show(engine, id, home);
    g_autofree char *commit = runs_newest_commit(engine->store, id, all);
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    g_autoptr(GPtrArray) triages = g_ptr_array_new_with_free_func((GDestroyNotify)triage_free);
    g_autoptr(GPtrArray) awaited = names_new();
    JobResults results = {commit, failed, triages, awaited};
    if (!gather_results(engine, all, &results))
        return FALSE;

    /* With nothing to report, it still looks for a comment whose reply was lost, to correct it. */
    gboolean stands = reply->comment_id || (policy->post ? reply->sent : reply->printed);
    gboolean may_stand = policy->post && !dispatch->searched && has_new_run(engine, all);
    if (!stands && !may_stand && !has_new_run(engine, failed))
        return FALSE;

    StoreView view = {engine->store, home->private ? AUDIENCE_PRIVATE : AUDIENCE_PUBLIC};
    Venue venue = venue_in(project, policy, &view);
    Writer writer = {g_string_new(NULL), policy->markup, engine->redactor};
    write_pull_request_comment(&writer, &venue, &results);
    dispatch_set_text(dispatch, &writer);
    dispatch->digest = dispatch_keep(
        dispatch, g_compute_checksum_for_string(G_CHECKSUM_SHA1, dispatch->action.text, -1));
    own_comment_plan(policy, reply, dispatch);
    dispatch->counts_toward_cap = !stands;
    if (policy->post)
        return g_strcmp0(reply->sent, dispatch->digest) != 0;
    if (g_strcmp0(reply->printed, dispatch->digest) == 0)
        return FALSE;
    dispatch->action.type = stands ? CM_EDIT_COMMENT : CM_CREATE_COMMENT;
    g_free(reply->printed);
    reply->printed = g_strdup(dispatch->digest);
    store_put_reply(engine->store, reply);
    return TRUE;
}

const ActionKind pull_request_action = {plan, own_comment_record};

void pull_request_offer(Engine *engine, const char *pull_request)
{
    g_autofree char *project = project_of(pull_request);
    const Policy *forge = tracker_policy(engine, project);
    if (forge && policy_offers(forge, CM_CREATE_COMMENT) &&
        runs_pull_request_has_failed(engine->store, pull_request))
        action_offer(engine, forge, &pull_request_action,
                     (OutboxItem){.subject = (char *)pull_request,
                                  .destination = (char *)pull_request,
                                  .action = OUTBOX_PULL_REQUEST});
}
