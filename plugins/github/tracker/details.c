#include "github/tracker/details.h"

#include "github/api/api.h"
#include "github/tracker/repository.h"

enum { REFRESH_SECONDS = 3600 };

static const char *const codeowners_paths[] = {
    "/contents/.github/CODEOWNERS",
    "/contents/CODEOWNERS",
    "/contents/docs/CODEOWNERS",
    "/contents/.gitea/CODEOWNERS",
};

static void read_labels(Flow *flow, const char *url, json_t *project);

static void on_labels(Flow *flow, const Reply *reply, json_t *project)
{
    size_t i;
    json_t *label;
    json_array_foreach (reply->json, i, label)
        json_array_append_new(json_object_get(project, "labels"),
                              json_string(text_at(label, "name")));
    if (reply->next)
        read_labels(flow, reply->next, project);
}

static void read_labels(Flow *flow, const char *url, json_t *project)
{
    api_call(
        flow,
        &(Call){.url = url, .list = TRUE, .lenient = TRUE, .handler = on_labels, .data = project});
}

static void on_text(Flow *flow G_GNUC_UNUSED, const Reply *reply, json_t *project)
{
    copy_text(project, "codeowners", reply->json, "content");
}

/* A file of over a megabyte comes with no content, and must be asked for as plain text. */
static void on_codeowners(Flow *flow, const Reply *reply, json_t *project)
{
    if (!reply_is_success(reply))
        return;
    if (g_str_equal(text_at(reply->json, "encoding"), "none")) {
        api_call(flow,
                 &(Call){.url = reply->url, .raw = TRUE, .handler = on_text, .data = project});
        return;
    }
    gsize length = 0;
    g_autofree char *bytes = (char *)g_base64_decode(text_at(reply->json, "content"), &length);
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length);
    set_text(project, "codeowners", text);
}

static void try_codeowners(Flow *flow, json_t *attempt)
{
    json_t *project = json_object_get(attempt, "project");
    if (json_is_null(json_object_get(project, "codeowners")))
        api_call(flow, &(Call){.url = text_at(attempt, "path"),
                               .lenient = TRUE,
                               .handler = on_codeowners,
                               .data = project});
}

/* The digest spares the host an hourly event that changes nothing. */
static void emit_if_changed(Flow *flow, json_t *project)
{
    char *text = json_dumps(project, JSON_COMPACT);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    free(text);
    json_t *cursor = repository_cursor(flow, "details");
    if (!g_str_equal(digest, text_at(cursor, "digest")))
        flow_emit(flow, "project", json_incref(project));
    set_text(cursor, "digest", digest);
    flow->repository->details_due_at = seconds_now() + REFRESH_SECONDS;
}

void details_refresh(Flow *flow, json_t *data G_GNUC_UNUSED)
{
    if (seconds_now() < flow->repository->details_due_at)
        return;
    json_auto_t *project =
        json_pack("{sss[]sn}", "project", repository_name(flow), "labels", "codeowners");
    g_autofree char *query = api_page_query(flow, FULL_PAGE);
    g_autofree char *url = g_strconcat("/labels?", query, NULL);
    read_labels(flow, url, project);
    for (size_t i = 0; i < G_N_ELEMENTS(codeowners_paths) - !flow->github->gitea; i++) {
        json_auto_t *attempt = json_pack("{sssO}", "path", codeowners_paths[i], "project", project);
        flow_then(flow, try_codeowners, attempt);
    }
    flow_then(flow, emit_if_changed, project);
}
