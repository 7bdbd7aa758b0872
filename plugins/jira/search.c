#include "search.h"

typedef struct {
    Flow *flow;
    char *server_path;
    char *cloud_path;
    AnswerHandler done;
    void *context;
} Search;

static void search_free(void *pointer)
{
    Search *search = pointer;
    g_free(search->server_path);
    g_free(search->cloud_path);
    g_free(search);
}

json_t *search_issues(const Answer *answer)
{
    return json_object_get(answer->json, "issues");
}

gboolean search_has_more(const Jira *jira, const Answer *answer, gint64 offset)
{
    gint64 count = (gint64)json_array_size(search_issues(answer));
    if (jira->cloud)
        return count && find_text(answer->json, "nextPageToken");
    return count && offset + count < number_at(answer->json, "total");
}

static void request_page(void *pointer);

static void page_arrived(void *context, Answer *answer)
{
    Search *search = context;
    if (answer->status == 410 && !search->flow->jira->cloud) {
        search->flow->jira->cloud = TRUE;
        request_page(search);
        return;
    }
    if (answer->outcome == CM_GONE)
        answer_set_problem(answer, CM_REFUSED, "there is no Jira search here; check url");
    if (!answer->problem && !json_is_array(search_issues(answer)))
        answer_set_problem(answer, CM_RETRY, "the reply has no list of issues");
    search->done(search->context, answer);
}

static void request_page(void *pointer)
{
    Search *search = pointer;
    jira_get(search->flow, search->flow->jira->cloud ? search->cloud_path : search->server_path,
             page_arrived, search);
}

static void append_parameter(GString *path, const char *name, const char *value)
{
    g_string_append_printf(path, "&%s=", name);
    g_string_append_uri_escaped(path, value, ",", FALSE);
}

static GString *search_path(const char *resource, const SearchTerms *terms)
{
    GString *path = g_string_new(resource);
    g_string_append_printf(path, "?maxResults=%d", PAGE_ISSUES);
    append_parameter(path, "jql", terms->jql);
    append_parameter(path, "fields", terms->fields);
    return path;
}

void search_then(Flow *flow, const SearchTerms *terms, AnswerHandler done, void *context)
{
    GString *server = search_path("search", terms);
    g_string_append_printf(server, "&startAt=%" G_GINT64_FORMAT, terms->offset);
    if (terms->lenient)
        append_parameter(server, "validateQuery", "false");
    GString *cloud = search_path("search/jql", terms);
    if (terms->token)
        append_parameter(cloud, "nextPageToken", terms->token);
    Search *search = g_new(Search, 1);
    *search =
        (Search){flow, g_string_free(server, FALSE), g_string_free(cloud, FALSE), done, context};
    flow_then_with(flow, request_page, search, search_free);
}
