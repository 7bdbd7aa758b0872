#include "github/api/api.h"

#include "github/api/auth.h"

void api_call(Flow *flow, const Call *call)
{
    exchange_schedule(flow, call, flow->github->app_key ? auth_renew : NULL);
}

char *api_page_query(const Flow *flow, int size)
{
    return g_strdup_printf("%s=%d", flow->github->gitea ? "limit" : "per_page", size);
}

static void collect_page(Flow *flow, const char *url, json_t *collection);

static void on_page(Flow *flow, const Reply *reply, json_t *collection)
{
    json_t *items = json_object_get(collection, "items");
    const char *key = find_text(collection, "key");
    if (reply_is_missing(reply))
        json_array_append_new(items, json_null());
    else if (!reply_is_success(reply))
        reply_fail(flow, reply);
    else if (json_array_extend(items, key ? json_object_get(reply->json, key) : reply->json) == 0 &&
             reply->next && (gint64)json_array_size(items) < number_at(collection, "limit"))
        collect_page(flow, reply->next, collection);
}

static void collect_page(Flow *flow, const char *url, json_t *collection)
{
    api_call(flow, &(Call){.url = url,
                           .list = !find_text(collection, "key"),
                           .lenient = TRUE,
                           .handler = on_page,
                           .data = collection});
}

void api_collect(Flow *flow, const char *url, const char *key, size_t limit, json_t *items)
{
    json_auto_t *collection =
        json_pack("{sOss*sI}", "items", items, "key", key, "limit", (json_int_t)limit);
    g_autofree char *size = api_page_query(flow, FULL_PAGE);
    g_autofree char *first = g_strconcat(url, strchr(url, '?') ? "&" : "?", size, NULL);
    collect_page(flow, first, collection);
}
