#include "reply/comment.h"

#include <math.h>
#include <string.h>

#include "model/reason.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "reply/links.h"
#include "reply/standing.h"

enum { MAX_REASONS = 2, MAX_FRAMES = 6, MAX_ISSUE_TITLE = 120 };

typedef struct {
    const CommentParts *draft;
    Writer writer;
    Venue venue;
    gboolean markdown;
    gboolean sentence_starts;
    gboolean reason_is_lost;
    const char *last_reason; /* the first of the link above */
} Comment;

static void write_reason_part(ReasonPart part, const char *text, void *context)
{
    Comment *comment = context;
    const char *number =
        part == REASON_REPORT ? venue_local_number(&comment->venue, &comment->writer, text) : NULL;
    if (part == REASON_WORDS)
        write_words(&comment->writer, "%c%s",
                    comment->sentence_starts ? g_ascii_toupper(*text) : *text, text + 1);
    else if (number)
        write_words(&comment->writer, "%s", number);
    else
        write_code(&comment->writer, text);
    comment->sentence_starts = FALSE;
}

/* A reason may name a report that has since been deleted or made private. */
static void check_reason_part(ReasonPart part, const char *text, void *context)
{
    Comment *comment = context;
    if (part != REASON_REPORT)
        return;
    g_autoptr(Report) named = comment->draft->lookup(text, comment->draft->lookup_context);
    comment->reason_is_lost |= !named;
}

static void write_reasons(Comment *comment, const GPtrArray *reasons, guint most)
{
    comment->sentence_starts = TRUE;
    for (guint i = 0, written = 0; i < reasons->len && written < most; i++) {
        comment->reason_is_lost = FALSE;
        reason_visit(reasons->pdata[i], check_reason_part, comment);
        if (comment->reason_is_lost)
            continue;
        write_words(&comment->writer, written++ ? "; " : ". ");
        reason_visit(reasons->pdata[i], write_reason_part, comment);
    }
    write_words(&comment->writer, ".");
}

static int percent(double probability)
{
    return CLAMP((int)lround(probability * 100), 1, 99);
}

static const char *heading_of(const Comment *comment, const Match *match, const Report *other)
{
    if (match->verdict == VERDICT_RELATED)
        return "Related";
    if (other->kind != REPORT_ISSUE)
        return other->kind == REPORT_BUILD ? "Also seen in" : "Discussed in";
    return comment->draft->report->kind == REPORT_BUILD ? "Known issue" : "Likely duplicate";
}

/* Returns whether the match is an issue that already covers the failure. */
static gboolean write_match(Comment *comment, const Triage *triage, const Match *match)
{
    const CommentParts *draft = comment->draft;
    Writer *writer = &comment->writer;
    g_autoptr(Report) other = draft->lookup(match->id, draft->lookup_context);
    if (!other)
        return FALSE;
    gboolean duplicate = match->verdict == VERDICT_DUPLICATE;
    write_heading(writer, heading_of(comment, match, other));
    write_report_link(writer, &comment->venue, other);
    if (other->kind != REPORT_BUILD && other->title && *other->title) {
        write_words(writer, " ");
        write_prose(writer, other->title);
    }
    g_autofree char *standing = standing_of(other, draft->report, triage->signatures);
    if (standing && duplicate)
        write_words(writer, " (%s, %d%%)", standing, percent(match->probability));
    else if (standing)
        write_words(writer, " (%s)", standing);
    const char *reason = match->reasons->len ? match->reasons->pdata[0] : NULL;
    if (reason && g_strcmp0(reason, comment->last_reason) == 0)
        write_words(writer, ". Likewise.");
    else
        write_reasons(comment, match->reasons, duplicate ? MAX_REASONS : 1);
    comment->last_reason = reason;
    write_words(writer, "\n");
    return duplicate && other->kind == REPORT_ISSUE;
}

static void write_suggestions(Comment *comment, const char *heading, const GPtrArray *suggestions,
                              gboolean mention)
{
    Writer *writer = &comment->writer;
    for (guint i = 0; i < suggestions->len; i++) {
        const Suggestion *suggestion = suggestions->pdata[i];
        if (i == 0)
            write_heading(writer, heading);
        if (mention && g_regex_match_simple("^[A-Za-z0-9][\\w.-]*\\z", suggestion->name, 0, 0))
            write_words(writer, "@%s", suggestion->name);
        else
            write_code(writer, suggestion->name);
        write_words(writer, " (%d%%)", percent(suggestion->probability));
        write_reasons(comment, suggestion->reasons, i == 0 ? MAX_REASONS : 1);
        write_words(writer, i + 1 < suggestions->len ? " " : "\n");
    }
}

static void write_signature(Writer *writer, const Signature *signature)
{
    write_words(writer, "```text\n");
    write_fenced_line(writer, "", signature->summary ? signature->summary : signature->kind);
    for (guint i = 0; i < MIN(signature->frames->len, MAX_FRAMES); i++)
        write_fenced_line(writer, "  at ", signature->frames->pdata[i]);
    write_words(writer, "```\n");
}

static void write_new_issue_link(Comment *comment, const Signature *signature)
{
    const CommentParts *draft = comment->draft;
    Writer body = {g_string_new(NULL), CM_MARKUP_MARKDOWN, draft->redactor};
    write_words(&body, "Seen in ");
    write_link(&body, draft->report->job ? draft->report->job : "this build", draft->report->url);
    if (draft->report->commit_range) {
        write_words(&body, "\nCommits since the last good build: ");
        write_code(&body, draft->report->commit_range);
    }
    write_words(&body, "\n\n");
    write_signature(&body, signature);
    g_autofree char *summary = redact(draft->redactor, signature->summary);
    g_autofree char *title = text_one_line(summary, MAX_ISSUE_TITLE);
    g_autofree char *title_value = g_uri_escape_string(title, NULL, FALSE);
    g_autofree char *body_value = g_uri_escape_string(body.text->str, NULL, FALSE);
    g_autofree char *url =
        g_strdup_printf("%s?title=%s&body=%s", draft->new_issue_url, title_value, body_value);
    g_string_free(body.text, TRUE);
    write_link(&comment->writer, "File an issue:", url);
    write_words(&comment->writer, "\n");
}

static void write_triage(Comment *comment, const Triage *triage)
{
    const CommentParts *draft = comment->draft;
    gboolean failure = draft->report->kind == REPORT_BUILD && triage->signatures->len;
    const Signature *signature = failure ? triage->signatures->pdata[0] : NULL;
    if (signature) {
        write_heading(&comment->writer, "Failure");
        write_code(&comment->writer, signature->summary ? signature->summary : signature->kind);
        write_words(&comment->writer, "\n");
    }
    gboolean known = FALSE;
    comment->last_reason = NULL;
    for (guint i = 0; i < triage->matches->len && !(signature && known); i++)
        known |= write_match(comment, triage, triage->matches->pdata[i]);
    if (signature && known)
        return;
    write_suggestions(comment, "Recommended Components", triage->components, FALSE);
    write_suggestions(comment, "Recommended Assignees", triage->assignees,
                      draft->policy->mention && comment->markdown);
    if (signature)
        write_words(&comment->writer, "No issue is known for it.%s",
                    draft->new_issue_url ? " " : "\n");
    if (signature && draft->new_issue_url)
        write_new_issue_link(comment, signature);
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
    const CommentParts *draft = comment->draft;
    Writer *writer = &comment->writer;
    const Triage *triage = draft->advice->triages->len ? draft->advice->triages->pdata[0] : NULL;
    const Signature *signature =
        triage && advised && triage->signatures->len ? triage->signatures->pdata[0] : NULL;
    if (signature && g_str_equal(signature->format, "prose"))
        signature = NULL;
    gint64 total = draft->recurrences ? draft->recurrences->total : 0;
    if (!signature && !total)
        return;
    write_words(writer, "\n<details><summary>%s", signature ? "Signature" : "");
    if (total) {
        g_autofree char *since = timestamp_format(draft->recurrences->first_seen, "%F");
        write_words(writer, "%s%" G_GINT64_FORMAT " occurrence%s in builds since %s",
                    signature ? ", and " : "", total, total == 1 ? "" : "s", since);
    }
    write_words(writer, "</summary>\n\n");
    if (signature)
        write_signature(writer, signature);
    if (total)
        write_words(writer, "%s| When (UTC) | Job | Platform | Machine |\n|---|---|---|---|\n",
                    signature ? "\n" : "");
    for (guint i = 0; total && i < draft->recurrences->newest->len; i++)
        write_recurrence(writer, draft->recurrences->newest->pdata[i]);
    write_words(writer, "\n</details>\n");
}

char *comment_write(const CommentParts *draft)
{
    Comment comment = {.draft = draft,
                       .writer = {g_string_new(NULL), draft->policy->markup, draft->redactor},
                       .venue = {draft->project,
                                 draft->report->kind == REPORT_BUILD ? NULL : draft->report->url,
                                 draft->policy->backlinks, draft->lookup, draft->lookup_context},
                       .markdown = draft->policy->markup == CM_MARKUP_MARKDOWN};
    Writer *writer = &comment.writer;
    write_words(writer, "%s\n", markup_marker(writer->markup));
    gsize start = writer->text->len;
    for (guint i = 0; i < draft->advice->triages->len; i++) {
        write_words(writer, "%s", i ? "\n" : "");
        write_triage(&comment, draft->advice->triages->pdata[i]);
    }
    if (draft->advice->wanted_file) {
        write_heading(writer, "Crash file needed");
        write_words(writer, "The report has no usable trace. Please attach the ");
        write_code(writer, draft->advice->wanted_file);
        write_words(writer, " file that the VM wrote.\n");
    }
    gboolean advised = writer->text->len > start;
    if (!advised && draft->recurrences && draft->recurrences->total)
        write_words(writer, "This failure has been seen in builds.\n");
    else if (!advised)
        write_words(writer, "The earlier suggestions here are withdrawn.\n");
    if (comment.markdown && draft->report->kind != REPORT_BUILD)
        write_details(&comment, advised);
    return g_strchomp(g_string_free(writer->text, FALSE));
}
