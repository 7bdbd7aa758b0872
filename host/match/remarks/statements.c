/* Follows a report's comments as a conversation, in which one may name a target and another give
 * the verdict. */
#include "match/remarks/statements.h"

#include <string.h>

#include "match/remarks/remarks.h"
#include "model/text.h"

enum {
    /* How many comments back "that is a different bug" or a bare mention reaches. */
    MEMORY_COMMENTS = 2,
    /* A closing this near to a comment acts on it. */
    CLOSING_SECONDS = 600,
};

typedef struct {
    const Report *report;
    GPtrArray *comments; /* by people, oldest first */
    GPtrArray *statements;
    guint heard; /* how many of the comments */

    /* The last target that anyone proposed and nobody has ruled out. */
    char *proposed;
    guint proposed_at;
    gboolean agreed;
} Conversation;

gboolean is_bot_name(const char *name)
{
    static const char *const suffixes[] = {"[bot]", "-bot", "_bot", ".bot", "-robot", "-ci"};
    static const char *const accounts[] = {
        "bot",     "github-actions", "dependabot", "renovate",  "codecov",  "jenkins",
        "hudson",  "hadoopqa",       "genericqa",  "githubbot", "buildbot", "bors",
        "rustbot", "rfcbot",         "msftbot",    "dukebot",   "hgupdate", "roboduke",
        "apport",  "mergify",        "stale",      NULL,
    };
    if (!name)
        return FALSE;
    gsize length = strlen(name);
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        gsize tail = strlen(suffixes[i]);
        if (length > tail && g_ascii_strcasecmp(name + length - tail, suffixes[i]) == 0)
            return TRUE;
    }
    for (const char *const *account = accounts; *account; account++)
        if (g_ascii_strcasecmp(name, *account) == 0)
            return TRUE;
    return g_ascii_strncasecmp(name, "bot-", 4) == 0 || g_str_has_suffix(name, "Bot");
}

static void statement_free(void *pointer)
{
    Statement *statement = pointer;
    if (statement)
        g_free(statement->target);
    g_free(statement);
}

static const Statement *last_about(const GPtrArray *statements, const char *target)
{
    for (guint i = statements->len; i-- > 0;)
        if (g_str_equal(((Statement *)statements->pdata[i])->target, target))
            return statements->pdata[i];
    return NULL;
}

static void state(Conversation *conversation, StatementKind kind, const char *target, gint64 time)
{
    enum { MAX_STATEMENTS = 1000 };
    const Statement *last = last_about(conversation->statements, target);
    if ((last && last->kind == kind) || conversation->statements->len == MAX_STATEMENTS)
        return;
    Statement statement = {.kind = kind, .target = g_strdup(target), .time = time};
    g_ptr_array_add(conversation->statements, g_memdup2(&statement, sizeof statement));
}

static void propose(Conversation *conversation, const char *target, gboolean agreed)
{
    char *copy = g_strdup(target);
    g_free(conversation->proposed);
    conversation->proposed = copy;
    conversation->proposed_at = conversation->heard;
    conversation->agreed = agreed;
}

static gboolean is_recent(const Conversation *conversation)
{
    return conversation->proposed &&
           conversation->heard - conversation->proposed_at <= MEMORY_COMMENTS;
}

/* The report that the latest comment to name any names, unless it names several. */
static char *last_mentioned(const Conversation *conversation, guint reach)
{
    for (guint back = 0; back <= reach && back < conversation->heard; back++) {
        const Piece *comment = conversation->comments->pdata[conversation->heard - 1 - back];
        g_autoptr(GPtrArray) ids = references_in_text(conversation->report, comment->body);
        if (!ids->len)
            continue;
        const Statement *last = last_about(conversation->statements, ids->pdata[0]);
        return ids->len == 1 && !last ? g_strdup(ids->pdata[0]) : NULL;
    }
    return NULL;
}

/* What a verdict that names no report is about. */
static char *understood_target(const Conversation *conversation, StatementKind kind)
{
    if (kind == STATEMENT_DIFFERENT)
        return is_recent(conversation) ? g_strdup(conversation->proposed) : NULL;
    if (conversation->agreed || is_recent(conversation))
        return g_strdup(conversation->proposed);
    char *mentioned = last_mentioned(conversation, MEMORY_COMMENTS);
    return mentioned ? mentioned : g_strdup(conversation->proposed);
}

static gboolean has_standing(const Report *report, const Piece *comment)
{
    return comment->role != ROLE_NONE || (comment->author && report->author &&
                                          g_ascii_strcasecmp(comment->author, report->author) == 0);
}

static gint64 time_of(const Report *report, const Piece *comment)
{
    return MAX(comment->created_at, report->created_at);
}

static void hear_remark(Conversation *conversation, const Piece *comment, const Remark *remark)
{
    const Report *report = conversation->report;
    g_autofree char *target =
        remark->target ? g_strdup(remark->target) : understood_target(conversation, remark->kind);
    if (!target)
        return;
    gint64 time = time_of(report, comment);
    gboolean closed_on_it = remark->certainty == CERTAINTY_PROBABLE && report->closed_at &&
                            remark->kind == STATEMENT_DUPLICATE &&
                            ABS(report->closed_at - time) <= CLOSING_SECONDS;
    gboolean counts =
        has_standing(report, comment) && (remark->certainty == CERTAINTY_STATED || closed_on_it);
    if (counts)
        state(conversation, remark->kind, target,
              closed_on_it ? MAX(time, report->closed_at) : time);
    if (remark->kind == STATEMENT_DUPLICATE && !remark->incoming)
        propose(conversation, target, counts);
    else if (remark->kind == STATEMENT_DIFFERENT && counts &&
             g_strcmp0(target, conversation->proposed) == 0)
        propose(conversation, NULL, FALSE);
}

static void hear_comment(Conversation *conversation, const Piece *comment)
{
    gboolean awaited = conversation->proposed && !conversation->agreed &&
                       conversation->proposed_at == conversation->heard;
    conversation->heard++;
    Remark answer = {.certainty = CERTAINTY_STATED};
    if (awaited && remark_is_answer(comment->body, &answer.kind)) {
        hear_remark(conversation, comment, &answer);
    } else if (remarks_possible(comment->body)) {
        g_autoptr(GPtrArray) remarks = remarks_in_comment(conversation->report, comment->body);
        for (guint i = 0; i < remarks->len; i++)
            hear_remark(conversation, comment, remarks->pdata[i]);
    }
}

/* A report closed as a duplicate, of what the source does not say. */
static void hear_closing(Conversation *conversation, gint64 time)
{
    const Report *report = conversation->report;
    if (report->resolution != RESOLVED_DUPLICATE || conversation->agreed ||
        (report->duplicate_of && report->triaged_at <= time))
        return;
    g_autofree char *target = understood_target(conversation, STATEMENT_DUPLICATE);
    if (!target)
        return;
    state(conversation, STATEMENT_DUPLICATE, target, time);
    propose(conversation, target, TRUE);
}

static GPtrArray *follow_conversation(const Report *report, gboolean with_private)
{
    g_autoptr(GPtrArray) comments = g_ptr_array_sized_new(report->pieces->len);
    Conversation conversation = {.report = report,
                                 .comments = comments,
                                 .statements = g_ptr_array_new_with_free_func(statement_free)};
    gint64 closing = report->closed_at;
    gint64 time = report->created_at;
    for (guint i = 0; i < report->pieces->len; i++) {
        Piece *piece = report->pieces->pdata[i];
        if (piece->attachment || !piece->body || piece->bot || is_bot_name(piece->author) ||
            (piece->private && !with_private))
            continue;
        gint64 previous = time;
        time = time_of(report, piece);
        if (closing && previous <= closing && closing < time)
            hear_closing(&conversation, closing);
        g_ptr_array_add(comments, piece);
        hear_comment(&conversation, piece);
        if (closing && closing < time && time <= closing + CLOSING_SECONDS &&
            has_standing(report, piece))
            hear_closing(&conversation, time);
    }
    if (!closing || time <= closing)
        hear_closing(&conversation, MAX(time, closing));
    g_free(conversation.proposed);
    return conversation.statements;
}

static gboolean has_private_piece(const Report *report)
{
    for (guint i = 0; i < report->pieces->len; i++)
        if (((Piece *)report->pieces->pdata[i])->private)
            return TRUE;
    return FALSE;
}

static gboolean same_statement(const void *first, const void *second)
{
    const Statement *one = first, *other = second;
    return one->kind == other->kind && one->time == other->time &&
           g_str_equal(one->target, other->target);
}

static int compare_times(const void *first, const void *second)
{
    gint64 one = (*(Statement *const *)first)->time, other = (*(Statement *const *)second)->time;
    return (one > other) - (one < other);
}

static void add_decided(GPtrArray *statements, const Report *report)
{
    for (guint i = 0; i < report->decisions->len; i++) {
        const Decision *decision = report->decisions->pdata[i];
        gboolean same = decision->type == DECISION_SAME && report->kind == REPORT_ISSUE;
        if (!same && decision->type != DECISION_DIFFERENT)
            continue;
        Statement statement = {same ? STATEMENT_DUPLICATE : STATEMENT_DIFFERENT,
                               g_strdup(decision->target), MAX(decision->time, report->created_at),
                               decision->private};
        g_ptr_array_add(statements, g_memdup2(&statement, sizeof statement));
    }
}

GPtrArray *statements_of_report(const Report *report)
{
    /* The public statements are what they would be had no private comment been made. */
    GPtrArray *statements = follow_conversation(report, FALSE);
    g_autoptr(GPtrArray) all = has_private_piece(report) ? follow_conversation(report, TRUE) : NULL;
    for (guint i = 0; all && i < all->len; i++) {
        Statement *statement = all->pdata[i];
        if (!g_ptr_array_find_with_equal_func(statements, statement, same_statement, NULL)) {
            statement->private = TRUE;
            g_ptr_array_add(statements, g_steal_pointer(&all->pdata[i]));
        }
    }
    add_decided(statements, report);
    g_ptr_array_sort(statements, compare_times);
    return statements;
}

GPtrArray *duplicates_by_people(const Report *report)
{
    GPtrArray *ids = names_new();
    if (report->duplicate_of)
        names_add(ids, report->duplicate_of);
    g_autoptr(GPtrArray) statements = statements_of_report(report);
    g_autoptr(GHashTable) decided = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = statements->len; i-- > 0;) {
        const Statement *statement = statements->pdata[i];
        if (g_hash_table_add(decided, statement->target) &&
            statement->kind == STATEMENT_DUPLICATE &&
            !decisions_reject(report->decisions, statement->target))
            names_add(ids, statement->target);
    }
    return ids;
}
