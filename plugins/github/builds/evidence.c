#include "github/builds/evidence.h"

#include "github/api/api.h"
#include "github/api/download.h"
#include "github/api/quota.h"
#include "github/builds/jobs.h"
#include "github/builds/passes.h"

enum { MAX_LISTED_ARTIFACTS = 1000, MAX_ARTIFACTS_OF_A_JOB = 4, MAX_ANNOTATIONS = 10 };

static void add_note(json_t *job, const char *note)
{
    g_autofree char *notes = g_strconcat(text_at(job, "notes"), note, "\n", NULL);
    set_text(job, "notes", notes);
}

/* `part` has the `job`, the `source` to download, the attachment's `name` and `url`, and
 * `overdue`. A log has the job's `key`, and an artifact is `limited`. */
static void on_download(Flow *flow, const Answer *answer, json_t *part)
{
    json_t *job = json_object_get(part, "job");
    if (!answer->problem) {
        set_text(answer->json, "name", text_at(part, "name"));
        set_text(answer->json, "url", find_text(part, "url"));
        json_array_append(list_at(job, "attachments"), answer->json);
        return;
    }
    if (answer->outcome == CM_REFUSED && !answer->status) {
        download_warn_of_limits(flow, answer);
    } else if (answer->outcome != CM_GONE) {
        /* A spent quota answers 403 too, so even that may pass. */
        if (!flag_at(part, "overdue")) {
            answer_fail(flow, answer);
            flow->core.outcome = answer->outcome == CM_WAIT ? CM_WAIT : CM_RETRY;
            return;
        }
        answer_warn(flow, answer);
    }
    g_autofree char *note =
        g_strdup_printf("The %s %s.", text_at(part, "name"),
                        answer->status == HTTP_GONE ? "has expired" : "could not be read");
    add_note(job, note);
}

static void read_part(Flow *flow, json_t *part)
{
    if (quota_is_low(flow)) {
        add_note(json_object_get(part, "job"), "Evidence was left unread, to spare the quota.");
        return;
    }
    const char *key = find_text(part, "key");
    if (key)
        passes_show_host(flow, key);
    download(flow, &(Download){.url = text_at(part, "source"),
                               .with_token = TRUE,
                               .limited = flag_at(part, "limited"),
                               .job = key,
                               .result = CM_JOB_FAILED,
                               .handler = on_download,
                               .data = part});
}

static json_t *new_part(const json_t *reading, json_t *job, const char *name, const char *source)
{
    json_t *part =
        json_pack("{sOsssb}", "job", job, "source", source, "overdue", flag_at(reading, "overdue"));
    set_text(part, "name", name);
    set_text(part, "url", find_text(job, "html_url"));
    return part;
}

static void on_annotations(Flow *flow G_GNUC_UNUSED, const Reply *reply, json_t *job)
{
    size_t i;
    json_t *annotation;
    json_array_foreach (reply->json, i, annotation)
        if (g_str_equal(text_at(annotation, "annotation_level"), "failure"))
            add_note(job, text_at(annotation, "message"));
}

/* A job whose runner was lost, or never started, has its cause there and in no log. */
static void read_annotations_if_unexplained(Flow *flow, json_t *job)
{
    size_t i;
    json_t *step;
    json_array_foreach (json_object_get(job, "steps"), i, step)
        if (job_has_failed(step))
            return;
    g_autofree char *size = api_page_query(flow, MAX_ANNOTATIONS);
    g_autofree char *url = g_strdup_printf("/check-runs/%" G_GINT64_FORMAT "/annotations?%s",
                                           number_at(job, "id"), size);
    if (!quota_is_low(flow))
        api_call(flow, &(Call){.url = url,
                               .list = TRUE,
                               .lenient = TRUE,
                               .hears_failures = TRUE,
                               .handler = on_annotations,
                               .data = job});
}

static gboolean is_wanted(const Flow *flow, const json_t *artifact)
{
    g_autofree char *name = g_ascii_strdown(text_at(artifact, "name"), -1);
    const Site *site = &flow->github->site;
    return (site_list_matches(site, "artifacts", name) ||
            site_list_matches(site, "artifacts", text_at(artifact, "name"))) &&
           !flag_at(artifact, "expired") &&
           number_at(artifact, "size_in_bytes") <= (gint64)download_limit(flow);
}

static void read_artifacts(Flow *flow, json_t *reading)
{
    size_t i;
    json_t *artifact;
    json_array_foreach (json_object_get(reading, "artifacts"), i, artifact) {
        json_t *job = is_wanted(flow, artifact)
                          ? jobs_find_uploader(json_object_get(reading, "jobs"), artifact)
                          : NULL;
        gint64 room = number_at(job, "room for artifacts");
        if (room <= 0)
            continue;
        set_number(job, "room for artifacts", room - 1);
        g_autofree char *name = g_strconcat("artifact ", text_at(artifact, "name"), NULL);
        g_autofree char *url =
            g_strdup_printf("%s/repos/%s/actions/artifacts/%" G_GINT64_FORMAT "/zip",
                            flow->github->api, repository_name(flow), number_at(artifact, "id"));
        json_auto_t *part = new_part(reading, job, name, url);
        set_flag(part, "limited", TRUE);
        flow_then(flow, read_part, part);
    }
}

void evidence_read(Flow *flow, json_t *reading)
{
    const json_t *failed = json_object_get(reading, "failed");
    size_t i;
    json_t *job;
    json_array_foreach (failed, i, job) {
        g_autofree char *url = job_log_url(flow, job);
        json_auto_t *part = new_part(reading, job, "log", url);
        set_text(part, "key", find_text(job, "key"));
        set_number(job, "room for artifacts", MAX_ARTIFACTS_OF_A_JOB);
        flow_then(flow, read_part, part);
        flow_then(flow, read_annotations_if_unexplained, job);
    }
    if (!json_array_size(failed) || !download_limit(flow) || flag_at(reading, "overdue") ||
        !*site_list(&flow->github->site, "artifacts"))
        return;
    g_autofree char *url =
        g_strdup_printf("/actions/runs/%" G_GINT64_FORMAT "/artifacts", number_at(reading, "run"));
    api_collect(flow, url, "artifacts", MAX_LISTED_ARTIFACTS, list_at(reading, "artifacts"));
    flow_then(flow, read_artifacts, reading);
}
