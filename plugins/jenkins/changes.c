#include "changes.h"

#include "checkouts.h"

/* The git plugin lists no more, and leaves out the oldest. */
enum { LONGEST_CHANGE_SET = 1024 };

/* One repository's commits in one build. */
typedef struct {
    const Site *site;
    const char *repository;
    const char *url;
    json_t *reports;
    const char *parent; /* of the next commit, or NULL */
} Chain;

static const char *commit_at(const json_t *checkouts, const char *remote)
{
    return find_text(checkout_of(checkouts, remote), "commit");
}

/* Another source may know the same commit better, or in public, so the id is this one's own. */
static json_t *add_change(Chain *chain, const char *commit, gint64 milliseconds)
{
    const Site *site = chain->site;
    g_autofree char *id =
        g_strdup_printf("%s:%s@%s", site->host->name(site->source), chain->repository, commit);
    json_t *change = json_pack("{ss}", "kind", "change");
    set_text(change, "id", id);
    set_text(change, "project", site_project(site));
    set_text(change, "url", chain->url);
    set_text(change, "commit", commit);
    set_text(change, "parent", chain->parent);
    set_time(change, "created_at", milliseconds / 1000);
    json_array_append_new(chain->reports, change);
    chain->parent = commit;
    return change;
}

static void add_item(Chain *chain, const json_t *item, gint64 built_at)
{
    if (!find_text(item, "commitId"))
        return;
    gint64 time = number_at(item, "timestamp");
    json_t *change = add_change(chain, text_at(item, "commitId"), time > 0 ? time : built_at);
    set_text(change, "title", find_text(item, "msg"));
    set_text(change, "body", find_text(item, "comment"));
    set_text(change, "author", find_text(json_object_get(item, "author"), "fullName"));
    if (json_is_array(json_object_get(item, "affectedPaths")))
        json_object_set(change, "files", json_object_get(item, "affectedPaths"));
}

/* A change set does not name its repository. It usually ends at the commit that was checked out. If
 * that is a merge, which is not listed, the sets and the checkouts still come in one order. */
static const json_t *take_checkout(json_t *moved, const json_t *set, const json_t *sets)
{
    size_t chosen = json_array_size(moved);
    for (size_t i = json_array_size(moved); i > 0; i--) {
        const char *commit = text_at(json_array_get(moved, i - 1), "commit");
        gboolean ends_a_set = FALSE;
        for (size_t j = 0; j < json_array_size(sets); j++)
            ends_a_set |= g_str_equal(commit, newest_change(json_array_get(sets, j)));
        if (!ends_a_set || g_str_equal(commit, newest_change(set)))
            chosen = i - 1;
        if (g_str_equal(commit, newest_change(set)))
            break;
    }
    const json_t *checkout = json_array_get(moved, chosen);
    json_array_remove(moved, chosen);
    return checkout;
}

/* The checkouts that are not known to be as they were. `checkouts` keeps them alive. */
static json_t *moved_checkouts(const json_t *checkouts, const json_t *before)
{
    json_t *moved = json_array();
    for (size_t i = 0; i < json_array_size(checkouts); i++) {
        json_t *checkout = json_array_get(checkouts, i);
        if (g_strcmp0(commit_at(before, text_at(checkout, "remote")), text_at(checkout, "commit")))
            json_array_append(moved, checkout);
    }
    return moved;
}

/* A Pipeline that checks a repository out on several agents may list its changes each time. */
static gboolean repeats_earlier_set(const json_t *sets, size_t place)
{
    for (size_t i = 0; i < place; i++)
        if (json_equal(json_array_get(sets, i), json_array_get(sets, place)))
            return TRUE;
    return FALSE;
}

void changes_describe(const Site *site, const char *url, const json_t *build,
                      const json_t *previous, json_t *reports, json_t *changed)
{
    json_auto_t *sets = build_change_sets(build);
    json_auto_t *checkouts = build_checkouts(build);
    json_auto_t *before = build_checkouts(previous);
    json_auto_t *moved = moved_checkouts(checkouts, before);
    g_autofree char *page = g_strconcat(url, "changes", NULL);
    gint64 built_at = number_at(build, "timestamp");
    for (size_t i = 0; i < json_array_size(sets); i++) {
        const json_t *set = json_array_get(sets, i);
        if (repeats_earlier_set(sets, i))
            continue;
        const json_t *checkout = take_checkout(moved, set, sets);
        const char *remote = text_at(checkout, "remote");
        g_autofree char *repository = repository_of_remote(remote);
        Chain chain = {site, repository ? repository : site_project(site), page, reports, NULL};
        if (checkout && json_array_size(set) < LONGEST_CHANGE_SET)
            chain.parent = commit_at(before, remote);
        for (size_t j = 0; j < json_array_size(set); j++)
            add_item(&chain, json_array_get(set, j), built_at);
        if (!checkout)
            continue;
        if (!g_str_equal(chain.parent, text_at(checkout, "commit")))
            set_text(add_change(&chain, text_at(checkout, "commit"), built_at), "title", "Merge");
        set_number(changed, remote, MAX(number_at(changed, remote), number_at(build, "number")));
    }
}

static void add_range(GString *ranges, const char *from, const char *to)
{
    if (from && to && !g_str_equal(from, to))
        g_string_append_printf(ranges, "%s%s..%s", ranges->len ? " " : "", from, to);
}

char *changes_commit_ranges(const Site *site, const json_t *build, const json_t *good,
                            const json_t *changed)
{
    json_auto_t *checkouts = build_checkouts(build);
    json_auto_t *passed = build_checkouts(good);
    const json_t *chief = main_checkout(checkouts, site_project(site));
    const char *from = commit_at(passed, text_at(chief, "remote"));
    json_auto_t *sets = build_change_sets(build);
    const json_t *last_set = json_array_get(sets, json_array_size(sets) - 1);
    const char *first = find_text(json_array_get(last_set, 0), "commitId");
    gboolean follows_good = number_at(good, "number") + 1 == number_at(build, "number");
    g_autofree char *before_first = first && follows_good ? g_strconcat(first, "^", NULL) : NULL;

    g_autoptr(GString) ranges = g_string_new(NULL);
    add_range(ranges, from ? from : before_first, find_text(chief, "commit"));
    for (size_t i = 0; i < json_array_size(checkouts); i++) {
        const json_t *other = json_array_get(checkouts, i);
        const char *remote = text_at(other, "remote");
        if (other != chief && number_at(changed, remote) > number_at(good, "number"))
            add_range(ranges, commit_at(passed, remote), text_at(other, "commit"));
    }
    return ranges->len ? g_strdup(ranges->str) : NULL;
}
