#include "match/failures/standing.h"

#include "match/failures/issues.h"
#include "match/failures/pattern.h"

const char *failure_id(const Matcher *matcher, guint32 failure)
{
    return registry_name(&matcher->catalogue.ids, cluster_at(&matcher->catalogue, failure)->id);
}

static void count_members(const Matcher *matcher, guint32 number, Failure *failure)
{
    const Catalogue *catalogue = &matcher->catalogue;
    failure->generic = TRUE;
    gboolean from_a_log = FALSE;
    for (guint32 each = number; each; each = cluster_at(catalogue, each)->next_merged) {
        const Cluster *cluster = cluster_at(catalogue, each);
        failure->muted |= cluster->muted;
        if (!cluster->oldest)
            continue;
        const Occurrence *ends[] = {occurrence_at(catalogue, cluster->oldest),
                                    occurrence_at(catalogue, cluster->newest)};
        failure->occurrences += (int)cluster->count;
        for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
            const HashedSignature *signature = signature_at(matcher, ends[i]->signature);
            if (!failure->first_seen || ends[i]->time < failure->first_seen)
                failure->first_seen = ends[i]->time;
            failure->last_seen = MAX(failure->last_seen, ends[i]->time);
            failure->generic &= signature->generic;
            failure->class = from_a_log ? failure->class : signature->class;
            from_a_log |= !signature->prose;
        }
    }
}

static FailureState state_of(const Matcher *matcher, guint32 issue, const Sample *sample)
{
    if (!issue)
        return STATE_NEW;
    if (!record_at(matcher, issue)->closed)
        return STATE_KNOWN;
    for (guint i = 0; i < sample->count; i++)
        if (fix_in_run(matcher, issue, sample->sightings[i].run) == FIX_INCLUDED)
            return STATE_REGRESSED;
    return STATE_FIXED;
}

/* The asker's own run, or else the newest on the main branch, or else on any. */
static const Run *telling_run(const Sample *sample, const Run *own)
{
    if (own->line)
        return run_is_on_branch(own) ? own : NULL;
    const Run *any = NULL;
    for (guint i = 0; i < sample->count; i++) {
        const Run *run = sample->sightings[i].run;
        if (run_is_on_branch(run) && run_is_on_main(sample->catalogue, run))
            return run;
        any = any || !run_is_on_branch(run) ? any : run;
    }
    return any;
}

static void find_onset(const Matcher *matcher, const Sample *sample, guint32 asker,
                       Failure *failure)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Run *run = telling_run(sample, run_of_record(catalogue, asker));
    Onset onset = run ? sample_onset(sample, run, failure->flaky) : (Onset){0};
    if (onset.first)
        failure->since = g_strdup(record_id(matcher, onset.first->record));
    if (onset.good && onset.good->commit && onset.bad->commit &&
        onset.good->commit != onset.bad->commit)
        failure->commit_range =
            g_strdup_printf("%s..%s", registry_name(&catalogue->commits, onset.good->commit),
                            registry_name(&catalogue->commits, onset.bad->commit));
}

Failure *failure_standing(const Matcher *matcher, guint32 number, guint32 asker)
{
    const Catalogue *catalogue = &matcher->catalogue;
    Failure *failure = failure_new();
    failure->id = g_strdup(failure_id(matcher, number));
    count_members(matcher, number, failure);
    guint32 issue = failure_issue(matcher, number, asker);
    if (issue)
        failure->issue = g_strdup(record_id(matcher, issue));

    Sample sample;
    sample_take(&sample, catalogue, number);
    failure->state = state_of(matcher, issue, &sample);
    /* What it was like before its fix says nothing of its return. */
    if (failure->state == STATE_REGRESSED)
        sample_drop_before(&sample, record_at(matcher, issue)->closed);
    if (!sample.count)
        return failure;
    Rate rate = sample_rate(&sample);
    failure->runs = (int)rate.runs;
    failure->failed_runs = (int)rate.failed;
    failure->last_seen = MAX(failure->last_seen, sample.sightings[0].run->time);
    failure->flaky = sample_is_flaky(&sample);
    guint32 place = sample_confinement(&sample, failure->class);
    if (place)
        failure->confined_to = g_strdup(registry_name(&catalogue->names, place));
    find_onset(matcher, &sample, asker, failure);
    return failure;
}
