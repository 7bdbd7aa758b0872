#include "web/search/titles.h"

#include "model/text.h"
#include "store/search.h"

typedef struct {
    Store *store;
    const SearchQuery *query;
    int offset, most;
    FoundTitles found;
} TitleSearch;

static void keep_if_fitting(gint64 key, const char *title, void *context)
{
    TitleSearch *search = context;
    FoundTitles *found = &search->found;
    TitleFit fit = search_query_fits_title(search->query, title);
    if (fit == TITLE_MISSES)
        return;
    gboolean whole = fit == TITLE_IS_QUERY && (int)found->whole->len < search->most;
    int place = whole ? 0 : found->other_count++ - search->offset;
    char *id = place >= 0 && place < search->most ? search_id_of_key(search->store, key) : NULL;
    if (id)
        g_ptr_array_add(whole ? found->whole : found->others, id);
}

FoundTitles find_titles(Store *store, const SearchQuery *query, const char *project, int offset,
                        int most)
{
    TitleSearch search = {store, query, offset, most, {names_new(), names_new(), 0}};
    search_each_title(store, project, keep_if_fitting, &search);
    return search.found;
}

void found_titles_clear(FoundTitles *found)
{
    g_ptr_array_unref(found->whole);
    g_ptr_array_unref(found->others);
}
