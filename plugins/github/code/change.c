#include "github/code/change.h"

#include "github/api/graphql.h"
#include "github/tracker/issues.h"
#include "github/tracker/roles.h"
#include "patch_functions.h"

enum { ID_HASH_LENGTH = 12 };

json_t *change_from_pull(Flow *flow, const json_t *pull)
{
    json_t *change = report_event(flow, repository_name(flow), pull);
    set_text(change, "kind", "change");
    copy_text(change, "created_at", pull, "merged_at");
    copy_text(change, "commit", pull, "merge_commit_sha");
    return change;
}

/* GraphQL leaves "[bot]" off an App's login. */
static json_t *user_from_actor(const json_t *actor)
{
    const char *type = text_at(actor, "__typename");
    g_autofree char *login =
        g_strconcat(text_at(actor, "login"), g_str_equal(type, "Bot") ? "[bot]" : NULL, NULL);
    return *login ? json_pack("{ssss}", "login", login, "type", type) : json_null();
}

json_t *change_from_node(Flow *flow, const json_t *node)
{
    static const char *const rest_names[][2] = {
        {"number", "number"},
        {"title", "title"},
        {"body", "body"},
        {"url", "html_url"},
        {"mergedAt", "merged_at"},
        {"updatedAt", "updated_at"},
        {"authorAssociation", "author_association"},
    };
    const json_t *commit = json_object_get(node, "mergeCommit");
    json_auto_t *pull =
        json_pack("{sosO*}", "user", user_from_actor(json_object_get(node, "author")), "labels",
                  nodes_at(node, "labels"));
    for (size_t i = 0; i < G_N_ELEMENTS(rest_names); i++)
        json_object_set(pull, rest_names[i][1], json_object_get(node, rest_names[i][0]));
    copy_text(pull, "merge_commit_sha", commit, "oid");
    json_t *change = change_from_pull(flow, pull);
    set_text(change, "parent", find_text(json_array_get(nodes_at(commit, "parents"), 0), "oid"));
    size_t i;
    json_t *file;
    json_array_foreach (nodes_at(node, "files"), i, file)
        json_array_append(list_at(change, "files"), json_object_get(file, "path"));
    return change;
}

const char *commit_parent(const json_t *commit)
{
    return text_at(json_array_get(json_object_get(commit, "parents"), 0), "sha");
}

char *commit_change_id(const char *project, const char *hash)
{
    return g_strdup_printf("%s@%.*s", project, ID_HASH_LENGTH, hash);
}

/* An author with no account is left out, since only a login can be assigned. */
json_t *change_from_commit(Flow *flow, const json_t *commit)
{
    const json_t *details = json_object_get(commit, "commit");
    const json_t *author = json_object_get(commit, "author");
    const char *message = text_at(details, "message");
    g_autofree char *title = g_strndup(message, strcspn(message, "\r\n"));
    g_autofree char *id = commit_change_id(repository_name(flow), text_at(commit, "sha"));
    json_t *change = json_pack("{sssssssb}", "kind", "change", "id", id, "project",
                               repository_name(flow), "bot", is_bot(flow->github, author));
    set_text(change, "title", title);
    set_text(change, "body", message + strlen(title) + strspn(message + strlen(title), "\r\n"));
    set_text(change, "author", find_text(author, "login"));
    set_text(change, "url", find_text(commit, "html_url"));
    set_text(change, "commit", text_at(commit, "sha"));
    set_text(change, "parent", *commit_parent(commit) ? commit_parent(commit) : NULL);
    set_time(change, "created_at", time_at(json_object_get(details, "committer"), "date"));
    return change;
}

void change_set_files(json_t *change, const json_t *files)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(g_free);
    size_t i;
    json_t *file;
    json_array_foreach (files, i, file) {
        json_array_append(list_at(change, "files"), json_object_get(file, "filename"));
        patch_add_functions(functions, find_text(file, "patch"));
    }
    for (i = 0; i < functions->len; i++)
        json_array_append_new(list_at(change, "functions"), json_string(functions->pdata[i]));
}
