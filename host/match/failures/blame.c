#include "match/failures/blame.h"

#include <fnmatch.h>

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
    gboolean is_download = is_missing || g_strcmp0(signature->kind, "download") == 0;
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

static gboolean is_still_flaky(const Sample *outside)
{
    Rate rate = sample_rate(outside);
    double missed =
        (double)rate.runs_since * rate.failed / (rate.runs - rate.runs_since + IMAGINED_RUNS);
    return sample_is_flaky(outside) && missed < MISSED_FLAKES;
}

Blame blame_of(const Matcher *matcher, guint32 failure, const Report *build,
               const Signature *signature)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Run *own = run_of_record(catalogue, registry_find(&matcher->records, build->id));
    Sample outside;
    sample_take(&outside, catalogue, failure);
    if (own->pull_request)
        sample_drop_pull_request(&outside, own->pull_request);
    if (signature->class == CLASS_INFRASTRUCTURE &&
        !change_may_have_caused(build, signature, outside.count > 0))
        return BLAME_INFRASTRUCTURE;
    if (!failure || !own->pull_request)
        return BLAME_NEW;

    /* An issue that was filed later may only quote this pull request's log. */
    const Record *issue = record_at(matcher, failure_issue(matcher, failure, 0));
    if (issue->order && !issue->closed &&
        (outside.count || issue->created < first_seen_in(catalogue, failure, own)))
        return BLAME_KNOWN;
    if (base_has_failure(catalogue, own, failure))
        return BLAME_ON_BASE;
    if (issue->closed && issue->resolution <= RESOLVED_FIXED)
        sample_drop_before(&outside, issue->closed);
    return (!signature->generic || signature->test) && is_still_flaky(&outside) ? BLAME_FLAKY
                                                                                : BLAME_NEW;
}
