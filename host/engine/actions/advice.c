/* The comment that advises on a report. */
#include "engine/actions/actions.h"

#include <string.h>

#include "model/text.h"
#include "model/timestamp.h"
#include "store/recurrences.h"

/* What the report's comment should hold now. */
typedef struct {
    Advice *advice;
    Recurrences *recurrences;
    char *digest; /* of the advice, a colon, and the number of recurrences */
} Wording;

static void wording_free(Wording *wording)
{
    advice_free(wording->advice);
    recurrences_free(wording->recurrences);
    g_free(wording->digest);
    g_free(wording);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wording, wording_free)

/* NULL when there is nothing to say, or no right to say it. */
static Wording *wording_for(Engine *engine, const Report *report, const Reply *reply)
{
    const Policy *policy = engine_policy(engine, report->source);
    if (!policy || !policy_offers(policy, CM_CREATE_COMMENT) || reply->quiet ||
        reply->comment_deleted || report_takes_no_advice(report))
        return NULL;
    /* An issue that the bot filed says it all already. */
    gboolean is_own = report->body && g_str_has_prefix(report->body, MARKER_START) && report->bot;
    gboolean is_new = !is_own && report_is_new(engine, report, reply);
    if (!is_new && !(policy->recurrences_on_backlog && report->kind == REPORT_ISSUE))
        return NULL;
    const char *said = policy->post ? reply->sent : reply->printed;
    StoreView view = {engine->store, audience_of(report)};
    g_autoptr(Wording) wording = g_new0(Wording, 1);
    wording->advice = advice_deserialise(is_new || said ? reply->advice : NULL);
    wording->recurrences = store_recurrences(engine->store, report->id, view.audience);
    if (!said)
        advice_trim(wording->advice, report, store_lookup, &view);
    if (!said && advice_is_empty(wording->advice, report) && !wording->recurrences->total)
        return NULL;
    g_autofree char *advice = advice_digest(wording->advice);
    wording->digest = g_strdup_printf("%s:%" G_GINT64_FORMAT, advice, wording->recurrences->total);
    return g_steal_pointer(&wording);
}

static gboolean plan(Engine *engine, const Policy *policy, Dispatch *dispatch)
{
    g_autoptr(Report) report = store_report_for_its_readers(engine->store, dispatch->item->subject);
    g_autoptr(Reply) reply = store_reply(engine->store, dispatch->item->subject);
    g_autoptr(Wording) wording = report ? wording_for(engine, report, reply) : NULL;
    if (!wording || g_strcmp0(reply->sent, wording->digest) == 0)
        return FALSE;
    dispatch->action.url = dispatch_keep(dispatch, g_strdup(report->url));
    dispatch->action.text =
        dispatch_keep(dispatch, advise_write(engine, policy, report, report->project,
                                             wording->advice, wording->recurrences));
    dispatch->digest = dispatch_keep(dispatch, g_strdup(wording->digest));
    dispatch->has_recurrences = wording->recurrences->total > 0;
    own_comment_plan(policy, reply, dispatch);
    dispatch->counts_toward_cap =
        report->kind != REPORT_BUILD && (!reply->comment_id || !dispatch->item->held_by);
    return TRUE;
}

/* Advice is trimmed until it is first posted; from then on, what was left stands. */
static void keep_what_was_posted(Engine *engine, const Dispatch *done)
{
    g_autoptr(Reply) reply = store_reply(engine->store, done->item->subject);
    g_autoptr(Report) report = store_report_for_its_readers(engine->store, reply->report);
    g_autoptr(Wording) current = report ? wording_for(engine, report, reply) : NULL;
    if (current) {
        g_free(reply->advice);
        reply->advice = advice_serialise(current->advice);
    }
    if (done->has_recurrences)
        reply->recurred_at = timestamp_now();
    store_put_reply(engine->store, reply);
}

static void record(Engine *engine, const Dispatch *done, const Result *result)
{
    gboolean posted = result->outcome == CM_DONE && done->action.type != CM_FIND_COMMENT;
    if (posted)
        keep_what_was_posted(engine, done);
    own_comment_record(engine, done, result);
    if (posted)
        advice_offer(engine, done->item->subject, done->item->source);
}

const ActionKind advice_action = {plan, record};

static void print_comment(Engine *engine, const Policy *policy, const Report *report, Reply *reply,
                          const Wording *wording)
{
    g_autofree char *text = advise_write(engine, policy, report, report->project, wording->advice,
                                         wording->recurrences);
    g_autofree char *hidden = redact(engine->redactor, report->title ? report->title : "");
    g_autofree char *title = text_one_line(hidden, 100);
    const CmAction action = {
        .type = reply->printed ? CM_EDIT_COMMENT : CM_CREATE_COMMENT, .title = title, .text = text};
    action_print(engine, &action, report->id);
    g_free(reply->printed);
    reply->printed = g_strdup(wording->digest);
    reply->recurred_at = wording->recurrences->total ? timestamp_now() : 0;
    store_put_reply(engine->store, reply);
}

static gboolean same_advice(const char *digest, const char *other)
{
    return strncmp(digest, other, strcspn(digest, ":") + 1) == 0;
}

void advice_offer(Engine *engine, const char *id, const char *held_by)
{
    g_autoptr(Report) report = store_report_for_its_readers(engine->store, id);
    g_autoptr(Reply) reply = store_reply(engine->store, id);
    g_autoptr(Wording) wording = report ? wording_for(engine, report, reply) : NULL;
    if (!wording)
        return;
    const Policy *policy = engine_policy(engine, report->source);
    const char *said = policy->post ? reply->sent : reply->printed;
    if (g_strcmp0(said, wording->digest) == 0)
        return;
    gboolean only_recurrences = held_by && (!said || same_advice(said, wording->digest));
    gint64 due = only_recurrences ? reply->recurred_at + policy->recurrence_seconds : 0;
    if (policy->post)
        action_offer(engine, policy, &advice_action,
                     (OutboxItem){.subject = report->id,
                                  .destination = report->id,
                                  .held_by = only_recurrences ? (char *)held_by : NULL,
                                  .not_before = due});
    else if (due <= timestamp_now())
        print_comment(engine, policy, report, reply, wording);
}
