#include "github/builds/passes.h"

#include "github/api/download.h"
#include "github/api/quota.h"
#include "github/builds/jobs.h"

enum { MAX_JOBS = 2000 };

/* By key: the job's `id`, and the id and time of the last that was `shown`. A webhook and a poll
 * may overwrite each other's entries, which costs at most a download. */
static json_t *passes(Flow *flow)
{
    return repository_cursor(flow, "passes");
}

void passes_note(Flow *flow, const char *key, const json_t *job)
{
    json_t *all = passes(flow);
    json_t *pass = object_at(all, key);
    set_number(pass, "id", MAX(number_at(pass, "id"), number_at(job, "id")));
    if (json_object_size(all) > MAX_JOBS)
        json_object_del(all, json_object_iter_key(json_object_iter(all)));
}

/* A failed log can be read without it, so a problem is not tried again. */
static void on_log(Flow *flow G_GNUC_UNUSED, const Answer *answer G_GNUC_UNUSED, json_t *pass)
{
    set_number(pass, "shown", number_at(pass, "id"));
    set_number(pass, "shown_at", seconds_now());
}

void passes_show_host(Flow *flow, const char *key)
{
    json_t *pass = json_object_get(passes(flow), key);
    if (number_at(pass, "id") == number_at(pass, "shown") || !quota_can_spare(flow, 1) ||
        seconds_now() < number_at(pass, "shown_at") + SECONDS_PER_DAY)
        return;
    g_autofree char *url = job_log_url(flow, pass);
    download(flow, &(Download){.url = url,
                               .with_token = TRUE,
                               .job = key,
                               .result = CM_JOB_PASSED,
                               .handler = on_log,
                               .data = pass});
}
