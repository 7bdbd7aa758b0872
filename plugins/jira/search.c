#include "search.h"

void search_init(Search *search, Jira *jira, CmTask *task)
{
    *search = (Search){.jira = jira, .client = {.site = &jira->site, .task = task}};
}

void search_clear(Search *search)
{
    client_clear(&search->client);
    g_free(search->cloud_url);
}

json_t *search_issues(const Search *search)
{
    return json_object_get(search->client.reply, "issues");
}

gboolean search_has_more(const Search *search, gint64 offset)
{
    const json_t *reply = search->client.reply;
    gint64 count = (gint64)json_array_size(search_issues(search));
    if (search->jira->cloud)
        return count && find_text(reply, "nextPageToken");
    return count && offset + count < number_at(reply, "total");
}

static void page_arrived(void *context)
{
    Search *search = context;
    Client *client = &search->client;
    if (client->status == 410 && !search->jira->cloud) {
        search->jira->cloud = TRUE;
        client_get_json(client, search->cloud_url, 0, page_arrived, search);
        return;
    }
    if (client->outcome == CM_GONE)
        client->outcome = CM_REFUSED;
    if (!client->problem && !json_is_array(search_issues(search)))
        client_set_problem(client, CM_RETRY, "the reply has no list of issues");
    search->done(search->context);
}

static void append_parameter(GString *url, const char *name, const char *value)
{
    g_string_append_printf(url, "&%s=", name);
    g_string_append_uri_escaped(url, value, ",", FALSE);
}

static GString *search_url(const Search *search, const char *path, const Query *query)
{
    GString *url = g_string_new(search->jira->site.url);
    g_string_append_printf(url, "rest/api/2/%s?maxResults=%d", path, PAGE_ISSUES);
    append_parameter(url, "jql", query->jql);
    append_parameter(url, "fields", query->fields);
    return url;
}

void search_run(Search *search, const Query *query, CmCallback done, void *context)
{
    g_autoptr(GString) server = search_url(search, "search", query);
    g_string_append_printf(server, "&startAt=%" G_GINT64_FORMAT, query->offset);
    if (query->lenient)
        append_parameter(server, "validateQuery", "false");
    GString *cloud = search_url(search, "search/jql", query);
    if (query->token)
        append_parameter(cloud, "nextPageToken", query->token);
    g_free(search->cloud_url);
    search->cloud_url = g_string_free(cloud, FALSE);
    search->done = done;
    search->context = context;
    client_get_json(&search->client, search->jira->cloud ? search->cloud_url : server->str, 0,
                    page_arrived, search);
}
