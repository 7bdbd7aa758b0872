#include "issue.h"

#include <string.h>

#define JBS_SUBCOMPONENT "customfield_10008"

char *issue_fields(const Site *site)
{
    const char *subcomponent = site_text(site, "subcomponent_field");
    return g_strconcat(BACKPORT_FIELDS ",summary,description,reporter,assignee,created,updated,"
                                       "resolutiondate,components,versions,labels,issuelinks,"
                                       "comment,attachment,",
                       subcomponent ? subcomponent : JBS_SUBCOMPONENT, NULL);
}

const json_t *issue_field(const json_t *issue, const char *name)
{
    return json_object_get(json_object_get(issue, "fields"), name);
}

static const char *name_of_field(const json_t *issue, const char *field)
{
    return find_text(issue_field(issue, field), "name");
}

gboolean is_issue_key(const char *text)
{
    return text && g_regex_match_simple("^[A-Z][A-Z0-9_]*-[0-9]+$", text,
                                        G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

const char *issue_id(const json_t *issue)
{
    const char *id = find_text(issue, "id");
    return id && *id && !id[strspn(id, G_CSET_DIGITS)] ? id : find_text(issue, "key");
}

char *issue_cursor(const char *id)
{
    return g_strconcat("issue/", id, NULL);
}

static gint64 time_of_field(const json_t *issue, const char *field)
{
    return time_at(json_object_get(issue, "fields"), field);
}

gint64 issue_updated(const json_t *issue)
{
    return time_of_field(issue, "updated");
}

gboolean issue_is_backport(const json_t *issue)
{
    return g_strcmp0(name_of_field(issue, "issuetype"), "Backport") == 0;
}

/* Adds the keys at one end of the links whose type's name holds `word`. */
static void add_linked(json_t *keys, const json_t *issue, const char *word, const char *end)
{
    const json_t *links = issue_field(issue, "issuelinks");
    for (size_t i = 0; i < json_array_size(links); i++) {
        const json_t *link = json_array_get(links, i);
        const char *type = find_text(json_object_get(link, "type"), "name");
        json_t *key = json_object_get(json_object_get(link, end), "key");
        if (type && strcasestr(type, word) && is_issue_key(json_string_value(key)))
            json_array_append(keys, key);
    }
}

/* Servers word the two ends differently and people link either way, so both count. */
static json_t *linked(const json_t *issue, const char *word)
{
    json_t *keys = json_array();
    add_linked(keys, issue, word, "outwardIssue");
    add_linked(keys, issue, word, "inwardIssue");
    return keys;
}

/* The text is the issue's. */
static const char *first_linked(const json_t *issue, const char *word)
{
    json_auto_t *keys = linked(issue, word);
    return json_string_value(json_array_get(keys, 0));
}

const char *issue_backported(const json_t *backport)
{
    return first_linked(backport, "backport");
}

json_t *issue_backports(const json_t *issue)
{
    return linked(issue, "backport");
}

static const char *resolution_of(const json_t *issue)
{
    static const char *const fixed[] = {"Fixed", "Done", "Delivered", "Resolved", "Implemented"};
    const char *name = name_of_field(issue, "resolution");
    if (!name || g_ascii_strcasecmp(name, "Unresolved") == 0)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        if (g_ascii_strcasecmp(name, fixed[i]) == 0)
            return "fixed";
    return strcasestr(name, "duplicate") ? "duplicate" : "rejected";
}

gboolean issue_is_restricted(const json_t *issue)
{
    return json_is_object(issue_field(issue, "security"));
}

static json_t *add_names(json_t *names, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        list_add_text(names, find_text(json_array_get(list, i), "name"));
    return names;
}

/* Until an issue is fixed, its fix version is only a plan. */
static void add_fix_versions(json_t *versions, const json_t *issue)
{
    if (g_strcmp0(resolution_of(issue), "fixed") == 0)
        add_names(versions, issue_field(issue, "fixVersions"));
}

static json_t *fix_versions(const json_t *issue, const json_t *backports)
{
    json_t *versions = json_array();
    add_fix_versions(versions, issue);
    json_auto_t *keys = issue_backports(issue);
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *other =
            json_object_get(backports, json_string_value(json_array_get(keys, i)));
        if (issue_is_backport(other) && (issue_is_restricted(issue) || !issue_is_restricted(other)))
            add_fix_versions(versions, other);
    }
    return versions;
}

static gboolean is_jdk_bug(const json_t *issue)
{
    return g_str_has_prefix(find_text(issue, "key"), "JDK-");
}

/* On other servers, the number of JBS's field belongs to something else. */
static const char *subcomponent_of(const Site *site, const json_t *issue)
{
    const char *field = site_text(site, "subcomponent_field");
    if (!field && (strstr(site->url, "//bugs.openjdk.") || is_jdk_bug(issue)))
        field = JBS_SUBCOMPONENT;
    const json_t *value = field ? issue_field(issue, field) : NULL;
    if (json_is_string(value))
        return json_string_value(value);
    return find_text(value, "name") ? find_text(value, "name") : find_text(value, "value");
}

static json_t *components(const Site *site, const json_t *issue)
{
    json_t *names = add_names(json_array(), issue_field(issue, "components"));
    const char *subcomponent = subcomponent_of(site, issue);
    if (subcomponent && *subcomponent && json_array_size(names)) {
        const char *component = json_string_value(json_array_get(names, 0));
        json_array_set_new(names, 0, json_sprintf("%s/%s", component, subcomponent));
    }
    return names;
}

/* Jira Cloud gives no login. */
static const char *login_of(const json_t *user)
{
    return find_text(user, "name") ? find_text(user, "name") : find_text(user, "displayName");
}

static void set_author(json_t *event, const Site *site, const json_t *user)
{
    const char *login = login_of(user);
    set_text(event, "author", login);
    if (g_strcmp0(find_text(user, "accountType"), "app") == 0 ||
        (login && g_strv_contains(site_list(site, "bots"), login)))
        json_object_set_new(event, "bot", json_true());
}

static json_t *comment_to_event(const Site *site, const json_t *comment, const char *issue_url)
{
    const char *id = find_text(comment, "id");
    gboolean restricted = json_is_object(json_object_get(comment, "visibility")) ||
                          json_is_false(json_object_get(comment, "jsdPublic"));
    json_t *event = json_pack("{ss sb}", "id", id, "private", restricted);
    g_autofree char *url = g_strconcat(issue_url, "?focusedCommentId=", id, NULL);
    set_text(event, "url", url);
    set_author(event, site, json_object_get(comment, "author"));
    copy_text(event, "body", comment, "body");
    set_time(event, "created_at", time_at(comment, "created"));
    set_time(event, "updated_at", time_at(comment, "updated"));
    return event;
}

static json_t *comments(const Site *site, const json_t *issue, const char *url)
{
    json_t *events = json_array();
    const json_t *list = json_object_get(issue_field(issue, "comment"), "comments");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (find_text(json_array_get(list, i), "id"))
            json_array_append_new(events, comment_to_event(site, json_array_get(list, i), url));
    return events;
}

static void set_outcome(json_t *event, const json_t *issue)
{
    const char *resolution = resolution_of(issue);
    gboolean duplicate = g_strcmp0(resolution, "duplicate") == 0;
    json_object_update_new(
        event, json_pack("{ss? ss? sn}", "resolution", resolution, "duplicate_of",
                         duplicate ? first_linked(issue, "duplic") : NULL, "closed_at"));
    gint64 resolved = time_of_field(issue, "resolutiondate");
    if (resolution)
        set_time(event, "closed_at", resolved ? resolved : issue_updated(issue));
}

json_t *issue_to_event(const Site *site, const json_t *issue, const json_t *backports)
{
    const char *key = find_text(issue, "key");
    g_autofree char *url = g_strconcat(site->url, "browse/", key, NULL);
    g_autofree char *own_project = g_strndup(key, strcspn(key, "-"));
    const char *project = site_text(site, "project");
    json_t *event = json_pack("{ss ss sb s[]}", "kind", "issue", "id", key, "private",
                              issue_is_restricted(issue), "assignees");
    set_text(event, "project", project ? project : own_project);
    set_text(event, "url", url);
    copy_text(event, "title", json_object_get(issue, "fields"), "summary");
    copy_text(event, "body", json_object_get(issue, "fields"), "description");
    set_author(event, site, issue_field(issue, "reporter"));
    set_time(event, "created_at", time_of_field(issue, "created"));
    set_time(event, "updated_at", issue_updated(issue));
    set_outcome(event, issue);
    list_add_text(json_object_get(event, "assignees"), login_of(issue_field(issue, "assignee")));
    if (json_is_array(issue_field(issue, "labels")))
        json_object_set_new(event, "labels", json_deep_copy(issue_field(issue, "labels")));
    json_object_set_new(event, "components", components(site, issue));
    json_object_set_new(event, "versions", add_names(json_array(), issue_field(issue, "versions")));
    json_object_set_new(event, "fix_versions", fix_versions(issue, backports));
    set_text(event, "version_line", is_jdk_bug(issue) ? "jdk" : "own");
    json_object_set_new(event, "comments", comments(site, issue, url));
    return event;
}
