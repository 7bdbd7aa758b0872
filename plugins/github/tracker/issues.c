#include "github/tracker/issues.h"

#include "github/tracker/comments.h"
#include "github/tracker/ledger.h"
#include "github/tracker/repository.h"
#include "github/tracker/roles.h"

/* Gitea gives every issue the key, as null. */
gboolean is_pull_request(const json_t *issue)
{
    return json_is_object(json_object_get(issue, "pull_request"));
}

static gboolean is_closed(const json_t *issue)
{
    return g_str_equal(text_at(issue, "state"), "closed");
}

static void add_labels(const GitHub *github, json_t *event, const json_t *item)
{
    json_t *labels = json_array();
    json_t *components = json_array();
    size_t i;
    json_t *label;
    json_array_foreach (json_object_get(item, "labels"), i, label) {
        const char *name =
            json_is_string(label) ? json_string_value(label) : text_at(label, "name");
        json_array_append_new(labels, json_string(name));
        if (site_list_matches(&github->site, "component_labels", name))
            json_array_append_new(components, json_string(name));
    }
    json_object_set_new(event, "labels", labels);
    json_object_set_new(event, "components", components);
}

static json_t *assignees_of(const GitHub *github, const json_t *issue)
{
    json_t *logins = json_array();
    size_t i;
    json_t *user;
    json_array_foreach (json_object_get(issue, "assignees"), i, user)
        if (!is_bot(github, user) && *text_at(user, "login"))
            json_array_append(logins, json_object_get(user, "login"));
    return logins;
}

/* Every match in the milestone's title gives a version: its first group, or else all of it. */
static json_t *milestone_versions(const GitHub *github, const json_t *issue)
{
    json_t *versions = json_array();
    const GRegex *pattern = github->milestone_pattern;
    if (!pattern)
        return versions;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, text_at(json_object_get(issue, "milestone"), "title"), 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *version =
            g_match_info_fetch(match, g_regex_get_capture_count(pattern) > 0);
        if (version && *version)
            json_array_append_new(versions, json_string(version));
    }
    return versions;
}

static gboolean has_label(const json_t *event, const char *name)
{
    size_t i;
    json_t *label;
    json_array_foreach (json_object_get(event, "labels"), i, label)
        if (g_ascii_strcasecmp(json_string_value(label), name) == 0)
            return TRUE;
    return FALSE;
}

/* "completed" is what the close button gives by default, so the stock labels overrule it. */
static const char *resolution_of(const json_t *issue, const json_t *event, gboolean has_version)
{
    const char *reason = text_at(issue, "state_reason");
    if (!is_closed(issue))
        return NULL;
    if (g_str_equal(reason, "duplicate") || has_label(event, "duplicate"))
        return "duplicate";
    if (g_str_equal(reason, "not_planned") || has_label(event, "wontfix") ||
        has_label(event, "invalid"))
        return "rejected";
    return g_str_equal(reason, "completed") || has_version ? "fixed" : NULL;
}

json_t *report_event(const Flow *flow, const char *project, const json_t *item)
{
    json_t *event = authored_event(flow, item);
    g_autofree char *id =
        g_strdup_printf("%s#%" G_GINT64_FORMAT, project, number_at(item, "number"));
    set_text(event, "id", id);
    set_text(event, "project", project);
    copy_text(event, "title", item, "title");
    add_labels(flow->github, event, item);
    return event;
}

json_t *issue_event(const Flow *flow, const char *project, const json_t *issue)
{
    json_t *event = report_event(flow, project, issue);
    json_auto_t *versions = milestone_versions(flow->github, issue);
    const char *resolution = resolution_of(issue, event, json_array_size(versions) > 0);
    json_object_update_new(
        event, json_pack("{sssoss?sO?ss?}", "kind", "issue", "assignees",
                         assignees_of(flow->github, issue), "resolution", resolution,
                         "fix_versions", g_strcmp0(resolution, "fixed") == 0 ? versions : NULL,
                         "version_line", site_text(&flow->github->site, "version_line")));
    if (g_str_equal(text_at(issue, "state_reason"), "reopened"))
        json_object_update_new(event, json_pack("{snsn}", "fixed_by", "duplicate_of"));
    json_object_update(event, json_object_get(issue, CLOSING_KEY));
    copy_text(event, "closed_at", is_closed(issue) ? issue : NULL,
              time_at(issue, "closed_at") ? "closed_at" : "updated_at");
    return event;
}

static gboolean may_hold_known_issue_block(const json_t *issue)
{
    const char *body = text_at(issue, "body");
    return !is_closed(issue) &&
           (strcasestr(body, "ErrorMessage") || strcasestr(body, "ErrorPattern"));
}

static void emit_issue(Flow *flow, json_t *issue)
{
    flow_emit(flow, "report", issue_event(flow, repository_name(flow), issue));
    if (!flow->polling)
        return;
    json_t *entry = ledger_mark(flow, number_at(issue, "number"));
    if (!is_closed(issue))
        json_object_del(entry, "closing");
    else if (json_object_get(issue, CLOSING_KEY))
        set_text(entry, "closing", "read");
    else if (!find_text(entry, "closing"))
        set_text(entry, "closing", "unread");
    comments_check_count(flow, issue);
}

void issue_take(Flow *flow, json_t *issue)
{
    gint64 number = number_at(issue, "number");
    if (is_pull_request(issue) || number <= 0 || number > G_MAXINT)
        return;
    if (may_hold_known_issue_block(issue))
        roles_look_up(flow, issue);
    flow_then(flow, emit_issue, issue);
}

void issue_delete(Flow *flow, gint64 number)
{
    g_autofree char *id = repository_report_id(flow, number);
    flow_emit(flow, "delete", json_pack("{ss}", "report", id));
    ledger_remove(flow, number);
}
