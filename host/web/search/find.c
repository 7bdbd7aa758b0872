#include "web/search/find.h"

#include "model/text.h"
#include "store/search.h"
#include "store/store.h"

enum { MOST_NAMED = 10 };

typedef struct {
    const SearchQuery *query;
    GArray *fitting;
    GArray *near;
    guint letters_spelled; /* by those in `near` */
} Sieve;

static GArray *keys_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(gint64));
}

/* An address may go on to a comment, a tab or a console. */
static char *report_at_address(Store *store, const char *address)
{
    g_autofree char *rest = g_strdup(address);
    for (gsize length = strlen(rest); length > 0 && strstr(rest, "://"); length--) {
        if (!strchr("/#?&", rest[length]))
            continue;
        rest[length] = '\0';
        char *id = store_find_report(store, rest);
        if (id)
            return id;
    }
    return NULL;
}

GPtrArray *find_named_reports(Store *store, const char *line, const char *project)
{
    char *id =
        strstr(line, "://") ? report_at_address(store, line) : store_find_report(store, line);
    if (!id && g_regex_match_simple("^\\S*\\d$", line, 0, 0))
        return search_ids_ending(store, line + (*line == '#'), project, MOST_NAMED);
    GPtrArray *ids = names_new();
    if (id)
        g_ptr_array_add(ids, id);
    return ids;
}

static void sift_title(gint64 key, const char *title, void *context)
{
    Sieve *sieve = context;
    TitleFit fit = search_query_fits_title(sieve->query, title);
    if (fit != TITLE_MISSES)
        g_array_append_val(fit == TITLE_IS_QUERY ? sieve->fitting : sieve->near, key);
}

FoundTitles find_titles(Store *store, const SearchQuery *query, const char *project)
{
    g_autoptr(GArray) near = keys_new();
    Sieve sieve = {query, keys_new(), near, 0};
    search_each_title(store, project, sift_title, &sieve);
    guint whole = sieve.fitting->len;
    return (FoundTitles){g_array_append_vals(sieve.fitting, near->data, near->len), whole};
}

static void sift_words(gint64 key, const char *words, void *context)
{
    Sieve *sieve = context;
    if (search_query_fits_words(sieve->query, words))
        g_array_append_val(sieve->fitting, key);
    guint letters = sieve->fitting->len ? 0 : search_query_spells(sieve->query, words);
    if (letters > sieve->letters_spelled) {
        sieve->letters_spelled = letters;
        g_array_set_size(sieve->near, 0);
    }
    if (letters && letters == sieve->letters_spelled)
        g_array_append_val(sieve->near, key);
}

static gboolean text_fits(const char *text, void *query)
{
    return search_query_fits_text(query, text);
}

static int compare_keys(const void *first, const void *second)
{
    gint64 one = *(const gint64 *)first, other = *(const gint64 *)second;
    return (one > other) - (one < other);
}

/* A line that no signature kept, such as a harness's frame, stands for all of its report's
 * failures, unless `known` has one of them. Returns whether older reports were left unread. */
static gboolean find_by_text(Store *store, const SearchQuery *query, const char *project,
                             GArray *known, GArray *found)
{
    g_array_sort(known, compare_keys);
    g_autoptr(GPtrArray) ids = search_failed_reports(store, project, SEARCHED_REPORTS + 1);
    for (guint i = 0; i < MIN(ids->len, SEARCHED_REPORTS); i++) {
        if (!search_report_text(store, ids->pdata[i], text_fits, (void *)query))
            continue;
        g_autoptr(GArray) own = search_keys_of_report(store, ids->pdata[i]);
        gboolean has_known = FALSE;
        for (guint j = 0; j < own->len && !has_known; j++)
            has_known =
                g_array_binary_search(known, &g_array_index(own, gint64, j), compare_keys, NULL);
        if (!has_known)
            g_array_append_vals(found, own->data, own->len);
    }
    return ids->len > SEARCHED_REPORTS;
}

static char *keys_to_json(const GArray *keys)
{
    GString *list = g_string_new("[");
    for (guint i = 0; i < keys->len; i++)
        g_string_append_printf(list, "%s%" G_GINT64_FORMAT, i ? "," : "",
                               g_array_index(keys, gint64, i));
    return g_string_free(g_string_append_c(list, ']'), FALSE);
}

FoundWords find_words(Store *store, const SearchQuery *query, const char *project)
{
    g_autoptr(GArray) fitting = keys_new();
    g_autoptr(GArray) near = keys_new();
    search_each_words(store, sift_words, &(Sieve){query, fitting, near, 0});
    GArray *keys = fitting->len ? fitting : near;
    g_autoptr(GArray) in_text = keys_new();
    FoundWords found = {.loosely = !fitting->len};
    if (found.loosely || search_query_is_a_line(query))
        found.text_left = find_by_text(store, query, project, keys, in_text);
    found.keys = keys_to_json(g_array_append_vals(keys, in_text->data, in_text->len));
    found.keys_by_text = keys_to_json(in_text);
    return found;
}
