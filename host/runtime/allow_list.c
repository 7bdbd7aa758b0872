#include "runtime/allow_list.h"

#include <curl/curl.h>
#include <string.h>

#include "model/text.h"

/* Stands for a star while curl, which allows none in a host, reads a pattern. */
#define STAR_SPELLED_OUT "any--name"

struct AllowList {
    GHashTable *origins; /* CmAllowance by origin */
    GPtrArray *patterns;
};

static char *url_part(CURLU *url, CURLUPart part)
{
    char *value = NULL;
    curl_url_get(url, part, &value, CURLU_DEFAULT_PORT);
    char *copy = value ? g_ascii_strdown(value, -1) : NULL;
    curl_free(value);
    return copy;
}

char *url_origin(const char *url)
{
    CURLU *parsed = curl_url();
    gboolean valid = url && curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    g_autofree char *scheme = url_part(parsed, CURLUPART_SCHEME);
    g_autofree char *host = url_part(parsed, CURLUPART_HOST);
    g_autofree char *port = url_part(parsed, CURLUPART_PORT);
    curl_url_cleanup(parsed);
    if (!valid || !host || !(g_str_equal(scheme, "http") || g_str_equal(scheme, "https")))
        return NULL;
    return g_strdup_printf("%s://%s:%s", scheme, host, port);
}

AllowList *allow_list_new(void)
{
    AllowList *list = g_new(AllowList, 1);
    *list = (AllowList){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), names_new()};
    return list;
}

void allow_list_free(AllowList *list)
{
    g_hash_table_unref(list->origins);
    g_ptr_array_unref(list->patterns);
    g_free(list);
}

static gboolean add_pattern(AllowList *list, const char *url)
{
    g_autoptr(GString) spelled = g_string_new(url);
    g_string_replace(spelled, "*", STAR_SPELLED_OUT, 0);
    g_autofree char *origin = url_origin(spelled->str);
    if (!origin)
        return FALSE;
    g_autoptr(GString) pattern = g_string_new(origin);
    g_string_replace(pattern, STAR_SPELLED_OUT, "*", 0);
    const char *last_star = strrchr(pattern->str, '*');
    if (!last_star || !strchr(last_star, '.'))
        return FALSE;
    names_add(list->patterns, pattern->str);
    return TRUE;
}

gboolean allow_list_add(AllowList *list, const char *url, CmAllowance allowance)
{
    char *origin = url_origin(url);
    if (!origin || strchr(origin, '*')) {
        g_free(origin);
        return url && allowance == CM_ALLOW_ANONYMOUS && add_pattern(list, url);
    }
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(list->origins, origin));
    g_hash_table_insert(list->origins, origin, GINT_TO_POINTER(MAX(earlier, (int)allowance)));
    return TRUE;
}

gboolean allow_list_find(const AllowList *list, const char *origin, CmAllowance *allowance)
{
    void *found = GINT_TO_POINTER(CM_ALLOW_ANONYMOUS);
    gboolean allowed = g_hash_table_lookup_extended(list->origins, origin, NULL, &found);
    for (guint i = 0; !allowed && i < list->patterns->len; i++)
        allowed = g_pattern_match_simple(list->patterns->pdata[i], origin);
    *allowance = (CmAllowance)GPOINTER_TO_INT(found);
    return allowed;
}
