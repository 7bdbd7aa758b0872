#include "github/publishing/rerun.h"

#include "github/publishing/writes.h"

static void on_rerun(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (!reply_is_success(reply))
        reply_fail(flow, reply);
}

/* Only a first attempt is run again, so a lost reply or a lost database starts no third. */
static void on_run(Flow *flow, const Reply *reply, json_t *data G_GNUC_UNUSED)
{
    if (reply_is_missing(reply)) {
        flow_fail(flow, CM_GONE, "%s no longer exists", flow->action->report);
    } else if (!reply_is_success(reply)) {
        reply_fail(flow, reply);
    } else if (number_at(reply->json, "run_attempt") <= 1) {
        g_autofree char *url = g_strconcat(reply->url, "/rerun-failed-jobs", NULL);
        json_auto_t *body = json_object();
        write_to(flow, (Call){.method = "POST",
                              .url = url,
                              .body = body,
                              .answers_nothing = TRUE,
                              .repeats_badly = TRUE,
                              .handler = on_rerun});
    }
}

void rerun_failed_jobs(Flow *flow, json_t *run)
{
    g_autofree char *url =
        g_strdup_printf("/actions/runs/%" JSON_INTEGER_FORMAT, json_integer_value(run));
    if (flow->github->gitea)
        flow_fail(flow, CM_REFUSED, "Gitea has no request that runs a job again");
    else
        api_call(flow, &(Call){.url = url, .lenient = TRUE, .handler = on_run});
}
