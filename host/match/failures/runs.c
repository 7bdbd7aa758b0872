#include "match/failures/runs.h"

#include "match/facts/run_fact.h"
#include "match/failures/news.h"

/* A run that is older than this many of its line comes from a backfill, which ends by putting all
 * in order. */
enum { FARTHEST_INSERTION = 256, RETRIES_READ = 16, FAILED_RUNS_ENDED = 3 };

static gboolean is_main_name(const char *branch)
{
    return !*branch || is_usual_main_branch(branch);
}

/* Lines are keyed by the line above them and a name. */
static guint32 meet_line(Catalogue *catalogue, guint32 above, guint32 name, RunLine line)
{
    guint32 key = hash_pair(above, name);
    guint32 number = table_get(catalogue->line_numbers, key);
    if (number)
        return number;
    number = catalogue->lines->len;
    array_append(catalogue->lines, &line, 1);
    table_set(catalogue->line_numbers, key, number);
    return number;
}

static guint32 line_of(Catalogue *catalogue, const char *project_name, const RunFact *fact)
{
    guint32 project = meet_line(catalogue, 0, hash_name(project_name), (RunLine){0});
    guint32 job = meet_line(catalogue, project, hash_name(fact->job), (RunLine){0});
    guint32 branch = registry_add(&catalogue->names, fact->branch);
    line_at(catalogue, project)->has_main |= is_usual_main_branch(fact->branch);
    return meet_line(catalogue, job, branch,
                     (RunLine){.project = project, .job = job, .branch = branch});
}

static guint32 meet_commit(Catalogue *catalogue, const char *name, Commit seen)
{
    guint32 number = registry_add(&catalogue->commits, name);
    Commit *commit = commit_at(catalogue, number);
    if (number && (!commit->first_seen || seen.landed > commit->landed ||
                   (seen.landed == commit->landed && seen.first_seen < commit->first_seen)))
        *commit = seen;
    return number;
}

static gboolean is_later(const Catalogue *catalogue, const Run *first, const Run *second)
{
    guint32 age = run_age(catalogue, first);
    return age != run_age(catalogue, second) ? age > run_age(catalogue, second)
                                             : first->time > second->time;
}

static void insert_in_line(const Catalogue *catalogue, guint32 number)
{
    Run *run = run_at(catalogue, number);
    guint32 *after = &line_at(catalogue, run->line)->newest;
    guint32 newer = 0;
    for (guint steps = 0; *after && is_later(catalogue, run_at(catalogue, *after), run); steps++) {
        if (steps == FARTHEST_INSERTION)
            return;
        newer = *after;
        after = &run_at(catalogue, newer)->older;
    }
    run->older = *after;
    run->newer = newer;
    if (run->older)
        run_at(catalogue, run->older)->newer = number;
    *after = number;
}

static guint32 retry_key(const Catalogue *catalogue, const Run *run)
{
    return hash_pair(line_at(catalogue, run->line)->job, run->commit ? run->commit : ~run->time);
}

static gboolean is_retry(const Catalogue *catalogue, const Run *run, const Run *other)
{
    return !other->gone && run->commit == other->commit &&
           line_at(catalogue, run->line)->job == line_at(catalogue, other->line)->job;
}

/* Returns FALSE for a passed run that is known already. */
static gboolean compare_with_retries(Matcher *matcher, Run *run)
{
    const Catalogue *catalogue = &matcher->catalogue;
    guint32 each = run->retried;
    for (guint read = 0; each && read < RETRIES_READ; read++) {
        Run *other = run_at(catalogue, each);
        each = other->retried;
        if (!is_retry(catalogue, run, other))
            continue;
        if (!run->record && !other->record && run->time == other->time && run->line == other->line)
            return FALSE;
        if (!run->commit || run->fork || other->fork)
            continue;
        run->also_passed |= !other->record;
        if (!run->record && other->record) {
            other->also_passed = TRUE;
            log_report(matcher, other->record);
        }
    }
    return TRUE;
}

static void count_run(const Catalogue *catalogue, Run *run, guint32 number)
{
    RunLine *line = line_at(catalogue, run->line);
    RunLine *project = line_at(catalogue, line->project);
    run->in_project = project->newest;
    project->newest = number;
    run->ordinal = ++line_at(catalogue, line->job)->count;
    if (++line->count > line_at(catalogue, project->busiest)->count)
        project->busiest = run->line;
}

/* A run ends, or carries on, the failures of the runs just before it. */
static void log_predecessors(Matcher *matcher, const Run *run)
{
    const Run *older = run_at(&matcher->catalogue, run->older);
    for (guint i = 0; older->record && i < FAILED_RUNS_ENDED; i++) {
        log_report(matcher, older->record);
        older = run_at(&matcher->catalogue, older->older);
    }
}

static gboolean is_same_run(const Run *first, const Run *second)
{
    return first->time == second->time && first->line == second->line &&
           first->commit == second->commit && first->pull_request == second->pull_request &&
           first->fork == second->fork;
}

void runs_learn(Matcher *matcher, guint32 record, const Payload *payload, guint32 time)
{
    Catalogue *catalogue = &matcher->catalogue;
    RunFact fact = run_fact_read(payload);
    Run run = {
        .time = time,
        .record = record,
        .line = line_of(catalogue, payload_name(payload, SECTION_PROJECT, NULL), &fact),
        .pull_request = registry_add(&catalogue->names, fact.pull_request),
        .machine = registry_add(&catalogue->names, fact.machine),
        .platform = registry_add(&catalogue->names, fact.platform),
        .fork = fact.fork,
    };
    run.commit = meet_commit(catalogue, fact.commit,
                             (Commit){time, line_at(catalogue, run.line)->branch,
                                      run_is_on_branch(&run) && is_main_name(fact.branch)});
    Run *held = run_at(catalogue, entry_of(catalogue, record).run);
    if (record && is_same_run(held, &run)) {
        held->machine = run.machine;
        held->platform = run.platform;
        return;
    }
    runs_forget(matcher, record);
    run.retried = table_get(catalogue->retry_chains, retry_key(catalogue, &run));
    if (!compare_with_retries(matcher, &run))
        return;
    guint32 number = catalogue->runs->len;
    table_set(catalogue->retry_chains, retry_key(catalogue, &run), number);
    if (!run.fork)
        count_run(catalogue, &run, number);
    array_append(catalogue->runs, &run, 1);
    if (record)
        catalogue_entry(catalogue, record)->run = number;
    if (run_is_on_branch(&run))
        insert_in_line(catalogue, number);
    log_predecessors(matcher, run_at(catalogue, number));
}

void runs_learn_change(Matcher *matcher, guint32 record, const Payload *payload, guint32 time)
{
    Catalogue *catalogue = &matcher->catalogue;
    RunFact fact = run_fact_read(payload);
    guint32 branch = registry_add(&catalogue->names, fact.branch);
    catalogue_entry(catalogue, record)->commit =
        meet_commit(catalogue, fact.commit, (Commit){time, branch, TRUE});
    meet_commit(catalogue, fact.parent, (Commit){time - 1, branch, TRUE});
}

void runs_forget(Matcher *matcher, guint32 record)
{
    Catalogue *catalogue = &matcher->catalogue;
    guint32 number = entry_of(catalogue, record).run;
    if (!number)
        return;
    Run *run = run_at(catalogue, number);
    RunLine *line = line_at(catalogue, run->line);
    if (run->older)
        run_at(catalogue, run->older)->newer = run->newer;
    if (run->newer)
        run_at(catalogue, run->newer)->older = run->older;
    if (line->newest == number)
        line->newest = run->older;
    run->gone = TRUE;
    catalogue_entry(catalogue, record)->run = 0;
}

gboolean base_has_failure(const Catalogue *catalogue, const Run *run, guint32 failure)
{
    return run->pull_request && run_has_failure(catalogue, base_run(catalogue, run), failure);
}

gboolean run_is_on_main(const Catalogue *catalogue, const Run *run)
{
    const RunLine *line = line_at(catalogue, run->line);
    const RunLine *project = line_at(catalogue, line->project);
    return is_main_name(registry_name(&catalogue->names, line->branch)) ||
           (!project->has_main && line_at(catalogue, project->busiest)->branch == line->branch);
}
