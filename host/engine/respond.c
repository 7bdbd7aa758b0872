/* The posting policy: triages the pending reports, and prints or queues what is worth saying. */
#include "engine/state.h"

#include <string.h>

#include "model/text.h"
#include "model/timestamp.h"
#include "store/announce.h"
#include "store/journal.h"
#include "store/recurrences.h"

enum { MAX_DUPLICATE_HOPS = 5 };

void wording_free(Wording *wording)
{
    advice_free(wording->advice);
    recurrences_free(wording->recurrences);
    g_free(wording->digest);
    g_free(wording);
}

static gboolean is_closed(const Report *report)
{
    return report->closed_at && report->kind != REPORT_BUILD;
}

Wording *wording_for(Engine *engine, const Report *report, const Reply *reply)
{
    const Policy *policy = engine_policy(engine, report->source);
    if (!policy || !policy_offers(policy, CM_CREATE_COMMENT) || reply->quiet ||
        reply->comment_deleted || is_closed(report))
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

static void print_comment(Engine *engine, const Policy *policy, const Report *report, Reply *reply,
                          const Wording *wording)
{
    g_autofree char *text = advise_write(engine, policy, report, report->project, wording->advice,
                                         wording->recurrences);
    g_autofree char *title = redact(engine->redactor, report->title ? report->title : "");
    g_autofree char *line = text_one_line(title, 100);
    g_autofree char *id = text_one_line(report->id, 300);
    announce_output(engine->store, "Would %s %s: %s%s\n\n",
                    reply->printed ? "update the comment on" : "comment on", id, line,
                    strchr(text, '\n'));
    g_free(reply->printed);
    reply->printed = g_strdup(wording->digest);
    reply->recurred_at = wording->recurrences->total ? timestamp_now() : 0;
    store_put_reply(engine->store, reply);
}

static void queue(Engine *engine, const OutboxItem *item)
{
    outbox_add(engine->store, item);
    engine->news = TRUE;
}

static gboolean same_advice(const char *digest, const char *other)
{
    return strncmp(digest, other, strcspn(digest, ":") + 1) == 0;
}

void respond_offer_comment(Engine *engine, const char *id, const char *held_by)
{
    g_autoptr(Report) head = store_head(engine->store, id);
    g_autoptr(Report) report = head ? store_report(engine->store, id, audience_of(head)) : NULL;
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
        queue(engine, &(OutboxItem){.subject = report->id,
                                    .destination = report->id,
                                    .source = policy->source,
                                    .held_by = only_recurrences ? (char *)held_by : NULL,
                                    .not_before = due});
    else if (due <= timestamp_now())
        print_comment(engine, policy, report, reply, wording);
}

/* A closed duplicate passes its recurrences on to the issue that it repeats. */
static Report *surviving_issue(Engine *engine, const char *id)
{
    Report *issue = store_head(engine->store, id);
    for (int hop = 0; issue && issue->closed_at && issue->duplicate_of && hop < MAX_DUPLICATE_HOPS;
         hop++) {
        Report *original = store_head(engine->store, issue->duplicate_of);
        if (!original)
            break;
        report_unref(issue);
        issue = original;
    }
    return issue;
}

/* What private evidence added to a public build's triage counts for private issues alone. */
static void count_recurrences(Engine *engine, const Report *build, const Triage *triage,
                              Audience audience)
{
    const Signature *signature = triage->signatures->len ? triage->signatures->pdata[0] : NULL;
    for (guint i = 0; i < triage->matches->len; i++) {
        const Match *match = triage->matches->pdata[i];
        g_autoptr(Report) issue =
            match->verdict == VERDICT_DUPLICATE ? surviving_issue(engine, match->id) : NULL;
        if (issue && issue->kind == REPORT_ISSUE &&
            (issue->private || audience == audience_of(build)) &&
            store_add_recurrence(engine->store, issue->id, build, signature) &&
            build->private <= issue->private)
            respond_offer_comment(engine, issue->id, build->source);
    }
}

static void count_on_private_issues(Engine *engine, const Report *build, gint64 now)
{
    Adviser adviser = {index_matcher(engine_index(engine, AUDIENCE_PRIVATE)),
                       {engine->store, AUDIENCE_PRIVATE},
                       now};
    g_autoptr(Triage) whole = advise_triage(&adviser, build);
    g_autoptr(Advice) advice = advise(&adviser, build, whole);
    for (guint i = 0; i < advice->triages->len; i++)
        count_recurrences(engine, build, advice->triages->pdata[i], AUDIENCE_PRIVATE);
}

static void offer_act(Engine *engine, const Report *report, OutboxAction type,
                      const GPtrArray *suggestions, double threshold)
{
    const Suggestion *first = suggestions->len ? suggestions->pdata[0] : NULL;
    const GPtrArray *done = type == OUTBOX_LABEL ? report->bot_components : report->bot_assignees;
    if (first && threshold > 0 && first->probability >= threshold && !done->len)
        queue(engine, &(OutboxItem){.subject = report->id,
                                    .destination = report->id,
                                    .action = type,
                                    .argument = first->name,
                                    .source = report->source});
}

static void offer_acts(Engine *engine, const Report *report, const Reply *reply,
                       const Advice *advice)
{
    const Policy *policy = engine_policy(engine, report->source);
    const Triage *triage = advice->triages->pdata[0];
    if (policy && policy->post && report->kind == REPORT_ISSUE && !reply->frozen) {
        if (policy_offers(policy, CM_ADD_LABEL))
            offer_act(engine, report, OUTBOX_LABEL, triage->components, policy->label_above);
        if (policy_offers(policy, CM_ASSIGN))
            offer_act(engine, report, OUTBOX_ASSIGN, triage->assignees, policy->assign_above);
    }
}

static gboolean awaits_links(Engine *engine, const Report *report)
{
    g_autoptr(GPtrArray) sources = links_untried_sources(engine->store, report->id);
    for (guint i = 0; i < sources->len; i++) {
        const Policy *policy = engine_policy(engine, sources->pdata[i]);
        if (policy && policy->private <= report->private)
            return TRUE;
    }
    return FALSE;
}

/* The rehearsal stands for a report that arrived alone and in its turn, so `serve` answers as
 * `replay` does. */
static Triage *current_triage(Engine *engine, Adviser *adviser, const Report *report,
                              const Reply *reply)
{
    gboolean rehearsed = reply->pending == PENDING_FIRST && reply->triage && !report->pieces->len &&
                         journal_filed_in_order(engine->store, report);
    Triage *triage = rehearsed ? triage_deserialise(reply->triage) : NULL;
    return triage ? triage : advise_triage(adviser, report);
}

static void triage_anew(Engine *engine, const Report *report, Reply *reply)
{
    Audience audience = audience_of(report);
    Adviser adviser = {index_matcher(engine_index(engine, audience)),
                       {engine->store, audience},
                       MAX(timestamp_now(), report->created_at)};
    g_autoptr(Triage) triage = current_triage(engine, &adviser, report, reply);
    g_autoptr(Advice) advice = advise(&adviser, report, triage);
    for (guint i = 0; report->kind == REPORT_BUILD && i < advice->triages->len; i++)
        count_recurrences(engine, report, advice->triages->pdata[i], audience);
    if (report->kind == REPORT_BUILD && !report->private &&
        journal_has_private_facts(engine->store))
        count_on_private_issues(engine, report, adviser.now);
    g_free(reply->triage);
    reply->triage = triage_serialise(triage);
    if (!report_is_new(engine, report, reply) || is_closed(report) || reply->quiet)
        return;
    if (awaits_links(engine, report))
        g_clear_pointer(&advice->wanted_file, g_free);
    if (report->kind == REPORT_ISSUE)
        store_adopt_recurrences(engine->store, report->id, audience);
    advice_trim(advice, report, store_lookup, &adviser.view);
    g_free(reply->advice);
    reply->advice = advice_serialise(advice);
    g_free(reply->outcome);
    reply->outcome = outcome_digest(report);
    offer_acts(engine, report, reply, advice);
}

void respond_to(Engine *engine, const char *id)
{
    g_autoptr(Reply) reply = store_reply(engine->store, id);
    g_autoptr(Report) head = store_head(engine->store, id);
    g_autoptr(Report) report = head ? store_report(engine->store, id, audience_of(head)) : NULL;
    gboolean wanted = report && (reply->pending == PENDING_COMMANDED ||
                                 (!is_closed(report) && !reply->quiet && !reply->frozen));
    if (wanted)
        triage_anew(engine, report, reply);
    reply->pending = PENDING_NONE;
    store_put_reply(engine->store, reply);
    if (wanted)
        respond_offer_comment(engine, id, NULL);
    if (report && report->kind == REPORT_BUILD)
        builds_respond(engine, report);
}
