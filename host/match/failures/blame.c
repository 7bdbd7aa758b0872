#include "match/failures/blame.h"

#include <fnmatch.h>
#include <string.h>

#include "match/failures/issues.h"
#include "match/failures/pattern.h"

/* A flake has gone once it has missed this many of the failures that its rate promised. */
enum { MISSED_FLAKES = 6, OCCURRENCES_READ = 256 };
/* Added to the runs of a rate, since a first sighting alone would make it 100%. */
enum { IMAGINED_RUNS = 32 };

static const char *const ci_files[] = {
    "*.github/workflows/*",
    "*.github/actions/*",
    "*Jenkinsfile*",
    "*.gitlab-ci*",
    "*.ci/*",
    "ci/*",
    "*azure-pipelines*",
    "*.buildkite/*",
    "*.circleci/*",
    "*.travis.yml",
    "*Dockerfile*",
    "*Containerfile*",
    "*.gitmodules",
    NULL,
};

static const char *const dependency_files[] = {
    "*pom.xml",     "*.gradle",       "*.gradle.kts",    "*.versions.toml",
    "*.properties", "*package*.json", "*.lock",          "*lock.yaml",
    "*Cargo.toml",  "*go.mod",        "*go.sum",         "*requirements*.txt",
    "*setup.py",    "*setup.cfg",     "*pyproject.toml", "*environment.y*ml",
    "*Gemfile",     "*.gemspec",      "*composer.json",  "*.??proj",
    "*.props",      "*nuget.config",  "*mix.exs",        "*Package.swift",
    "*conanfile.*", "*vcpkg.json",    "*.sbt",           NULL,
};

static gboolean edits(const Report *build, const char *const *patterns)
{
    for (guint i = 0; i < build->files->len; i++)
        for (const char *const *pattern = patterns; *pattern; pattern++)
            if (fnmatch(*pattern, build->files->pdata[i], FNM_CASEFOLD) == 0)
                return TRUE;
    return FALSE;
}

/* A server that answers "not found" is up, and a change may well have asked for the wrong thing. */
static gboolean change_may_have_caused(const Report *build, const Signature *signature,
                                       gboolean seen_outside)
{
    if (edits(build, ci_files))
        return TRUE;
    const char *message = signature->message ? signature->message : "";
    gboolean is_missing =
        g_regex_match_simple("\\b404\\b|not? (be )?found|could not find|no matching|does not exist",
                             message, G_REGEX_CASELESS, 0);
    gboolean is_download =
        is_missing || g_regex_match_simple("download|fetch|artifact|dependenc|package|registry",
                                           message, G_REGEX_CASELESS, 0);
    if (is_download && edits(build, dependency_files))
        return TRUE;
    return is_missing && !build->files->len && !seen_outside;
}

static guint32 first_seen_in(const Catalogue *catalogue, guint32 failure, const Run *own)
{
    guint32 first = own->time;
    for (guint32 cluster = failure; cluster;
         cluster = cluster_at(catalogue, cluster)->next_merged) {
        guint32 each = cluster_at(catalogue, cluster)->newest;
        for (guint read = 0; each && read < OCCURRENCES_READ; read++) {
            const Run *run = run_of_record(catalogue, occurrence_at(catalogue, each)->record);
            if (run->pull_request == own->pull_request)
                first = MIN(first, run->time);
            each = occurrence_at(catalogue, each)->older;
        }
    }
    return first;
}

static gboolean differ(guint32 first, guint32 second)
{
    return first && second && first != second;
}

/* One failure may cover two assertions of a test, or one exception in two tests. That is near
 * enough to group them, but not to excuse an author. A person's merge is. */
static gboolean excuses(const Matcher *matcher, const Occurrence *other, const Occurrence *own)
{
    const HashedSignature *one = signature_at(matcher, own->signature);
    const HashedSignature *two = signature_at(matcher, other->signature);
    if (other->cluster != own->cluster)
        return TRUE;
    /* A title that only names a test does not say how it fails. */
    if (one->prose || two->prose)
        return !two->prose || two->class != CLASS_TEST;
    if (one->class == CLASS_CRASH && one->fingerprint == two->fingerprint)
        return TRUE;
    if (differ(one->test, two->test) && one->class == CLASS_TEST)
        return FALSE;
    return !(one->message && two->message &&
             memcmp(one->words, two->words, sizeof one->words) != 0) &&
           !(one->class == CLASS_TEST && one->file == two->file && differ(one->line, two->line));
}

/* Whether a report shows the failure just as the run does, or only speaks for it. */
static gboolean report_excuses(const Matcher *matcher, guint32 record, const Occurrence *own)
{
    const Catalogue *catalogue = &matcher->catalogue;
    gboolean shows_it = FALSE;
    for (guint32 each = entry_of(catalogue, record).occurrences; each;
         each = occurrence_at(catalogue, each)->next) {
        if (failure_of_occurrence(catalogue, each) != failure_of_cluster(catalogue, own->cluster))
            continue;
        if (excuses(matcher, occurrence_at(catalogue, each), own))
            return TRUE;
        shows_it = TRUE;
    }
    return !shows_it;
}

/* Another branch may be the author's own. */
static gboolean is_outside(const Catalogue *catalogue, const Run *other, const Run *run)
{
    if (other->pull_request)
        return other->pull_request != run->pull_request;
    return run_is_on_main(catalogue, other) ||
           line_at(catalogue, other->line)->branch == line_at(catalogue, run->line)->branch;
}

static void keep_excuses(const Matcher *matcher, Sample *sample, const Run *run,
                         const Occurrence *own)
{
    guint kept = 0;
    for (guint i = 0; i < sample->count; i++)
        if (is_outside(sample->catalogue, sample->sightings[i].run, run) &&
            report_excuses(matcher, sample->sightings[i].run->record, own))
            sample->sightings[kept++] = sample->sightings[i];
    sample->count = kept;
}

static gboolean is_still_flaky(const Sample *outside)
{
    Rate rate = sample_rate(outside);
    double missed =
        (double)rate.runs_since * rate.failed / (rate.runs - rate.runs_since + IMAGINED_RUNS);
    return sample_is_flaky(outside) && missed < MISSED_FLAKES;
}

Blame blame_of(const Matcher *matcher, const Report *build, const Signature *signature)
{
    const Catalogue *catalogue = &matcher->catalogue;
    guint32 record = registry_find(&matcher->records, build->id);
    const Run *run = run_of_record(catalogue, record);
    guint32 occurrence = occurrence_in(matcher, record, fingerprint_hash(signature->fingerprint));
    const Occurrence *own = occurrence_at(catalogue, occurrence);
    guint32 failure = failure_of_occurrence(catalogue, occurrence);
    Sample outside;
    sample_take(&outside, catalogue, failure);
    keep_excuses(matcher, &outside, run, own);
    if (signature->class == CLASS_INFRASTRUCTURE &&
        !change_may_have_caused(build, signature, outside.count > 0))
        return BLAME_INFRASTRUCTURE;
    if (!failure)
        return BLAME_NEW;

    /* An issue that was filed later may only quote this pull request's log. */
    guint32 issue_number = failure_issue(matcher, failure, 0);
    const Record *issue = record_at(matcher, issue_number);
    if (issue->order && !issue->closed &&
        (outside.count || (issue->created < first_seen_in(catalogue, failure, run) &&
                           report_excuses(matcher, issue_number, own))))
        return BLAME_KNOWN;
    if (signature->generic && !signature->test)
        return BLAME_NEW; /* Nothing says that it has one cause. */
    if (base_has_failure(catalogue, run, failure) &&
        report_excuses(matcher, base_run(catalogue, run)->record, own))
        return BLAME_ON_BASE;
    if (issue->closed && issue->resolution <= RESOLVED_FIXED)
        sample_drop_before(&outside, issue->closed);
    return is_still_flaky(&outside) ? BLAME_FLAKY : BLAME_NEW;
}
