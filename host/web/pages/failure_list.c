#include "web/pages/failure_list.h"

#include "store/failures.h"
#include "store/trends.h"
#include "web/pages/paging.h"
#include "web/pages/parts.h"

enum { LEAST_RISING_COUNT = 3, RISING_FACTOR = 2 };

typedef enum { BY_RECENT, BY_TOTAL, BY_LAST_SEEN, BY_FIRST_SEEN } Order;
static const char *const order_names[] = {"recent", "total", "last_seen", "first_seen", NULL};

/* "new" if it was first seen lately; "rising" if its rate lately is a multiple of that before. */
static const char *trend_of(const FailureCounts *counts, Period period)
{
    if (counts->late && counts->first_seen >= period.lately)
        return "new";
    gboolean rising =
        counts->late >= LEAST_RISING_COUNT && period.lately > period.since &&
        counts->late * (period.lately - period.since) >=
            (period.until - period.lately) * RISING_FACTOR * (counts->recent - counts->late);
    return rising ? "rising" : NULL;
}

static json_t *chart_and_counts(const GArray *times, Period period)
{
    const TrendsFilter span = {
        .since = period.since, .lately = period.lately, .until = period.until};
    FailureCounts counts = {0};
    g_autofree int *bars = g_new0(int, period_bars(period));
    for (guint i = 0; i < times->len; i++) {
        gint64 time = g_array_index(times, gint64, i);
        failure_counts_add(&counts, time, &span);
        if (time && time >= period.since && time < period.until)
            bars[period_bar_of(period, time)]++;
    }
    json_t *days = json_array();
    for (int i = 0; i < period_bars(period); i++)
        json_array_append_new(days, json_integer(bars[i]));
    return json_pack("{si si so so so ss?}", "total", counts.total, "recent", counts.recent,
                     "first_seen", part_time(counts.first_seen), "last_seen",
                     part_time(counts.last_seen), "days", days, "trend", trend_of(&counts, period));
}

json_t *failure_entry(const Visit *visit, const Failure *failure, Period period)
{
    gboolean elsewhere;
    g_autoptr(GArray) times =
        trends_times(visit->store, failure->id, visit_parameter(visit, "project"), &elsewhere);
    json_t *json = part_failure(visit->store, failure);
    json_object_update_new(json, chart_and_counts(times, period));
    json_object_set_new(json, "across_projects", json_boolean(elsewhere));
    return json;
}

static int compare_counts(const void *first, const void *second, void *order)
{
    const FailureCounts *one = first, *other = second;
    const gint64 differences[] = {[BY_RECENT] = other->recent - one->recent,
                                  [BY_TOTAL] = other->total - one->total,
                                  [BY_LAST_SEEN] = other->last_seen - one->last_seen,
                                  [BY_FIRST_SEEN] = other->first_seen - one->first_seen};
    gint64 difference = one->by_text != other->by_text ? one->by_text - other->by_text
                                                       : differences[*(Order *)order];
    for (gsize i = BY_TOTAL; !difference && i < G_N_ELEMENTS(differences); i++)
        difference = differences[i];
    return (difference > 0) - (difference < 0);
}

static gboolean check_parameters(const Visit *visit, GError **error)
{
    static const char *const states[] = {"new", "known", "fixed", "regressed", "unowned", NULL};
    static const char *const marks[] = {"new", "rising", "flaky", "muted", NULL};
    return visit_check_choice(visit, "state", states, error) &&
           visit_check_choice(visit, "class", failure_class_names, error) &&
           visit_check_choice(visit, "trend", marks, error) &&
           visit_check_choice(visit, "sort", order_names, error);
}

static Order order_asked_for(const Visit *visit, Order usual)
{
    for (Order each = 0; order_names[each]; each++)
        if (g_strcmp0(order_names[each], visit_parameter(visit, "sort")) == 0)
            return each;
    return usual;
}

/* The result borrows the ids of `all`. */
static GArray *choose(const Visit *visit, const GArray *all, Period period)
{
    const char *trend = visit_parameter(visit, "trend");
    gboolean by_trend = g_strcmp0(trend, "new") == 0 || g_strcmp0(trend, "rising") == 0;
    GArray *chosen = g_array_sized_new(FALSE, FALSE, sizeof(FailureCounts), all->len);
    for (guint i = 0; i < all->len; i++) {
        const FailureCounts *counts = &g_array_index(all, FailureCounts, i);
        if ((counts->recent || !period.chosen) &&
            (!by_trend || g_strcmp0(trend_of(counts, period), trend) == 0))
            g_array_append_vals(chosen, counts, 1);
    }
    return chosen;
}

/* A sorted list that starts as the whole would, for at least `count` entries. */
static GArray *sort_first(const GArray *all, guint count, Order order)
{
    GArray *first = g_array_new(FALSE, FALSE, sizeof(FailureCounts));
    gboolean cut = FALSE;
    for (guint i = 0; i < all->len; i++) {
        const FailureCounts *counts = &g_array_index(all, FailureCounts, i);
        if (!cut ||
            compare_counts(counts, &g_array_index(first, FailureCounts, count - 1), &order) < 0)
            g_array_append_vals(first, counts, 1);
        if (first->len == 2 * count) {
            g_array_sort_with_data(first, compare_counts, &order);
            g_array_set_size(first, count);
            cut = TRUE;
        }
    }
    g_array_sort_with_data(first, compare_counts, &order);
    return first;
}

json_t *failure_list(const Visit *visit, const FoundWords *found, int page_size, GError **error)
{
    static const char *const parameters[] = {"q",    "project", "state", "class", "trend",
                                             "sort", "days",    "to",    NULL};
    Period period;
    Paging paging;
    if (!check_parameters(visit, error) || !paging_read(&paging, visit, "page", page_size, error) ||
        !period_read(&period, visit, period_newest_report(visit), error))
        return NULL;
    const TrendsFilter filter = {.project = visit_parameter(visit, "project"),
                                 .class = visit_parameter(visit, "class"),
                                 .state = visit_parameter(visit, "state"),
                                 .mark = visit_parameter(visit, "trend"),
                                 .words = found ? found->keys : NULL,
                                 .words_by_text = found ? found->keys_by_text : NULL,
                                 .since = period.since,
                                 .lately = period.lately,
                                 .until = period.until};
    g_autoptr(GArray) all = trends_count_failures(visit->store, &filter);
    g_autoptr(GArray) chosen = choose(visit, all, period);
    json_t *failures = json_array();
    guint start = (guint)paging_offset(paging), end = MIN(chosen->len, start + (guint)page_size);
    Order order = order_asked_for(visit, found ? BY_TOTAL : BY_RECENT);
    g_autoptr(GArray) sorted = sort_first(chosen, end, order);
    for (guint i = start; i < end; i++) {
        const FailureCounts *counts = &g_array_index(sorted, FailureCounts, i);
        g_autoptr(Failure) failure = store_failure(visit->store, AUDIENCE_PRIVATE, counts->id);
        json_t *entry = failure ? failure_entry(visit, failure, period) : NULL;
        if (counts->by_text)
            json_object_set_new(entry, "by_text", json_true());
        json_array_append_new(failures, entry);
    }
    return json_pack("{so si so sb so so ss}", "failures", failures, "count", chosen->len, "pages",
                     paging_to_json(paging, chosen->len), "more", end < chosen->len, "period",
                     period_to_json(period), "filter", visit_filter(visit, parameters), "sort",
                     order_names[order]);
}
