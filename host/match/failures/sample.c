#include "match/failures/sample.h"

#include <stdlib.h>

static int compare_newest_first(const void *first, const void *second)
{
    const Run *one = ((const SampledRun *)first)->run;
    const Run *other = ((const SampledRun *)second)->run;
    if (one->time != other->time)
        return one->time < other->time ? 1 : -1;
    return (one < other) - (one > other);
}

void sample_take(Sample *sample, const Catalogue *catalogue, guint32 failure)
{
    sample->catalogue = catalogue;
    sample->failure = failure;
    sample->count = 0;
    guint clusters = 0;
    for (guint32 each = failure; each; each = cluster_at(catalogue, each)->next_merged)
        clusters++;
    gboolean in_order = TRUE;
    for (guint32 cluster = failure; cluster;
         cluster = cluster_at(catalogue, cluster)->next_merged) {
        guint share = (SAMPLE_SIZE - sample->count) / clusters--;
        for (guint32 each = cluster_at(catalogue, cluster)->newest; each && share; share--) {
            const Occurrence *occurrence = occurrence_at(catalogue, each);
            const Run *run = run_of_record(catalogue, occurrence->record);
            each = occurrence->older;
            if (!occurrence->counted || !run->line || run->fork)
                continue;
            in_order &=
                !sample->count || sample->sightings[sample->count - 1].run->time >= run->time;
            sample->sightings[sample->count++] = (SampledRun){run, occurrence};
        }
    }
    if (!in_order)
        qsort(sample->sightings, sample->count, sizeof(SampledRun), compare_newest_first);
}

void sample_drop_before(Sample *sample, guint32 time)
{
    while (sample->count && sample->sightings[sample->count - 1].run->time < time)
        sample->count--;
}
