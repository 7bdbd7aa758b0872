#include "match/index/retrieve.h"

#include <math.h>
#include <string.h>

enum { MOST_EXTRA_POSTINGS = 40000, HOLDERS_READ = 512, BUCKETS = 640, AHEAD = 16 };

typedef struct {
    const List *postings;
    float weight;
    float worth; /* for each posting read */
} Probe;

/* The worthiest first, by Shell's method, which is several times as fast here as qsort. */
static void sort_probes(Probe *probes, guint count)
{
    static const guint gaps[] = {23, 6, 1};
    for (const guint *gap = gaps; gap < gaps + G_N_ELEMENTS(gaps); gap++) {
        for (guint i = *gap; i < count; i++) {
            Probe probe = probes[i];
            guint at = i;
            for (; at >= *gap && probes[at - *gap].worth < probe.worth; at -= *gap)
                probes[at] = probes[at - *gap];
            probes[at] = probe;
        }
    }
}

static guint list_probes(const Query *query, Probe *probes)
{
    float scale = 1 / (sqrtf(query->squares[VIEW_ALL] + 1) * query->log_size * IMPACT_LEVELS);
    guint count = 0;
    for (guint i = 0; i < query->term_count; i++) {
        const List *postings = &term_at(query->matcher, query->entries[i] >> TERM_SHIFT)->postings;
        if (!postings->count)
            continue;
        float weight = entry_weight(query->entries[i]) *
                       powf(query->rarities[i] / query->log_size, 1.4F) * query->log_size *
                       query->log_size;
        probes[count++] = (Probe){postings, weight * scale, weight / (float)postings->count};
        __builtin_prefetch(list_values(query->matcher->lists, postings));
    }
    sort_probes(probes, count);
    return count;
}

static void add_postings(Scratch *scratch, const guint32 *postings, guint count, float weight)
{
    guint32 *ends[2];
    for (guint list = 0; list < 2; list++) {
        guint length = scratch->touched[list]->len;
        ends[list] = &g_array_index(g_array_set_size(scratch->touched[list], length + count + 1),
                                    guint32, length);
    }
    guint32 *reports = ends[0];
    guint32 *changes = ends[1];
    float *sums = (float *)scratch->sums->data;
    for (const guint32 *posting = postings; posting < postings + count; posting++) {
        guint32 record = *posting >> RECORD_SHIFT;
        Source source = posting_source(*posting);
        if (posting + AHEAD < postings + count)
            __builtin_prefetch(&sums[2 * (gsize)(posting[AHEAD] >> RECORD_SHIFT)], 1);
        float *sum = &sums[2 * (gsize)record];
        gboolean is_new = sum[0] + sum[1] == 0;
        *reports = *changes = record;
        reports += is_new & (source != SOURCE_CHANGE);
        changes += is_new & (source == SOURCE_CHANGE);
        sum[source == SOURCE_PIECE] += weight * (float)(*posting % IMPACT_LEVELS);
    }
    g_array_set_size(scratch->touched[0], reports - (guint32 *)scratch->touched[0]->data);
    g_array_set_size(scratch->touched[1], changes - (guint32 *)scratch->touched[1]->data);
}

/* Reads the terms that are worth most for their length, and the newest part of the last. */
static void accumulate(const Query *query)
{
    const Matcher *matcher = query->matcher;
    g_array_set_size(matcher->scratch->sums, matcher->records.records->len);
    Probe probes[MAX_TERMS];
    guint count = list_probes(query, probes);
    guint32 depth = matcher->totals.posting_depth;
    guint64 budget =
        matcher->totals.scan_budget + (guint64)MIN(matcher->totals.texts / 5, MOST_EXTRA_POSTINGS);
    for (const Probe *probe = probes; probe < probes + count && budget; probe++) {
        const guint32 *postings = list_values(matcher->lists, probe->postings);
        guint32 wanted = MIN(MIN(probe->postings->count, depth), budget);
        guint32 end = ((probe->postings->count - 1) & (depth - 1)) + 1;
        guint32 newer = MIN(wanted, end);
        add_postings(matcher->scratch, postings + end - newer, newer, probe->weight);
        if (wanted > newer)
            add_postings(matcher->scratch, postings + depth - (wanted - newer), wanted - newer,
                         probe->weight);
        budget -= wanted;
    }
}

/* Thirty-two buckets for each doubling, from a float's own bits. */
static guint bucket_of(Sum sum)
{
    float score = sum.own + sum.pieces;
    gint32 bits = 0;
    memcpy(&bits, &score, sizeof bits);
    return CLAMP((bits >> 18) - (112 << 5), 0, BUCKETS - 1);
}

/* Takes the best of the touched records, by a counting sort. Within a bucket,
 * those found through rarer terms come first. */
static guint take_best(const Query *query, GArray *touched, Neighbour *best, guint most)
{
    Sum *sums = (Sum *)query->matcher->scratch->sums->data;
    const guint32 *records = (const guint32 *)touched->data;
    guint places[BUCKETS] = {0};
    guint length = touched->len;
    for (guint i = 0; query->own.order && i < length; i++)
        if (!query_sees(query, records[i]))
            sums[records[i]] = (Sum){0};
    for (guint i = 0; i < length; i++)
        places[bucket_of(sums[records[i]])]++;
    guint total = 0;
    for (guint bucket = BUCKETS - 1; bucket > 0; bucket--) {
        guint size = places[bucket];
        places[bucket] = total;
        total += size;
    }
    places[0] = most;
    for (guint i = 0; i < length; i++) {
        Sum sum = sums[records[i]];
        guint *place = &places[bucket_of(sum)];
        if (*place < most) {
            best[(*place)++] =
                (Neighbour){records[i], sum.own + sum.pieces, sum.pieces, .cosine = -1};
            __builtin_prefetch(record_at(query->matcher, records[i]));
        }
    }
    guint count = 0;
    for (guint i = 0; i < MIN(total, most); i++) {
        const Record *record = record_at(query->matcher, best[i].record);
        __builtin_prefetch(&record->title);
        __builtin_prefetch(pool_at(query->matcher->outcomes, record->outcome));
        if (record->head)
            best[count++] = best[i];
    }
    return count;
}

static void clear_sums(GArray *sums, GArray *touched)
{
    for (guint i = 0; i < touched->len; i++)
        g_array_index(sums, Sum, g_array_index(touched, guint32, i)) = (Sum){0};
    g_array_set_size(touched, 0);
}

void retrieve(const Query *query, Neighbourhood *found)
{
    GArray **touched = query->matcher->scratch->touched;
    clear_sums(query->matcher->scratch->sums, touched[0]);
    clear_sums(query->matcher->scratch->sums, touched[1]);
    accumulate(query);
    found->report_count = take_best(query, touched[0], found->reports, MAX_NEIGHBOURS);
    found->change_count = take_best(query, touched[1], found->changes, MAX_CHANGES);
}

float neighbour_cosine(const Query *query, Neighbour *neighbour)
{
    if (neighbour->cosine < 0)
        neighbour->cosine = query_cosine(query, record_at(query->matcher, neighbour->record));
    return neighbour->cosine;
}

static gboolean is_wanted(const Matcher *matcher, const Numbers *records, guint32 record)
{
    guint relatives = 0;
    for (guint i = 0; i < records->count; i++) {
        if (records->values[i] == record)
            return FALSE;
        relatives += group_of(matcher, records->values[i]) == group_of(matcher, record);
    }
    return relatives < 2;
}

void retrieve_holders(const Query *query, guint32 key, guint most, Numbers *records)
{
    const Matcher *matcher = query->matcher;
    const List *postings = &term_at(matcher, table_get(matcher->term_numbers, key))->postings;
    guint limit = MIN(records->count + most, MAX_NUMBERS);
    for (guint age = 0; key && age < MIN(postings->count, HOLDERS_READ) && records->count < limit;
         age++) {
        guint32 record =
            list_recent(matcher->lists, postings, age, matcher->totals.posting_depth) >>
            RECORD_SHIFT;
        if (query_sees(query, record) && record_at(matcher, record)->kind != REPORT_CHANGE &&
            is_wanted(matcher, records, record))
            records->values[records->count++] = record;
    }
}
