#include "extract/causes/marks.h"

#include <string.h>

#include "extract/pattern.h"

#define FAILING "-?[1-9]\\d*"

const char *const mark_triggers[] = {
    "##[error]",          "##[group]Run ",       "##[section]Starting",
    "Post job cleanup",   "up orphan processes", "xited with ",
    "with exit code",     "travis_fold:end",     "section_start:",
    "\"step_script\"",    "with gitlab-runner",  "Job failed",
    "Job succeeded",      "Finished: ",          "marked build as",
    "returned exit code", "to earlier failure",  "Post Actions)",
    "has been stopped",   EXCERPT_STEP_FAILED,   NULL};

static Pattern marks[] = {
    /* Travis, GitLab */
    [MARK_JOB_STARTS] =
        {"^(?:travis_fold:end:(?:worker_info|system_info|git\\.\\w+)$|Running with gitlab-runner )",
         NULL},
    /* Actions and Azure Pipelines; GitLab */
    [MARK_STEP_STARTS] = {"^(?:##\\[group\\]Run |##\\[section\\]Starting: |Post job cleanup\\.$"
                          "|Cleaning up orphan processes$"
                          "|section_start:\\d+:(?:step|build)_script"
                          "|Executing \"step_script\" stage)",
                          NULL},
    /* Travis */
    [MARK_STEP_PASSED] = {"\" exited with 0\\.$"
                          "|^travis_fold:end:(?:before_install|install|before_script)[.\\d]*$",
                          NULL},
    /* Actions, TeamCity, Azure Pipelines, CircleCI, Buildkite, AppVeyor; Travis; Jenkins */
    [MARK_STEP_FAILED] =
        {"^(?:Error: )?(?:Process completed with exit code " FAILING "\\.?"
         "|(?:Bash|PowerShell|Cmd\\.exe) exited with code '" FAILING "'\\."
         "|Exited with code (?:exit status )?" FAILING
         "|(?:\\S+ Error: )?The command exited with status " FAILING
         "|Command exited with code " FAILING ")$"
         "|\\[Step \\d+/\\d+\\] Process exited with code " FAILING
         "|\" (?:failed and )?exited with " FAILING "(?: during \\w*)?\\.$"
         "|^Build step '.+' marked build as failure$|^ERROR: script returned exit code " FAILING
         "|^\\Q" EXCERPT_STEP_FAILED "\\E$",
         NULL},
    /* GitLab; Jenkins */
    [MARK_TIDYING_STARTS] = {"^section_start:\\d+:(?:after_script|upload_artifacts|cleanup_file)"
                             "|^Stage \".+\" skipped due to earlier failure"
                             "|^\\[Pipeline\\] \\{ \\(Declarative: Post Actions\\)",
                             NULL},
    /* Jenkins, Travis, GitLab */
    [MARK_JOB_PASSED] = {"(?:^|\\] |\\d )Finished: SUCCESS$"
                         "|^(?:Done\\. Your build exited with 0\\.|Job succeeded)$",
                         NULL},
    [MARK_JOB_FAILED] = {"(?:^|\\] |\\d )Finished: (?:FAILURE|UNSTABLE)$"
                         "|^(?:Done\\. Your build exited with " FAILING
                         "|Your build has been stopped|ERROR: Job failed\\b)",
                         NULL},
    [MARK_JOB_ABORTED] = {"(?:^|\\] |\\d )Finished: ABORTED$", NULL},
};

static gboolean has_trigger(const char *line)
{
    for (const char *const *trigger = mark_triggers; *trigger; trigger++)
        if (strstr(line, *trigger))
            return TRUE;
    return FALSE;
}

Mark mark_of(const char *line)
{
    if (!has_trigger(line))
        return MARK_NONE;
    for (Mark mark = MARK_NONE + 1; mark < G_N_ELEMENTS(marks); mark++)
        if (pattern_find(&marks[mark], line, NULL))
            return mark;
    return MARK_NONE;
}

gboolean mark_is_tool_failure(const char *line)
{
    PATTERN(gave_up, "^(?:g?make(?:\\[\\d+\\])?: \\*\\*\\* .*(?:Error \\d+|Stop\\.)$"
                     "|ninja: build stopped: |(?:\\[INFO\\] )?BUILD FAIL(?:ED|URE)\\b"
                     "|npm (?:ERR!|error) (?:A complete log|Test failed)"
                     "|error Command failed with exit code "
                     "|ERROR: failed to (?:build: failed to )?solve: "
                     "|The command '.+' returned a non-zero code: "
                     "|command terminated with exit code )");
    return pattern_find(&gave_up, line, NULL);
}
