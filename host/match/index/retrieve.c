#include "match/index/retrieve.h"

#include <math.h>
#include <string.h>

enum { MOST_EXTRA_POSTINGS = 40000, HOLDERS_READ = 512, BUCKETS = 640, NO_PLACE = G_MAXINT };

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
    array_resize(scratch->touched, MAX(scratch->touched->len, scratch->touched_count + count));
    guint32 *touched = &array_index(scratch->touched, guint32, 0);
    gsize length = scratch->touched_count;
    float *sums = &array_index(scratch->sums, float, 0);
    for (const guint32 *at = postings; at < postings + count; at++) {
        guint32 posting = *at;
        float *sum = &sums[2 * (gsize)(posting >> RECORD_SHIFT)];
        guint64 bits = 0;
        memcpy(&bits, sum, sizeof bits);
        touched[length] = posting;
        length += bits == 0;
        sum[posting_source(posting) & SOURCE_PIECE] += weight * (float)(posting % IMPACT_LEVELS);
    }
    scratch->touched_count = length;
}

/* Reads the terms that are worth most for their length, and the newest part of the last. */
static void accumulate(const Query *query)
{
    const Matcher *matcher = query->matcher;
    array_resize(matcher->scratch->sums, matcher->records.records->len);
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

/* Changes have buckets of their own, after those of reports. */
static void fill_buckets(const Query *query, guint *sizes)
{
    Scratch *scratch = query->matcher->scratch;
    guint count = scratch->touched_count;
    Sum *sums = &array_index(scratch->sums, Sum, 0);
    const guint32 *touched = &array_index(scratch->touched, guint32, 0);
    guint16 *buckets =
        &array_index(array_resize(scratch->buckets, scratch->touched->len), guint16, 0);
    for (guint i = 0; query->own.order && i < count; i++)
        if (!query_sees(query, touched[i] >> RECORD_SHIFT))
            sums[touched[i] >> RECORD_SHIFT] = (Sum){0};
    for (guint i = 0; i < count; i++)
        buckets[i] = bucket_of(sums[touched[i] >> RECORD_SHIFT]) +
                     BUCKETS * (posting_source(touched[i]) == SOURCE_CHANGE);
    for (guint i = 0; i < count; i++)
        sizes[buckets[i]]++;
}

/* Turns the buckets' sizes into where each starts, and returns how many of `most` places fill. */
static guint allot_places(guint *places, guint most)
{
    guint total = 0;
    for (guint bucket = BUCKETS - 1; bucket > 0; bucket--) {
        guint size = places[bucket];
        places[bucket] = total < most ? total : NO_PLACE;
        total += size;
    }
    places[0] = NO_PLACE;
    return MIN(total, most);
}

static guint keep_filed(const Matcher *matcher, Neighbour *best, guint length)
{
    guint count = 0;
    for (guint i = 0; i < length; i++) {
        const Record *record = record_at(matcher, best[i].record);
        __builtin_prefetch(&record->title);
        __builtin_prefetch(pool_at(matcher->outcomes, record->outcome));
        if (record->head)
            best[count++] = best[i];
    }
    return count;
}

/* A counting sort. Within a bucket, those found through rarer terms come first. */
static void take_best(const Query *query, Neighbourhood *found)
{
    const Scratch *scratch = query->matcher->scratch;
    guint places[2 * BUCKETS] = {0};
    fill_buckets(query, places);
    const guint counts[] = {allot_places(places, MAX_NEIGHBOURS),
                            allot_places(places + BUCKETS, MAX_CHANGES)};
    Neighbour *const best[] = {found->reports, found->changes};
    const guint16 *buckets = &array_index(scratch->buckets, guint16, 0);
    for (guint i = 0, length = scratch->touched_count; i < length; i++) {
        guint place = places[buckets[i]];
        if (G_LIKELY(place == NO_PLACE))
            continue;
        guint list = buckets[i] >= BUCKETS;
        places[buckets[i]] = place + 1 < counts[list] ? place + 1 : NO_PLACE;
        guint32 record = array_index(scratch->touched, guint32, i) >> RECORD_SHIFT;
        Sum sum = array_index(scratch->sums, Sum, record);
        best[list][place] = (Neighbour){record, sum.own + sum.pieces, sum.pieces, .cosine = -1};
        __builtin_prefetch(record_at(query->matcher, record));
    }
    found->report_count = keep_filed(query->matcher, found->reports, counts[0]);
    found->change_count = keep_filed(query->matcher, found->changes, counts[1]);
}

static void clear_sums(Scratch *scratch)
{
    const guint32 *touched = &array_index(scratch->touched, guint32, 0);
    Sum *sums = &array_index(scratch->sums, Sum, 0);
    for (guint i = 0, length = scratch->touched_count; i < length; i++)
        sums[touched[i] >> RECORD_SHIFT] = (Sum){0};
    scratch->touched_count = 0;
}

void retrieve(const Query *query, Neighbourhood *found)
{
    clear_sums(query->matcher->scratch);
    accumulate(query);
    take_best(query, found);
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
