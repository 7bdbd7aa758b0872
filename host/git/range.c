#include "git/range.h"

#include <string.h>

#include "git/git.h"
#include "model/error.h"
#include "model/text.h"
#include "patch_functions.h"

enum {
    /* The patch of a commit with more files is not read. */
    MAX_PATCHED_FILES = 300,
    MAX_PATCH_BYTES = 1 << 20,
    MAX_RANGE_BYTES = 256 << 20,
};

/* The user's configuration must not change what `git log` prints. */
#define PLAIN_LOG                                                                                  \
    "log", "--no-show-signature", "--no-color", "--no-notes", "--no-relative", "--encoding=UTF-8"
/* git has no pattern of its own for it. */
#define JAVASCRIPT_FUNCTIONS                                                                       \
    "diff.javascript.xfuncname=!^[ \t]*(if|else|for|while|switch|catch|return)[ (]\n"              \
    "^[ \t]*([A-Za-z_$][A-Za-z0-9_$ *=]*[(].*[{])[ \t\r]*$"
#define DEEPEN "this clone is shallow; run `git fetch --unshallow` first"

typedef enum { FIELD_COMMIT, FIELD_PARENTS, FIELD_AUTHOR, FIELD_TITLE, FIELD_BODY } LogField;

typedef struct {
    GPtrArray *changes;
    guint field;
    gboolean has_root;
} Listing;

typedef struct {
    GHashTable *by_commit;
    Report *change;
    GString *patch;
    gsize bytes;
} Patches;

static char *resolve(const char *folder, const char *name, gboolean shallow, GError **error)
{
    g_autofree char *revision = g_strconcat(name, "^{commit}", NULL);
    char *commit = git_line(
        folder, (const char *[]){"rev-parse", "--verify", "--end-of-options", revision, NULL},
        NULL);
    if (!commit)
        fail(error, ERROR_INPUT, "%s has no single commit named %s: %s", folder, name,
             shallow ? DEEPEN : "it may have been rewritten, or not fetched yet");
    return commit;
}

/* Each commit is an empty piece, its fields and then its files. */
static gboolean list_piece(const char *piece, gsize length, void *context)
{
    Listing *listing = context;
    if (!length && listing->field > FIELD_BODY) {
        g_ptr_array_add(listing->changes, report_new());
        listing->field = FIELD_COMMIT;
        return TRUE;
    }
    if (!listing->changes->len)
        return TRUE;
    Report *change = listing->changes->pdata[listing->changes->len - 1];
    char **texts[] = {&change->commit, &change->parent, &change->author, &change->title,
                      &change->body};
    guint field = listing->field++;
    listing->has_root |= field == FIELD_PARENTS && !length;
    if (field <= FIELD_BODY)
        *texts[field] = g_utf8_make_valid(piece, -1);
    else
        g_ptr_array_add(change->files, g_utf8_make_valid(piece + (*piece == '\n'), -1));
    return TRUE;
}

static void end_patch(Patches *patches)
{
    if (patches->change)
        patch_add_functions(patches->change->functions, patches->patch->str);
    g_string_truncate(patches->patch, 0);
}

/* No line of a patch is a bare hash. */
static gboolean patch_line(const char *line, gsize length, void *context)
{
    Patches *patches = context;
    Report *next = g_ascii_isxdigit(*line) ? g_hash_table_lookup(patches->by_commit, line) : NULL;
    if (next) {
        end_patch(patches);
        patches->change = next;
    } else if (patches->patch->len < MAX_PATCH_BYTES) {
        g_string_append_c(g_string_append(patches->patch, line), '\n');
    }
    patches->bytes += length + 1;
    return patches->bytes < MAX_RANGE_BYTES;
}

static gboolean read_functions(const char *folder, const char *attributes, GPtrArray *changes,
                               GError **error)
{
    g_autoptr(GHashTable) by_commit = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) commits = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        Report *change = changes->pdata[i];
        g_hash_table_insert(by_commit, change->commit, change);
        if (change->files->len <= MAX_PATCHED_FILES)
            g_string_append_printf(commits, "%s\n", change->commit);
    }
    if (!commits->len)
        return TRUE;
    g_autofree char *path = g_canonicalize_filename(attributes, NULL);
    g_autofree char *languages = g_strconcat("core.attributesFile=", path, NULL);
    const char *arguments[] = {"-c",
                               languages,
                               "-c",
                               JAVASCRIPT_FUNCTIONS,

                               PLAIN_LOG,
                               "--no-walk=unsorted",
                               "--stdin",
                               "--format=%H",
                               "--unified=3",
                               "--find-renames",
                               "--no-ext-diff",
                               "--no-textconv",
                               "--submodule=short",
                               NULL};
    g_autoptr(GString) patch = g_string_new(NULL);
    Patches patches = {by_commit, NULL, patch, 0};
    if (!git_run(folder, &(GitCall){arguments, commits->str, '\n', patch_line, &patches}, error))
        return FALSE;
    end_patch(&patches);
    if (patches.bytes >= MAX_RANGE_BYTES)
        g_message("the patches pass %d MB, so the older commits are judged by their files alone",
                  MAX_RANGE_BYTES >> 20);
    return TRUE;
}

static GPtrArray *list_commits(const char *folder, const char *span, gboolean shallow, guint most,
                               GError **error)
{
    g_autofree char *limit = g_strdup_printf("--max-count=%u", most + 1);
    g_autofree char *count = git_line(
        folder, (const char *[]){"rev-list", "--count", "--no-merges", limit, span, "--", NULL},
        error);
    if (!count)
        return NULL;
    if (g_ascii_strtoull(count, NULL, 10) > most) {
        fail(error, ERROR_INPUT, "the range has more than %u commits; name a later GOOD", most);
        return NULL;
    }
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func((GDestroyNotify)report_unref);
    Listing listing = {changes, FIELD_BODY + 1, FALSE};
    const char *arguments[] = {PLAIN_LOG,
                               "--no-merges",
                               "--topo-order",
                               "--no-renames",
                               "--name-only",
                               "-z",
                               "--format=%x00%H%x00%P%x00%aN%x00%s%x00%b",
                               span,
                               "--",
                               NULL};
    if (!git_run(folder, &(GitCall){arguments, NULL, '\0', list_piece, &listing}, error))
        return NULL;
    if (shallow && listing.has_root) {
        fail(error, ERROR_INPUT, "part of the range is missing: " DEEPEN);
        return NULL;
    }
    return g_steal_pointer(&changes);
}

static gboolean is_ancestor(const char *folder, const char *older, const char *newer)
{
    const char *arguments[] = {"merge-base", "--is-ancestor", older, newer, NULL};
    return git_run(folder, &(GitCall){.arguments = arguments}, NULL);
}

GPtrArray *git_read_range(const char *folder, const char *range, const char *attributes, guint most,
                          GError **error)
{
    const char *dots = strstr(range, "..");
    if (!dots || dots == range) {
        fail(error, ERROR_USAGE, "\"%s\" is not a range of the form GOOD..BAD", range);
        return NULL;
    }
    g_autofree char *depth =
        git_line(folder, (const char *[]){"rev-parse", "--is-shallow-repository", NULL}, error);
    if (!depth) {
        g_prefix_error(error, "cannot read the repository %s: ", folder);
        return NULL;
    }
    gboolean shallow = g_str_equal(depth, "true");
    g_autofree char *first = g_strndup(range, dots - range);
    const char *last = dots + strspn(dots, ".");
    g_autofree char *good = resolve(folder, first, shallow, error);
    g_autofree char *bad = good ? resolve(folder, *last ? last : "HEAD", shallow, error) : NULL;
    if (!bad)
        return NULL;
    if (is_ancestor(folder, bad, good)) {
        fail(error, ERROR_INPUT, "%s holds no commit; the one that passed comes first", range);
        return NULL;
    }
    g_autofree char *span = g_strconcat(good, "..", bad, NULL);
    g_autoptr(GPtrArray) changes = list_commits(folder, span, shallow, most, error);
    if (!changes || !read_functions(folder, attributes, changes, error))
        return NULL;
    if (!is_ancestor(folder, good, bad))
        g_message("%s is not an ancestor of the other commit, so the range starts where they part",
                  first);
    for (guint i = 0; i < changes->len; i++) {
        Report *change = changes->pdata[i];
        change->kind = REPORT_CHANGE;
        change->id = g_strdup(change->commit);
    }
    return g_steal_pointer(&changes);
}
