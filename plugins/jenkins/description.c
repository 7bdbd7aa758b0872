/* The bot's "comment" on a build is a block in its description, from the marker to END_LINE. */
#include "address.h"
#include "jenkins.h"

#include <string.h>

#define END_LINE "[/crashmatch]"
#define COMMENT_ID "description"

typedef struct {
    Client client;
    const CmAction *action;
    char *url;
    char *block;
    char *form;
    gboolean sent_crumb;
} Edit;

static void post(Edit *edit, const char *crumb, const char *cookie);

static void edit_free(void *pointer)
{
    Edit *edit = pointer;
    client_clear(&edit->client);
    g_free(edit->url);
    g_free(edit->block);
    g_free(edit->form);
    g_free(edit);
}

/* If a person removed the last line, only the marker is known to be the bot's. */
static const char *end_of_block(const char *start, const char *marker)
{
    const char *end = strstr(start, "\n" END_LINE);
    return end ? end + strlen("\n" END_LINE) : start + strlen(marker);
}

static char *with_block(const char *description, const char *marker, const char *block)
{
    const char *start = strstr(description, marker);
    if (!start)
        return g_strconcat(description, *description ? "\n\n" : "", block, NULL);
    return g_strdup_printf("%.*s%s%s", (int)(start - description), description, block,
                           end_of_block(start, marker));
}

static const char *description_in(const Client *client)
{
    const char *description = find_text(client->reply, "description");
    return description ? description : "";
}

static void get_description(Edit *edit, CmCallback done)
{
    g_autofree char *url = api_url(edit->url, "description");
    client_get_json(&edit->client, url, 0, done, edit);
}

static void written_back(void *context)
{
    Edit *edit = context;
    if (!edit->client.problem && !strstr(description_in(&edit->client), edit->block))
        client_set_problem(&edit->client, CM_RETRY,
                           "the description was not saved; the server may want a login");
    if (edit->client.problem)
        client_give_up(&edit->client);
    else
        client_finish(&edit->client, CM_DONE, COMMENT_ID);
}

static void crumb_arrived(void *context)
{
    Edit *edit = context;
    const char *field = find_text(edit->client.reply, "crumbRequestField");
    const char *value = find_text(edit->client.reply, "crumb");
    g_autofree char *crumb = field && value ? g_strconcat(field, ": ", value, NULL) : NULL;
    g_autofree char *cookie =
        edit->client.cookie ? g_strconcat("Cookie: ", edit->client.cookie, NULL) : NULL;
    edit->sent_crumb = TRUE;
    post(edit, crumb && !strpbrk(crumb, "\r\n") ? crumb : NULL, cookie);
}

/* Success is a redirect, and so is a demand to log in: only reading the text back tells. */
static void posted(void *context, const CmResponse *response)
{
    Edit *edit = context;
    if (response->status == 403 && !edit->sent_crumb) {
        g_autofree char *url = g_strconcat(edit->client.site->url, "crumbIssuer/api/json", NULL);
        client_get_json(&edit->client, url, 0, crumb_arrived, edit);
    } else if (response->status / 100 == 3 || client_accept(&edit->client, response)) {
        get_description(edit, written_back);
    } else {
        client_give_up(&edit->client);
    }
}

static void post(Edit *edit, const char *crumb, const char *cookie)
{
    const Site *site = edit->client.site;
    const char *const headers[] = {"Content-Type: application/x-www-form-urlencoded; charset=UTF-8",
                                   crumb, cookie, NULL};
    g_autofree char *url = g_strconcat(edit->url, "submitDescription", NULL);
    CmRequest request = {.size = sizeof request,
                         .method = "POST",
                         .url = url,
                         .headers = headers,
                         .authorization = site->authorization,
                         .body = edit->form,
                         .body_length = strlen(edit->form)};
    client_begin(&edit->client, url);
    site->host->request(edit->client.task, &request, NULL, posted, edit);
}

static void description_arrived(void *context)
{
    Edit *edit = context;
    const CmAction *action = edit->action;
    const char *description = description_in(&edit->client);
    gboolean found = strstr(description, action->marker) != NULL;
    if (edit->client.problem) {
        client_give_up(&edit->client);
    } else if (action->type == CM_FIND_COMMENT) {
        client_finish(&edit->client, CM_DONE, found ? COMMENT_ID : NULL);
    } else if (action->type == CM_EDIT_COMMENT && !found) {
        client_finish(&edit->client, CM_GONE, "a person removed the bot's text");
    } else {
        const char *gap = g_str_has_suffix(action->text, "\n") ? "" : "\n";
        edit->block = g_strconcat(action->text, gap, END_LINE, NULL);
        g_autofree char *text = with_block(description, action->marker, edit->block);
        g_autofree char *escaped = g_uri_escape_string(text, NULL, FALSE);
        edit->form = g_strconcat("description=", escaped, NULL);
        post(edit, NULL, NULL);
    }
}

void jenkins_publish(void *self, CmTask *task, const CmAction *action)
{
    Site *site = &((Jenkins *)self)->site;
    if (!g_str_has_prefix(action->report, site->url)) {
        site->host->finish(task, CM_REFUSED, "only this server's build descriptions can be written",
                           0);
        return;
    }
    Edit *edit = g_new(Edit, 1);
    *edit = (Edit){
        .client = {.site = site, .task = task}, .action = action, .url = g_strdup(action->report)};
    site->host->own(task, edit, edit_free);
    get_description(edit, description_arrived);
}
