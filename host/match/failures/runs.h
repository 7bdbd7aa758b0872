/* Every run of every job, passed or failed. Names are numbers in the catalogue's `names`. */
#pragma once

#include "match/state.h"

typedef struct {
    guint32 first_seen; /* orders commits: a late rerun of an old commit is still old */
    guint32 branch;     /* where it was first seen */
    guint32 landed;     /* those are from a change or a main branch, which outrank a trial run */
} Commit;

typedef struct {
    guint32 time;
    guint32 record; /* 0 for a run that passed */
    guint32 line;   /* for a pull request, its base's */
    guint32 commit;
    guint32 pull_request;
    guint32 machine;
    guint32 platform;
    guint32 older; /* its neighbours in its line, by commit; a pull request's run has none */
    guint32 newer;
    guint32 retried;    /* the run of the same job and commit that arrived before it */
    guint32 in_project; /* the run of its project that arrived before it */
    guint32 ordinal;    /* how many runs its job had by then */
    guint8 fork;
    guint8 also_passed; /* its job passed on the same commit */
    guint8 gone;
} Run;

/* The runs of one job on one branch. A job has a line for itself too, and so has a project. */
typedef struct {
    guint32 project; /* its project's line */
    guint32 job;     /* its job's line */
    guint32 branch;
    guint32 newest;
    guint32 count;
    guint32 busiest; /* of a project: its line with the most runs */
    guint8 has_main; /* of a project: one of its branches has a main branch's usual name */
} RunLine;

/* Learns a build's filing, or with record 0 a run that passed. */
void runs_learn(Matcher *matcher, guint32 record, const Payload *payload, guint32 time);
void runs_learn_change(Matcher *matcher, guint32 record, const Payload *payload, guint32 time);
void runs_forget(Matcher *matcher, guint32 record);

static inline Run *run_at(const Catalogue *catalogue, guint32 number)
{
    return &array_index(catalogue->runs, Run, number);
}

static inline RunLine *line_at(const Catalogue *catalogue, guint32 number)
{
    return &array_index(catalogue->lines, RunLine, number);
}

static inline Commit *commit_at(const Catalogue *catalogue, guint32 number)
{
    return &array_index(catalogue->commits.records, Commit, number);
}

/* All zero for a report that is no build. */
static inline const Run *run_of_record(const Catalogue *catalogue, guint32 record)
{
    return run_at(catalogue, entry_of(catalogue, record).run);
}

/* When the code that it ran was first seen. */
static inline guint32 run_age(const Catalogue *catalogue, const Run *run)
{
    return run->commit ? commit_at(catalogue, run->commit)->first_seen : run->time;
}

static inline gboolean run_is_on_branch(const Run *run)
{
    return run->line && !run->pull_request && !run->fork;
}

static inline gboolean run_has_failure(const Catalogue *catalogue, const Run *run, guint32 failure)
{
    return run->record && report_has_failure(catalogue, run->record, failure);
}

/* The newest run of a pull request's job on its base. */
static inline const Run *base_run(const Catalogue *catalogue, const Run *run)
{
    return run_at(catalogue, line_at(catalogue, run->line)->newest);
}

gboolean base_has_failure(const Catalogue *catalogue, const Run *run, guint32 failure);
/* Whether its branch is the one where its project's fixes land. */
gboolean run_is_on_main(const Catalogue *catalogue, const Run *run);
