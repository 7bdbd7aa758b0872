#include "match/failures/pattern.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_JOBS = 32,
    /* Runs that failed otherwise may have stopped before the failure could show. */
    MASKED_RUNS = 8,
    LONGEST_SERIES = 512,
    LONGEST_FLAKY_RANGE = 60,
    RUNS_COMPARED = 1000,
    /* An episode of so few commits is a blip, and two blips are a flake. */
    BLIP_COMMITS = 2,
    BLIPS_OF_A_FLAKE = 2,
    LEAST_CONFINED = 3,
};

#define CHANCE_OF_CONFINEMENT 0.005

typedef struct {
    guint count;
    guint32 lines[MAX_JOBS];
    guint32 first[MAX_JOBS];
    guint32 last[MAX_JOBS];
    guint failed;
} Jobs;

static guint place_of_job(const Jobs *jobs, guint32 job)
{
    guint place = 0;
    while (place < jobs->count && jobs->lines[place] != job)
        place++;
    return place;
}

static Jobs jobs_of(const Sample *sample)
{
    Jobs jobs = {0};
    for (guint i = 0; i < sample->count; i++) {
        const Run *run = sample->sightings[i].run;
        guint32 job = line_at(sample->catalogue, run->line)->job;
        guint place = place_of_job(&jobs, job);
        if (place == MAX_JOBS)
            continue;
        if (place == jobs.count) {
            jobs.lines[jobs.count++] = job;
            jobs.first[place] = run->ordinal;
        }
        jobs.first[place] = MIN(jobs.first[place], run->ordinal);
        jobs.last[place] = MAX(jobs.last[place], run->ordinal);
        jobs.failed++;
    }
    return jobs;
}

Rate sample_rate(const Sample *sample)
{
    Jobs jobs = jobs_of(sample);
    Rate rate = {.failed = jobs.failed};
    for (guint i = 0; i < jobs.count; i++) {
        guint32 count = line_at(sample->catalogue, jobs.lines[i])->count;
        rate.runs += count - jobs.first[i] + 1;
        rate.runs_since += count - jobs.last[i];
    }
    return rate;
}

/* The nearest run in one direction that passed or had the failure, or NULL. */
static const Run *next_verdict(const Sample *sample, const Run *run, gboolean newer)
{
    for (guint i = 0; i < MASKED_RUNS && (newer ? run->newer : run->older); i++) {
        run = run_at(sample->catalogue, newer ? run->newer : run->older);
        if (!run->record || run_has_failure(sample->catalogue, run, sample->failure))
            return run;
    }
    return NULL;
}

/* The ages of the commits in which a branch may have had the failure. */
typedef struct {
    guint32 start;
    guint32 end;
    gboolean ended; /* by a pass */
} Episode;

static int compare_starts(const void *first, const void *second)
{
    guint32 one = ((const Episode *)first)->start;
    guint32 other = ((const Episode *)second)->start;
    return (one > other) - (one < other);
}

static guint list_episodes(const Sample *sample, Episode *episodes)
{
    guint count = 0;
    for (guint i = 0; i < sample->count; i++) {
        const Run *run = sample->sightings[i].run;
        if (!run_is_on_branch(run))
            continue;
        const Run *next = next_verdict(sample, run, TRUE);
        guint32 start = run_age(sample->catalogue, run);
        gboolean ended = next && !next->record;
        guint32 end = next ? run_age(sample->catalogue, next) - ended : start;
        episodes[count++] = (Episode){start, MAX(start, end), ended};
    }
    qsort(episodes, count, sizeof *episodes, compare_starts);
    return count;
}

/* One break that several jobs see is one episode. */
static gboolean comes_and_goes(const Sample *sample)
{
    Episode episodes[SAMPLE_SIZE];
    guint count = list_episodes(sample, episodes);
    guint blips = 0;
    for (guint i = 0; i < count;) {
        Episode whole = episodes[i];
        guint commits = 1;
        for (i++; i < count && episodes[i].start <= whole.end; i++) {
            commits += episodes[i].start != episodes[i - 1].start;
            if (episodes[i].end >= whole.end)
                whole = episodes[i];
        }
        blips += whole.ended && commits <= BLIP_COMMITS;
    }
    return blips >= BLIPS_OF_A_FLAKE;
}

gboolean sample_is_flaky(const Sample *sample)
{
    /* A pull request's rerun also passes once its broken base is mended. */
    for (guint i = 0; i < sample->count; i++)
        if (sample->sightings[i].run->also_passed && !sample->sightings[i].occurrence->on_base)
            return TRUE;
    return sample->count >= BLIPS_OF_A_FLAKE && comes_and_goes(sample);
}

static guint32 place_of(const Run *run, gboolean machine)
{
    return machine ? run->machine : run->platform;
}

/* A machine is compared with the others that ran the same jobs, a platform with all. */
static double share_of_place(const Sample *sample, guint32 place, gboolean machine)
{
    const Catalogue *catalogue = sample->catalogue;
    const Run *oldest = sample->sightings[sample->count - 1].run;
    Jobs jobs = jobs_of(sample);
    guint there = 1;
    guint all = 1;
    guint32 each = line_at(catalogue, line_at(catalogue, oldest->line)->project)->newest;
    for (guint read = 0; each && read < RUNS_COMPARED; read++) {
        const Run *run = run_at(catalogue, each);
        each = run->in_project;
        if (run->time < oldest->time || !place_of(run, machine) ||
            (machine && place_of_job(&jobs, line_at(catalogue, run->line)->job) == jobs.count))
            continue;
        there += place_of(run, machine) == place;
        all++;
    }
    return (double)there / all;
}

static guint32 confinement(const Sample *sample, gboolean machine)
{
    guint32 place = place_of(sample->sightings[0].run, machine);
    for (guint i = 1; i < sample->count; i++)
        if (place_of(sample->sightings[i].run, machine) != place)
            return 0;
    return place && pow(share_of_place(sample, place, machine), sample->count - 1) <
                        CHANCE_OF_CONFINEMENT
               ? place
               : 0;
}

guint32 sample_confinement(const Sample *sample, FailureClass class)
{
    if (sample->count < LEAST_CONFINED)
        return 0;
    guint32 machine = confinement(sample, TRUE);
    /* A linter or a packager runs on one platform, whatever its cause. */
    return machine || class == CLASS_BUILD ? machine : confinement(sample, FALSE);
}

static const Run *oldest_in_line(const Sample *sample, const Run *run)
{
    guint place = sample->count;
    while (place > 0 && sample->sightings[place - 1].run->line != run->line)
        place--;
    return place ? sample->sightings[place - 1].run : run;
}

/* The passes before a flake's first sighting prove little, until they are so many that it would
 * have shown 19 times in 20. */
static const Run *last_sure_pass(const Sample *sample, const Run *first)
{
    Rate rate = sample_rate(sample);
    double passes = 3.0 * rate.runs / MAX(rate.failed, 1);
    const Run *good = NULL;
    const Run *run = first;
    for (guint read = 0; run->older && read < MIN(passes, LONGEST_FLAKY_RANGE); read++) {
        run = run_at(sample->catalogue, run->older);
        good = run->record ? good : run;
    }
    return good;
}

Onset sample_onset(const Sample *sample, const Run *run, gboolean flaky)
{
    const Run *before = next_verdict(sample, run, FALSE);
    for (guint read = 0; before && before->record; read++) {
        if (read == LONGEST_SERIES)
            return (Onset){0};
        run = before;
        before = next_verdict(sample, run, FALSE);
    }
    if (!flaky)
        return (Onset){run, run, before};
    const Run *first = oldest_in_line(sample, run);
    return (Onset){run, first, sample->count < SAMPLE_SIZE ? last_sure_pass(sample, first) : NULL};
}

guint line_clean_runs(const Catalogue *catalogue, guint32 line, guint32 failure)
{
    guint clean = 0;
    guint32 each = line_at(catalogue, line)->newest;
    for (guint read = 0; each && read < RUNS_COMPARED; read++) {
        const Run *run = run_at(catalogue, each);
        if (run_has_failure(catalogue, run, failure))
            break;
        clean += !run->record;
        each = run->older;
    }
    return clean;
}
