#include "reply/comment.h"

#include <string.h>

#include "model/text.h"
#include "model/timestamp.h"
#include "reply/citing.h"
#include "reply/course.h"
#include "reply/standing.h"

enum { MAX_REASONS = 2, MAX_ISSUE_TITLE = 120 };

typedef struct {
    const CommentParts *parts;
    Writer *writer;
    Citer citer;
    const char *first_link; /* the id that a reader is most likely to correct */
} Comment;

static const char *lead_of(const Match *match)
{
    if (match->same_failure)
        return match->verdict == VERDICT_DUPLICATE ? "Same failure as" : "Seen before in";
    return match->verdict == VERDICT_DUPLICATE ? "Likely duplicate:" : "Related:";
}

static const char *first_reason(const Match *match)
{
    return match->reasons->len ? match->reasons->pdata[0] : NULL;
}

/* Links that are alike for the same reason share a sentence. */
static gboolean continues(const Match *match, const Match *previous)
{
    return previous && g_str_equal(lead_of(match), lead_of(previous)) &&
           g_strcmp0(first_reason(match), first_reason(previous)) == 0;
}

/* The failure that a match shares: the one whose issue it is, or the first that has recurred. */
static const Failure *failure_of_match(const Triage *triage, const Match *match)
{
    const Failure *recurred = NULL;
    for (guint i = 0; i < triage->failures->len; i++) {
        const Failure *failure = triage->failures->pdata[i];
        if (g_strcmp0(failure->issue, match->id) == 0)
            return failure;
        if (!recurred && !failure->generic && failure->occurrences > 1)
            recurred = failure;
    }
    return recurred;
}

static void write_link_and_standing(Comment *comment, const Triage *triage, const Match *match,
                                    const Report *other)
{
    cite_report_and_title(&comment->citer, other);
    g_autofree char *standing = standing_of(other, comment->parts->report, triage->signatures);
    const Failure *failure = failure_of_match(triage, match);
    gboolean is_back = failure && failure->state == STATE_REGRESSED &&
                       match->verdict != VERDICT_DUPLICATE &&
                       g_strcmp0(failure->issue, match->id) == 0 && !other->fix_versions->len;
    if (standing && match->verdict == VERDICT_DUPLICATE && !match->same_failure &&
        match->probability < 1)
        write_words(comment->writer, " (%s, %d%%)", standing, shown_percent(match->probability));
    else if (standing)
        write_words(comment->writer, " (%s%s)", standing,
                    is_back ? "; this build is newer, so possibly a regression" : "");
    if (!comment->first_link && other->kind == REPORT_ISSUE)
        comment->first_link = match->id;
}

static void end_line(Comment *comment, const Triage *triage, const Match *match, gboolean is_first)
{
    cite_reasons(
        &comment->citer, match->reasons,
        is_first && (match->same_failure || match->verdict == VERDICT_DUPLICATE) ? MAX_REASONS : 1);
    const Failure *failure =
        is_first && match->same_failure ? failure_of_match(triage, match) : NULL;
    if (failure && comment->parts->report->kind != REPORT_BUILD)
        write_course(comment->writer, failure);
    write_words(comment->writer, "\n");
}

/* Returns whether an issue already covers the failure. A build needs no link after that one. */
static gboolean write_matches(Comment *comment, const Triage *triage)
{
    const CommentParts *parts = comment->parts;
    const Match *opening = NULL;
    gboolean is_first = TRUE;
    gboolean covered = FALSE;
    for (guint i = 0; i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        g_autoptr(Report) other = parts->lookup(match->id, parts->lookup_context);
        if (!other || (covered && parts->report->kind == REPORT_BUILD))
            continue;
        if (continues(match, opening)) {
            write_words(comment->writer, " and ");
        } else {
            if (opening)
                end_line(comment, triage, opening, is_first);
            is_first = !opening;
            opening = match;
            write_words(comment->writer,
                        comment->writer->markup == CM_MARKUP_MARKDOWN ? "**%s** " : "%s ",
                        lead_of(match));
        }
        write_link_and_standing(comment, triage, match, other);
        covered |= match->verdict == VERDICT_DUPLICATE && other->kind == REPORT_ISSUE;
    }
    if (opening)
        end_line(comment, triage, opening, is_first);
    return covered;
}

static void write_new_issue_link(Comment *comment, const Signature *signature,
                                 const Failure *failure)
{
    const CommentParts *parts = comment->parts;
    const Report *build = parts->report;
    const char *range =
        build->commit_range || !failure ? build->commit_range : failure->commit_range;
    Writer body = {g_string_new(NULL), CM_MARKUP_MARKDOWN, parts->redactor};
    write_words(&body, "Seen in ");
    write_link(&body, build->job ? build->job : "this build", build->url);
    if (range) {
        write_words(&body, "\nCommits since the last good build: ");
        write_code(&body, range);
    }
    write_words(&body, "\n\n");
    write_signature(&body, signature);
    g_autofree char *summary = redact(parts->redactor, signature_label(signature));
    g_autofree char *title = text_one_line(summary, MAX_ISSUE_TITLE);
    g_autofree char *title_value = g_uri_escape_string(title, NULL, FALSE);
    g_autofree char *body_value = g_uri_escape_string(body.text->str, NULL, FALSE);
    g_autofree char *url =
        g_strdup_printf("%s?title=%s&body=%s", parts->new_issue_url, title_value, body_value);
    g_string_free(body.text, TRUE);
    write_link(comment->writer, "File an issue:", url);
}

static void write_build_failure(Comment *comment, const Triage *triage)
{
    Writer *writer = comment->writer;
    const Signature *signature = triage->signatures->pdata[0];
    const Failure *failure = triage->failures->len ? triage->failures->pdata[0] : NULL;
    gboolean infrastructure = signature->class == CLASS_INFRASTRUCTURE;
    const char *label = signature_label(signature);
    if (!label) {
        write_words(writer, "No cause was found in the log.\n");
        return;
    }
    write_heading(writer, infrastructure ? "Infrastructure" : "Failure");
    write_code(writer, label);
    gsize bare = writer->text->len;
    if (failure && !failure->generic)
        write_course(writer, failure);
    if (writer->text->len > bare)
        g_string_insert_c(writer->text, (gssize)bare, '.');
    write_words(writer, "\n");
    if (write_matches(comment, triage) || infrastructure)
        return;
    cite_suspects(&comment->citer, triage->suspects);
    cite_recommendations(&comment->citer, triage);
    /* A pull request's failure is for its author, and a vague one for nobody's tracker. */
    if (comment->parts->report->pull_request || signature->generic ||
        (failure && (failure->muted || failure->issue)))
        return;
    write_words(writer, "No issue is known for it.%s", comment->parts->new_issue_url ? " " : "");
    if (comment->parts->new_issue_url)
        write_new_issue_link(comment, signature, failure);
    write_words(writer, "\n");
}

static void write_triage(Comment *comment, const Triage *triage)
{
    if (comment->parts->report->kind == REPORT_BUILD && triage->signatures->len) {
        write_build_failure(comment, triage);
        return;
    }
    write_matches(comment, triage);
    cite_suspects(&comment->citer, triage->suspects);
    cite_recommendations(&comment->citer, triage);
}

static void write_recurrence(Writer *writer, const Recurrence *row)
{
    g_autofree char *when = timestamp_format(row->time, "%F %R");
    write_words(writer, "| ");
    write_link(writer, when, row->url);
    const char *const cells[] = {row->job, row->platform, row->machine};
    for (gsize i = 0; i < G_N_ELEMENTS(cells); i++) {
        write_words(writer, " | ");
        write_code(writer, cells[i]);
    }
    write_words(writer, " |\n");
}

static void write_details(Comment *comment, gboolean advised)
{
    const CommentParts *parts = comment->parts;
    Writer *writer = comment->writer;
    const Triage *triage = parts->advice->triages->len ? parts->advice->triages->pdata[0] : NULL;
    const Signature *signature =
        triage && advised && triage->signatures->len ? triage->signatures->pdata[0] : NULL;
    if (signature && (g_str_equal(signature->format, "prose") || !signature_label(signature)))
        signature = NULL;
    gint64 total = parts->recurrences ? parts->recurrences->total : 0;
    if (!signature && !total)
        return;
    write_words(writer, "\n<details><summary>%s", signature ? "Signature" : "");
    if (total) {
        g_autofree char *since = timestamp_format(parts->recurrences->first_seen, "%F");
        write_words(writer, "%s%" G_GINT64_FORMAT " occurrence%s in builds since %s",
                    signature ? ", and " : "", total, total == 1 ? "" : "s", since);
    }
    write_words(writer, "</summary>\n\n");
    if (signature)
        write_signature(writer, signature);
    if (total)
        write_words(writer, "%s| When (UTC) | Job | Platform | Machine |\n|---|---|---|---|\n",
                    signature ? "\n" : "");
    for (guint i = 0; total && i < parts->recurrences->newest->len; i++)
        write_recurrence(writer, parts->recurrences->newest->pdata[i]);
    write_words(writer, "\n</details>\n");
}

/* A hint holds values from the log, so each word is written as a stranger's. */
static void write_hint(Writer *writer, const char *hint)
{
    g_autofree char *hidden = redact(writer->redactor, hint);
    g_auto(GStrv) words = g_strsplit(hidden, " ", -1);
    write_heading(writer, "What this looks like");
    for (char **word = words; *word; word++) {
        gsize length = strlen(*word);
        gsize stop = length > 1 && strchr(".,;", (*word)[length - 1]) ? length - 1 : length;
        g_autofree char *bare = g_strndup(*word, stop);
        write_prose(writer, bare);
        write_words(writer, "%s%c", *word + stop, word[1] ? ' ' : '\n');
    }
}

static void write_help(Writer *writer)
{
    write_words(writer,
                "\nAnyone with write access can put one of these on a line of a comment:\n\n"
                "- `/crashmatch same REF` says that this is the same failure as REF, which"
                " is a number such as `#12`, an id or an address.\n"
                "- `/crashmatch not REF` says that it is not.\n"
                "- `/crashmatch` looks again.\n"
                "- `/crashmatch quiet` stops edits to this comment.\n");
}

static void write_how_to_correct(Comment *comment)
{
    const char *id = comment->first_link;
    const char *project = comment->parts->project;
    write_words(comment->writer, "\nWrong? Reply ");
    if (id) {
        gboolean local = g_str_has_prefix(id, project) && id[strlen(project)] == '#';
        g_autofree char *command =
            g_strconcat("/crashmatch not ", id + (local ? strlen(project) : 0), NULL);
        write_code(comment->writer, command);
        write_words(comment->writer, ", or ");
    }
    write_words(comment->writer, "`/crashmatch help`.\n");
}

char *comment_write(const CommentParts *parts)
{
    Writer writer = {g_string_new(NULL), parts->policy->markup, parts->redactor};
    const Venue venue = {parts->project,
                         parts->report->kind == REPORT_BUILD ? NULL : parts->report->url,
                         parts->policy->backlinks, parts->lookup, parts->lookup_context};
    Comment comment = {
        parts, &writer, {&writer, venue, parts->policy->mention, parts->report}, NULL};
    const Advice *advice = parts->advice;
    write_words(&writer, "%s\n", markup_marker(writer.markup));
    gsize start = writer.text->len;
    for (guint i = 0; i < advice->triages->len; i++) {
        write_words(&writer, "%s", i ? "\n" : "");
        write_triage(&comment, advice->triages->pdata[i]);
    }
    gboolean guessed = writer.text->len > start;
    if (advice_hint(advice))
        write_hint(&writer, advice_hint(advice));
    if (advice->wanted_file) {
        write_heading(&writer, "Crash file needed");
        write_words(&writer, "The report has no usable trace. Please attach the ");
        write_code(&writer, advice->wanted_file);
        write_words(&writer, " file that the VM wrote.\n");
    }
    gboolean advised = writer.text->len > start;
    if (!advised && parts->recurrences && parts->recurrences->total)
        write_words(&writer, "This failure has been seen in builds.\n");
    else if (!advised && !advice->help)
        write_words(&writer, "The earlier suggestions here are withdrawn.\n");
    gboolean takes_commands =
        writer.markup == CM_MARKUP_MARKDOWN && parts->report->kind == REPORT_ISSUE;
    if (advice->help)
        write_help(&writer);
    else if (guessed && takes_commands)
        write_how_to_correct(&comment);
    if (writer.markup == CM_MARKUP_MARKDOWN && parts->report->kind != REPORT_BUILD)
        write_details(&comment, advised);
    return g_strchomp(g_string_free(writer.text, FALSE));
}
