#include "batch.h"

#include "audit.h"
#include "issue.h"
#include "search.h"

enum { MAX_ATTACHMENTS = 10, MAX_COMMENTS = 5000 };

void batch_init(Batch *batch, Flow *flow)
{
    *batch = (Batch){.flow = flow,
                     .projects = json_array(),
                     .incomplete = json_array(),
                     .issues = json_object(),
                     .backports = json_object(),
                     .wanted = json_array(),
                     .parts = json_array()};
}

void batch_clear(Batch *batch)
{
    json_t *const owned[] = {batch->projects,  batch->incomplete, batch->issues,
                             batch->backports, batch->wanted,     batch->parts};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        json_decref(owned[i]);
}

static Site *site_of(const Batch *batch)
{
    return batch->flow->core.site;
}

void batch_add_key(Batch *batch, const char *key)
{
    if (is_issue_key(key) && !json_object_get(batch->issues, key))
        list_add_text(batch->wanted, key);
}

void batch_add_issues(Batch *batch, const json_t *issues)
{
    for (size_t i = 0; i < json_array_size(issues); i++) {
        json_t *issue = json_array_get(issues, i);
        const char *key = find_text(issue, "key");
        if (!is_issue_key(key) || !json_is_object(json_object_get(issue, "fields"))) {
            g_autofree char *url =
                g_strconcat(site_of(batch)->url, "browse/", key ? key : "?", NULL);
            site_warn_once(site_of(batch), url, "skipped an issue that lacks a key or fields");
        } else if (!issue_is_backport(issue)) {
            json_object_set(batch->issues, key, issue);
        } else if (!json_object_get(batch->backports, key)) {
            json_object_set(batch->backports, key, issue);
            batch_add_key(batch, issue_backported(issue));
        }
    }
}

/* Searches for some of the wanted keys that `known` lacks. Returns FALSE if none is left. */
static gboolean search_wanted(Batch *batch, const json_t *known, const char *fields,
                              AnswerHandler done)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int count = 0; count < KEYS_PER_SEARCH && json_array_size(batch->wanted);) {
        size_t last = json_array_size(batch->wanted) - 1;
        const char *key = json_string_value(json_array_get(batch->wanted, last));
        if (!json_object_get(known, key))
            g_string_append_printf(keys, "%s%s", count++ ? "," : "", key);
        json_array_remove(batch->wanted, last);
    }
    if (!keys->len)
        return FALSE;
    g_autofree char *jql = g_strdup_printf("key in (%s)", keys->str);
    search_then(batch->flow, &(SearchTerms){.jql = jql, .fields = fields, .lenient = TRUE}, done,
                batch);
    return TRUE;
}

static const char *id_of_part(const json_t *list, size_t place)
{
    return find_text(json_array_get(list, place), "id");
}

/* Follows a move to another project, and removes the comments and files that are gone. */
static void track_changes(Batch *batch, const json_t *event)
{
    const char *key = find_text(event, "id");
    const char *old_key = find_text(batch->held, "key");
    if (!old_key)
        audit_enrol(batch->flow, issue_id(batch->issue));
    else if (!g_str_equal(old_key, key))
        flow_emit(batch->flow, "move", json_pack("{ss ss}", "report", old_key, "to", key));
    json_auto_t *now = json_pack("{ss s{}}", "key", key, "parts");
    json_t *parts = json_object_get(now, "parts");
    const json_t *comments = json_object_get(event, "comments");
    for (size_t i = 0; i < json_array_size(comments); i++)
        json_object_set_new(parts, id_of_part(comments, i), json_integer(1));
    for (size_t i = 0; i < json_array_size(batch->parts); i++)
        json_object_set_new(parts, id_of_part(batch->parts, i), json_integer(1));
    const char *id = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(batch->held, "parts"), id, value) {
        if (json_object_get(parts, id))
            continue;
        if (list_has_text(batch->incomplete, key))
            json_object_set(parts, id, value);
        else
            flow_emit(batch->flow, "delete", json_pack("{ss ss}", "report", key, "id", id));
    }
    if (issue_is_restricted(batch->issue))
        set_flag(now, "restricted", TRUE);
    json_object_clear(batch->held);
    json_object_update(batch->held, now);
}

static void conclude_issue(Batch *batch)
{
    json_t *event = issue_to_event(site_of(batch), batch->issue, batch->backports);
    json_t *attachments = json_array();
    for (size_t i = 0; i < json_array_size(batch->parts); i++)
        if (find_text(json_array_get(batch->parts, i), "name"))
            json_array_append(attachments, json_array_get(batch->parts, i));
    json_object_set_new(event, "attachments", attachments);
    if (batch->tracked)
        track_changes(batch, event);
    list_add_text(batch->projects, find_text(event, "project"));
    flow_emit(batch->flow, "report", event);
    batch->place = json_object_iter_next(batch->issues, batch->place);
    batch->issue = NULL;
}

static void read_issues(Batch *batch);

/* Whether reading goes on after this answer. If not, the flow has failed. */
static gboolean carry_on(Batch *batch, const Answer *answer)
{
    if (answer->outcome == CM_WAIT) {
        answer_fail(batch->flow, answer);
        return FALSE;
    }
    if (answer->problem)
        answer_warn(batch->flow, answer);
    if (answer->problem && answer->outcome != CM_GONE)
        list_add_text(batch->incomplete, text_at(batch->issue, "key"));
    return TRUE;
}

static const json_t *attachment_at(const Batch *batch, size_t place)
{
    return json_array_get(issue_field(batch->issue, "attachment"), place);
}

static void attachment_read(void *context, Answer *answer)
{
    Batch *batch = context;
    if (!carry_on(batch, answer))
        return;
    json_t *attachment = answer->json;
    if (attachment) {
        const json_t *file = attachment_at(batch, batch->next_attachment - 1);
        set_text(attachment, "name", find_text(file, "filename"));
        set_text(attachment, "id", find_text(file, "content"));
        set_text(attachment, "url", find_text(file, "content"));
        set_text(attachment, "created_at", find_text(file, "created"));
        json_array_append(batch->parts, attachment);
    }
    read_issues(batch);
}

/* Returns FALSE if the issue has no file left to read. One that was read before is only noted. */
static gboolean read_next_attachment(Batch *batch)
{
    const json_t *file = NULL;
    while (json_array_size(batch->parts) < MAX_ATTACHMENTS &&
           (file = attachment_at(batch, batch->next_attachment++))) {
        const char *name = find_text(file, "filename");
        const char *url = find_text(file, "content");
        if (!name || !url || !site_list_matches(site_of(batch), "attachments", name))
            continue;
        if (json_object_get(json_object_get(batch->held, "parts"), url)) {
            json_array_append_new(batch->parts, json_pack("{ss}", "id", url));
            continue;
        }
        jira_read_file(batch->flow, url, attachment_read, batch);
        return TRUE;
    }
    return FALSE;
}

static json_t *comment_field(const Batch *batch)
{
    return json_object_get(json_object_get(batch->issue, "fields"), "comment");
}

static void comments_arrived(void *context, Answer *answer)
{
    Batch *batch = context;
    if (!carry_on(batch, answer))
        return;
    json_t *field = comment_field(batch);
    json_t *page = json_object_get(answer->json, "comments");
    if (!json_array_size(page) || json_array_extend(json_object_get(field, "comments"), page) != 0)
        json_object_del(field, "total");
    read_issues(batch);
}

/* A search may give only some of an issue's comments. Returns FALSE if none is missing. */
static gboolean read_more_comments(Batch *batch)
{
    json_t *field = comment_field(batch);
    json_t *comments = json_object_get(field, "comments");
    if ((gint64)json_array_size(comments) >= MIN(number_at(field, "total"), MAX_COMMENTS))
        return FALSE;
    if (number_at(field, "startAt")) {
        json_array_clear(comments);
        json_object_del(field, "startAt");
    }
    g_autofree char *path = g_strdup_printf(
        "issue/%s/comment?startAt=%zu", text_at(batch->issue, "key"), json_array_size(comments));
    jira_get(batch->flow, path, comments_arrived, batch);
    return TRUE;
}

static void begin_issue(Batch *batch)
{
    batch->issue = json_object_iter_value(batch->place);
    batch->next_attachment = 0;
    json_array_clear(batch->parts);
    g_autofree char *cursor = issue_cursor(issue_id(batch->issue));
    batch->held = batch->tracked ? flow_cursor(batch->flow, cursor) : NULL;
}

static void read_issues(Batch *batch)
{
    while (batch->place) {
        if (!batch->issue)
            begin_issue(batch);
        if (read_more_comments(batch) || read_next_attachment(batch))
            return;
        conclude_issue(batch);
    }
}

static void look_up_backports(Batch *batch);

static void backports_found(void *context, Answer *answer)
{
    Batch *batch = context;
    if (answer->problem) {
        answer_fail(batch->flow, answer);
        return;
    }
    const json_t *issues = search_issues(answer);
    for (size_t i = 0; i < json_array_size(issues); i++)
        json_object_set(batch->backports, find_text(json_array_get(issues, i), "key"),
                        json_array_get(issues, i));
    look_up_backports(batch);
}

static void look_up_backports(Batch *batch)
{
    if (search_wanted(batch, batch->backports, BACKPORT_FIELDS, backports_found))
        return;
    batch->place = json_object_iter(batch->issues);
    read_issues(batch);
}

static void issues_found(void *context, Answer *answer)
{
    Batch *batch = context;
    if (answer->problem) {
        answer_fail(batch->flow, answer);
        return;
    }
    batch_add_issues(batch, search_issues(answer));
    batch_complete(batch);
}

void batch_complete(void *pointer)
{
    Batch *batch = pointer;
    g_autofree char *fields = issue_fields(site_of(batch));
    if (search_wanted(batch, batch->issues, fields, issues_found))
        return;
    for (void *place = json_object_iter(batch->issues); place;
         place = json_object_iter_next(batch->issues, place)) {
        json_auto_t *keys = issue_backports(json_object_iter_value(place));
        json_array_extend(batch->wanted, keys);
    }
    look_up_backports(batch);
}
