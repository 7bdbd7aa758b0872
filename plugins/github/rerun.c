#include "rerun.h"

#include "writes.h"

static void on_rerun(Job *job, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (!reply_is_success(reply))
        api_fail(job, reply);
}

/* Only a first attempt is run again, so a lost reply or a lost database starts no third. */
static void on_run(Job *job, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (reply_is_missing(reply)) {
        job_fail(job, CM_GONE, "%s no longer exists", job->action->report);
    } else if (!reply_is_success(reply)) {
        api_fail(job, reply);
    } else if (number_at(reply->json, "run_attempt") <= 1) {
        g_autofree char *url = g_strconcat(reply->url, "/rerun-failed-jobs", NULL);
        json_auto_t *body = json_object();
        write_to(job, (Call){.method = "POST",
                             .url = url,
                             .body = body,
                             .answers_nothing = TRUE,
                             .repeats_badly = TRUE,
                             .handler = on_rerun});
    }
}

void rerun_failed_jobs(Job *job, json_t *run)
{
    g_autofree char *url =
        g_strdup_printf("/actions/runs/%" JSON_INTEGER_FORMAT, json_integer_value(run));
    if (job->github->gitea)
        job_fail(job, CM_REFUSED, "Gitea has no request that runs a job again");
    else
        api_call(job, &(Call){.url = url, .lenient = TRUE, .handler = on_run});
}
