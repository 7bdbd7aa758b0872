#include "web/search/titles.h"

#include "model/text.h"
#include "store/search.h"

typedef struct {
    TitleSearch *search;
    int whole_count;
    GPtrArray *lists; /* for each title that passed, the list that it belongs in */
} Sieve;

static gboolean sift_title(const void *title, G_GNUC_UNUSED gsize size, void *context)
{
    Sieve *sieve = context;
    TitleSearch *search = sieve->search;
    TitleFit fit = search_query_fits_title(search->query, title);
    if (fit == TITLE_MISSES)
        return FALSE;
    gboolean whole = fit == TITLE_IS_QUERY && sieve->whole_count < search->most;
    int place = whole ? sieve->whole_count++ : search->other_count++ - search->offset;
    if (place < 0 || place >= search->most)
        return FALSE;
    g_ptr_array_add(sieve->lists, whole ? search->whole : search->others);
    return TRUE;
}

/* Returns a GError, or NULL. */
static void *run(void *context)
{
    TitleSearch *search = context;
    GError *error = NULL;
    g_autoptr(Store) store = store_open(search->database, STORE_READ, &error);
    if (!store)
        return error;
    store_begin_brief(store);
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    g_autoptr(GPtrArray) ids =
        search_titles(store, search->project, &(ValueTest){sift_title, &(Sieve){search, 0, lists}});
    if (!store_commit(store, &error))
        return error;
    for (guint i = 0; i < ids->len; i++)
        names_add(lists->pdata[i], ids->pdata[i]);
    return NULL;
}

void title_search_start(TitleSearch *search, const Store *store)
{
    search->whole = names_new();
    search->others = names_new();
    search->database = store_path(store);
    search->thread = g_thread_new("titles", run, search);
}

void title_search_finish(TitleSearch *search, GError **error)
{
    GError *failure = g_thread_join(search->thread);
    if (failure)
        g_propagate_error(error, failure);
}
