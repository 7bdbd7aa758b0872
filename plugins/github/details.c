#include "details.h"

#include "api.h"
#include "repository.h"

enum { REFRESH_SECONDS = 3600, PAGE_SIZE = 100 };

static const char *const codeowners_paths[] = {
    "/contents/.github/CODEOWNERS",
    "/contents/CODEOWNERS",
    "/contents/docs/CODEOWNERS",
    "/contents/.gitea/CODEOWNERS",
};

static void read_labels(Job *job, const char *url, json_t *project);

static void on_labels(Job *job, const Reply *reply, json_t *project)
{
    size_t i;
    json_t *label;
    json_array_foreach (reply->json, i, label)
        json_array_append_new(json_object_get(project, "labels"),
                              json_string(text_at(label, "name")));
    if (reply->next)
        read_labels(job, reply->next, project);
}

static void read_labels(Job *job, const char *url, json_t *project)
{
    api_call(
        job,
        &(Call){.url = url, .list = TRUE, .lenient = TRUE, .handler = on_labels, .data = project});
}

static void on_text(Job *job G_GNUC_UNUSED, const Reply *reply, json_t *project)
{
    copy_text(project, "codeowners", reply->json, "content");
}

/* A file of over a megabyte comes with no content, and must be asked for as plain text. */
static void on_codeowners(Job *job, const Reply *reply, json_t *project)
{
    if (!reply_is_success(reply))
        return;
    if (g_str_equal(text_at(reply->json, "encoding"), "none")) {
        api_call(job, &(Call){.url = reply->url, .raw = TRUE, .handler = on_text, .data = project});
        return;
    }
    gsize length = 0;
    g_autofree char *bytes = (char *)g_base64_decode(text_at(reply->json, "content"), &length);
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length);
    set_text(project, "codeowners", text);
}

static void try_codeowners(Job *job, json_t *attempt)
{
    json_t *project = json_object_get(attempt, "project");
    if (json_is_null(json_object_get(project, "codeowners")))
        api_call(job, &(Call){.url = text_at(attempt, "path"),
                              .lenient = TRUE,
                              .handler = on_codeowners,
                              .data = project});
}

/* The digest spares the host an hourly event that changes nothing. */
static void emit_if_changed(Job *job, json_t *project)
{
    char *text = json_dumps(project, JSON_COMPACT);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    free(text);
    json_t *cursor = job_cursor(job, "details");
    if (!g_str_equal(digest, text_at(cursor, "digest")))
        job_emit(job, "project", json_incref(project));
    set_text(cursor, "digest", digest);
    job->repository->details_due_at = seconds_now() + REFRESH_SECONDS;
}

void details_refresh(Job *job, json_t *data G_GNUC_UNUSED)
{
    if (seconds_now() < job->repository->details_due_at)
        return;
    json_auto_t *project =
        json_pack("{sss[]sn}", "project", repository_name(job), "labels", "codeowners");
    g_autofree char *query = api_page_query(job, PAGE_SIZE);
    g_autofree char *url = g_strconcat("/labels?", query, NULL);
    read_labels(job, url, project);
    for (size_t i = 0; i < G_N_ELEMENTS(codeowners_paths) - !job->github->gitea; i++) {
        json_auto_t *attempt = json_pack("{sssO}", "path", codeowners_paths[i], "project", project);
        job_then(job, try_codeowners, attempt);
    }
    job_then(job, emit_if_changed, project);
}
