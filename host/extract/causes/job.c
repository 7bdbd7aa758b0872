#include "extract/causes/job.h"

#include "extract/causes/guess.h"

enum { CLOSING_LINES = 3, MAX_FILES_GUESSED = 64 };

struct Job {
    const Rules *rules;
    Steps *steps;
    Digest *passing;
    Digest *made;
    gboolean pasted;
    gboolean said_to_fail;
    gboolean ended_badly; /* a file stops short of its verdict, or with a tool that gave up */
    guint files_guessed;
    guint explained_step; /* counted from 1 */
};

Job *job_new(const Rules *rules, const LogFacts *facts)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.rules = rules, .steps = steps_new()};
    if (!facts)
        return job;
    job->pasted = facts->pasted;
    job->said_to_fail = facts->failed;
    if (facts->passing_digest)
        job->passing = digest_from_text(facts->passing_digest);
    if (facts->make_digest)
        job->made = digest_new();
    return job;
}

Steps *job_steps(const Job *job)
{
    return job->steps;
}

static Draft *guess(Job *job, Lines *lines, guint *step)
{
    *step = steps_current(job->steps);
    return *step + 1 == job->explained_step ? NULL : guess_cause(lines, job->rules, job->passing);
}

Draft *job_read_line(Job *job, Lines *lines, guint *step)
{
    /* Actions also flags whatever looks like a compiler's message, even in a step that passes. */
    PATTERN(in_source, "^(?:\\S+[:(]\\d|\\d+:\\d)");
    const char *line = lines_get(lines, 0);
    if (lines_is_flagged(lines, 0) && !pattern_find(&in_source, line, NULL))
        steps_doom(job->steps);
    Mark mark = mark_of(line);
    /* People leave out the line that says that a step failed. */
    if (job->pasted && mark == MARK_STEP_STARTS && !steps_is_doomed(job->steps))
        return NULL;
    Draft *draft = steps_would_fail_first(job->steps, mark) ? guess(job, lines, step) : NULL;
    steps_read_mark(job->steps, mark);
    return draft;
}

static gboolean ends_in_failure(Lines *lines)
{
    for (int offset = 0; offset > -CLOSING_LINES; offset--)
        if (mark_is_tool_failure(lines_get(lines, offset)))
            return TRUE;
    return FALSE;
}

Draft *job_read_last_line(Job *job, Lines *lines, guint *step)
{
    gboolean doomed = steps_is_doomed(job->steps);
    job->ended_badly |= !job->pasted && !steps_jobs_ended(job->steps) &&
                        (steps_await_verdict(job->steps) || ends_in_failure(lines));
    gboolean wanted = !steps_any_failed(job->steps) &&
                      (doomed || job->said_to_fail || job->ended_badly) &&
                      job->files_guessed++ < MAX_FILES_GUESSED;
    Draft *draft = wanted ? guess(job, lines, step) : NULL;
    if (doomed)
        steps_read_mark(job->steps, MARK_STEP_FAILED);
    return draft;
}

void job_digest_text(Job *job, const char *start, const char *end)
{
    Lines *lines = job->made ? lines_new() : NULL;
    for (const char *at = start; lines && at < end;) {
        lines_open(lines, start, at, end);
        while (lines_advance(lines, end, &at))
            digest_add_line(job->made, lines_get(lines, 0));
    }
    g_clear_pointer(&lines, lines_free);
}

gboolean job_is_usual(Job *job, const Draft *draft)
{
    const Signature *signature = draft->signature;
    if (job->made)
        digest_add_failure(job->made, signature->fingerprint);
    /* A test that failed once and then passed may have failed for good this time. */
    return signature->class != CLASS_TEST && draft->rank != RANK_GUESS &&
           digest_has_failure(job->passing, signature->fingerprint);
}

void job_note_failure(Job *job, const Draft *draft)
{
    Rank rank = draft->rank;
    if (rank <= RANK_VERDICT && rank != RANK_EXCEPTION && rank != RANK_STACK && !draft->sequel &&
        draft->signature->class != CLASS_INFRASTRUCTURE)
        job->explained_step = steps_current(job->steps) + 1;
}

void job_end(Job *job)
{
    if ((job->said_to_fail || job->ended_badly) && !steps_any_failed(job->steps))
        steps_fail_unjudged(job->steps, !job->ended_badly);
}

char *job_free(Job *job)
{
    char *digest = job->made ? digest_to_text(job->made) : NULL;
    digest_free(job->made);
    digest_free(job->passing);
    steps_free(job->steps);
    g_free(job);
    return digest;
}
