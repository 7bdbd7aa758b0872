/* Triages the pending reports, keeps their advice, and offers the actions that follow. */
#include "engine/state.h"

#include "model/timestamp.h"
#include "store/journal.h"
#include "store/recurrences.h"

enum { MAX_DUPLICATE_HOPS = 5 };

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
            advice_offer(engine, issue->id, build->source);
    }
}

static void count_on_private_issues(Engine *engine, const Report *build, gint64 now)
{
    Adviser adviser = engine_adviser(engine, AUDIENCE_PRIVATE, now);
    g_autoptr(Triage) whole = advise_triage(&adviser, build);
    g_autoptr(Advice) advice = advise(&adviser, build, whole);
    for (guint i = 0; i < advice->triages->len; i++)
        count_recurrences(engine, build, advice->triages->pdata[i], AUDIENCE_PRIVATE);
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
    Adviser adviser = engine_adviser(engine, audience, MAX(timestamp_now(), report->created_at));
    g_autoptr(Triage) triage = current_triage(engine, &adviser, report, reply);
    g_autoptr(Advice) advice = advise(&adviser, report, triage);
    gboolean counts = report->kind == REPORT_BUILD && !report->fork;
    for (guint i = 0; counts && i < advice->triages->len; i++)
        count_recurrences(engine, report, advice->triages->pdata[i], audience);
    if (counts && !report->private && journal_has_private_facts(engine->store))
        count_on_private_issues(engine, report, adviser.now);
    g_free(reply->triage);
    reply->triage = triage_serialise(triage);
    if (!report_is_new(engine, report, reply) || report_takes_no_advice(report) || reply->quiet)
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
    labels_offer(engine, report, reply, advice);
}

void respond_to(Engine *engine, const char *id)
{
    g_autoptr(Reply) reply = store_reply(engine->store, id);
    g_autoptr(Report) report = store_report_for_its_readers(engine->store, id);
    gboolean wanted =
        report && (reply->pending == PENDING_COMMANDED ||
                   (!report_takes_no_advice(report) && !reply->quiet && !reply->frozen));
    if (wanted)
        triage_anew(engine, report, reply);
    reply->pending = PENDING_NONE;
    store_put_reply(engine->store, reply);
    if (wanted)
        advice_offer(engine, id, NULL);
    if (report && report->kind == REPORT_BUILD)
        builds_respond(engine, report);
}
