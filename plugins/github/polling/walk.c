#include "github/polling/walk.h"

#include "github/api/api.h"

enum { SMALL_PAGE = 10, FAILURES_BEFORE_SHRINKING = 2 };

gboolean walk_has_more(const json_t *walk)
{
    return *text_at(walk, "next") != '\0';
}

static char *list_url(const Flow *flow, const char *path, const char *order, gint64 since,
                      int items)
{
    g_autofree char *size = api_page_query(flow, items);
    g_autofree char *time = since ? format_time(since) : NULL;
    return g_strconcat(path, order, "&", size, time ? "&since=" : NULL, time, NULL);
}

/* GitHub refuses pages that lie too deep. A rising `since` reaches them from the other end. */
static char *climb_from(const Flow *flow, json_t *page, gint64 since)
{
    set_number(page, "climbed_to", since);
    return list_url(flow, text_at(page, "path"), "sort=updated&direction=asc", since, FULL_PAGE);
}

/* `since` moves only when that leaves something behind, so that a quiet list keeps its ETag. */
static void end_walk(json_t *walk, const json_t *page, gboolean single_page)
{
    gint64 since = number_at(walk, "since");
    gint64 safe = number_at(walk, "started") - OVERLAP_SECONDS;
    gint64 oldest = number_at(page, "oldest");
    json_object_clear(walk);
    if (!since)
        return;
    gboolean moves = safe > since && (!single_page || (oldest && oldest < safe));
    set_number(walk, "since", moves ? safe : since);
    if (single_page && !moves)
        set_text(walk, "etag", text_at(page, "etag"));
}

static void advance(Flow *flow G_GNUC_UNUSED, json_t *page)
{
    json_t *walk = json_object_get(page, "walk");
    gboolean first = !walk_has_more(walk);
    if (first)
        set_number(walk, "started", number_at(page, "date"));
    if (!walk_has_more(page)) {
        end_walk(walk, page, first);
        return;
    }
    set_text(walk, "next", text_at(page, "next"));
    set_number(walk, "size", (gint64)json_array_size(json_object_get(page, "items")));
    set_number(walk, "climbed_to", number_at(page, "climbed_to"));
}

static void start_climbing(const Flow *flow, json_t *page)
{
    gint64 since = number_at(json_object_get(page, "walk"), "since");
    g_autofree char *url = climb_from(flow, page, MAX(since, 1));
    set_text(page, "next", url);
}

static void on_far_end(Flow *flow, const Reply *reply, json_t *page)
{
    const json_t *farthest = json_array_get(reply->json, 0);
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(page, "items"), i, item)
        if (number_at(item, "id") == number_at(farthest, "id"))
            return;
    if (farthest)
        start_climbing(flow, page);
}

/* The deepest page that GitHub serves looks like the last, so a full one may not be the end. */
static void confirm_end(Flow *flow, json_t *page)
{
    const json_t *walk = json_object_get(page, "walk");
    if (flow->github->gitea || !walk_has_more(walk) || number_at(page, "climbed_to") ||
        (gint64)json_array_size(json_object_get(page, "items")) < number_at(walk, "size"))
        return;
    gint64 since = number_at(walk, "since");
    g_autofree char *url =
        list_url(flow, text_at(page, "path"),
                 since ? "sort=updated&direction=asc" : "sort=created&direction=asc", since, 1);
    api_call(flow, &(Call){.url = url, .list = TRUE, .handler = on_far_end, .data = page});
}

static void on_refusal(Flow *flow, const Reply *reply, json_t *page)
{
    json_t *walk = json_object_get(page, "walk");
    if (reply->status == HTTP_UNPROCESSABLE && walk_has_more(walk) &&
        !number_at(walk, "climbed_to")) {
        start_climbing(flow, page);
        advance(flow, page);
        return;
    }
    if (reply->status >= HTTP_SERVER_ERROR)
        set_number(walk, "failures", number_at(walk, "failures") + 1);
    if (reply_is_missing(reply))
        json_object_del(walk, "next");
    reply_fail(flow, reply);
}

static void on_page(Flow *flow, const Reply *reply, json_t *page)
{
    if (reply->status == HTTP_NOT_MODIFIED)
        return;
    if (!reply_is_success(reply)) {
        on_refusal(flow, reply, page);
        return;
    }
    gint64 oldest = 0;
    gint64 newest = 0;
    size_t i;
    json_t *item;
    json_array_foreach (reply->json, i, item) {
        gint64 updated = time_at(item, "updated_at");
        oldest = oldest ? MIN(oldest, updated) : updated;
        newest = MAX(newest, updated);
    }
    /* One second back, because `since` may leave out its own second. */
    gint64 climbed_to = number_at(page, "climbed_to");
    gboolean climbs = reply->next && climbed_to && newest - 1 > climbed_to;
    g_autofree char *next = climbs ? climb_from(flow, page, newest - 1) : g_strdup(reply->next);
    set_text(page, "next", next);
    set_text(page, "etag", reply->etag);
    set_number(page, "date", reply->date);
    set_number(page, "oldest", oldest);
    json_object_set(page, "items", reply->json);
    json_object_del(json_object_get(page, "walk"), "failures");
    if (!next)
        confirm_end(flow, page);
}

typedef struct {
    Flow *flow;
    const Listing *listing;
    json_t *page;
} Reading;

static void reading_free(void *pointer)
{
    Reading *reading = pointer;
    json_decref(reading->page);
    g_free(reading);
}

static int compare_ids(const void *first, const void *second)
{
    gint64 first_id = number_at(*(json_t *const *)first, "id");
    gint64 second_id = number_at(*(json_t *const *)second, "id");
    return (first_id > second_id) - (first_id < second_id);
}

/* In the order of writing, which decides between two commands, or two issues of one second. */
static void take_items(void *pointer)
{
    const Reading *reading = pointer;
    json_t *items = json_object_get(reading->page, "items");
    if (items && reading->listing->prepare)
        flow_then(reading->flow, reading->listing->prepare, items);
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(items); i++)
        g_ptr_array_add(ordered, json_array_get(items, i));
    g_ptr_array_sort(ordered, compare_ids);
    for (guint i = 0; i < ordered->len; i++)
        flow_then(reading->flow, reading->listing->take, ordered->pdata[i]);
    if (items)
        flow_then(reading->flow, advance, reading->page);
}

/* GitHub can time out on a full page of a large repository, and still serve small ones. This
 * gives the address of a page of the size that suits, which starts at the same item. */
static char *resize_page(const json_t *walk, const char *url)
{
    gint64 wanted =
        number_at(walk, "failures") >= FAILURES_BEFORE_SHRINKING ? SMALL_PAGE : FULL_PAGE;
    gint64 size = url_query_number(url, "per_page");
    gint64 offset = MAX(url_query_number(url, "page") - 1, 0) * size;
    if (!size || size == wanted || offset % wanted || (offset && number_at(walk, "size") != size))
        return g_strdup(url);
    g_autofree char *resized = url_with_number(url, "per_page", wanted);
    return url_with_number(resized, "page", offset / wanted + 1);
}

void walk_page(Flow *flow, const Listing *listing, json_t *walk)
{
    gint64 since = number_at(walk, "since");
    gboolean first = !walk_has_more(walk);
    g_autofree char *start = list_url(
        flow, listing->path, since ? "sort=updated&direction=desc" : "sort=created&direction=desc",
        since, FULL_PAGE);
    g_autofree char *url = resize_page(walk, first ? start : text_at(walk, "next"));
    Reading reading = {flow, listing, json_pack("{sssO}", "path", listing->path, "walk", walk)};
    set_number(reading.page, "climbed_to", first ? 0 : number_at(walk, "climbed_to"));
    api_call(flow, &(Call){.url = url,
                           .etag = first ? text_at(walk, "etag") : NULL,
                           .list = TRUE,
                           .lenient = TRUE,
                           .hears_failures = TRUE,
                           .handler = on_page,
                           .data = reading.page});
    flow_then_with(flow, take_items, g_memdup2(&reading, sizeof reading), reading_free);
}
