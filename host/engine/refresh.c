/* Keeps what is derived from a report in step with it. */
#include "engine/state.h"

#include <string.h>

#include "model/text.h"
#include "model/timestamp.h"
#include "store/journal.h"
#include "store/occurrences.h"
#include "store/progress.h"

enum {
    MAX_LINKS = 10,
    MAX_LINK_BYTES = 2000,
    PIECES_REFRESHED_AT_ONCE = 32,
    IDLE_PARTS_PER_REFRESH = 9
};

gboolean report_is_new(Engine *engine, const Report *report, const Reply *reply)
{
    if (report->kind == REPORT_CHANGE || !report->source)
        return FALSE;
    /* A build that was still running when the watch began is new. */
    gint64 time = report->kind == REPORT_BUILD ? MAX(report->created_at, report->updated_at)
                                               : report->created_at;
    return reply->requested ||
           time >= store_watched_since(engine->store, report->source, report->project);
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static char *digest_of_set(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_names);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    for (guint i = 0; i < names->len; i++)
        g_checksum_update(checksum, names->pdata[i], (gssize)strlen(names->pdata[i]) + 1);
    return g_strndup(g_checksum_get_string(checksum), 16);
}

static void add_except(GPtrArray *all, const GPtrArray *names, const GPtrArray *exceptions)
{
    for (guint i = 0; i < names->len; i++)
        if (!names_contain(exceptions, names->pdata[i]))
            g_ptr_array_add(all, names->pdata[i]);
}

char *outcome_digest(const Report *report)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    add_except(names, report->components, report->bot_components);
    add_except(names, report->assignees, report->bot_assignees);
    if (report->duplicate_of)
        g_ptr_array_add(names, report->duplicate_of);
    return digest_of_set(names);
}

static char *evidence_digest(const Report *report)
{
    g_autoptr(GPtrArray) signatures = report_all_signatures(report);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < signatures->len; i++)
        g_ptr_array_add(names, ((Signature *)signatures->pdata[i])->fingerprint);
    return digest_of_set(names);
}

/* Adds to `links` each address in the text that begins with `prefix`. */
static void find_links(GPtrArray *links, const char *text, const char *prefix)
{
    for (const char *at = text; at && links->len < MAX_LINKS && (at = strstr(at, prefix));) {
        gsize length = strcspn(at, " \t\r\n<>()[]\"'`|\\");
        g_autofree char *url = g_strndup(at, MIN(length, MAX_LINK_BYTES));
        for (gsize end = strlen(url); end > 0 && strchr(".,;:!?*", url[end - 1]); end--)
            url[end - 1] = '\0';
        if (length <= MAX_LINK_BYTES && !strstr(url, "/../"))
            names_add(links, url);
        at += MAX(length, 1);
    }
}

static GPtrArray *links_for_source(const Report *report, const Policy *policy)
{
    GPtrArray *links = names_new();
    for (guint i = 0; i < policy->evidence_prefixes->len; i++) {
        const char *prefix = policy->evidence_prefixes->pdata[i];
        find_links(links, report->body, prefix);
        for (guint j = 0; j < report->pieces->len; j++) {
            const Piece *piece = report->pieces->pdata[j];
            if (!piece->attachment && !piece->bot && (report->private || !piece->private))
                find_links(links, piece->body, prefix);
        }
    }
    return links;
}

static gboolean still_links(const Report *report, const char *url)
{
    gboolean found = report->body && strstr(report->body, url);
    for (guint i = 0; !found && i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        found = !piece->attachment && piece->body && strstr(piece->body, url);
    }
    return found;
}

/* A file leaves the store with the text that linked it. */
static void drop_unlinked(Engine *engine, Report *report)
{
    g_autoptr(GPtrArray) stored = links_of_report(engine->store, report->id);
    for (guint i = 0; i < stored->len; i++) {
        if (still_links(report, stored->pdata[i]))
            continue;
        links_remove(engine->store, report->id, stored->pdata[i]);
        for (guint j = report->pieces->len; j-- > 0;) {
            const Piece *piece = report->pieces->pdata[j];
            if (g_strcmp0(piece->link, stored->pdata[i]) != 0)
                continue;
            store_remove_piece(engine->store, report->id, piece->id);
            g_ptr_array_remove_index(report->pieces, j);
            engine->text_deleted = TRUE;
        }
    }
}

static int fitness(const Policy *policy, const Report *report)
{
    return g_strcmp0(policy->source, report->source) == 0 ? 2 : policy->private == report->private;
}

static int compare_fittest_first(const void *first, const void *second, void *report)
{
    return fitness(*(Policy *const *)second, report) - fitness(*(Policy *const *)first, report);
}

/* Of the sections on one server, the first to claim a link reads it. What a private one reads is of
 * no use to a public report. */
static void refresh_links(Engine *engine, Report *report)
{
    drop_unlinked(engine, report);
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    g_ptr_array_extend(policies, engine->settings->policies, NULL, NULL);
    g_ptr_array_sort_with_data(policies, compare_fittest_first, report);
    for (guint i = 0; i < policies->len; i++) {
        const Policy *policy = policies->pdata[i];
        g_autoptr(GPtrArray) links = links_for_source(report, policy);
        for (guint j = 0; j < links->len; j++)
            links_add(engine->store, report, links->pdata[j], policy->source);
        engine->news |= links->len > 0;
    }
}

/* Even a backlog build is triaged, so that it counts as a recurrence. */
static void refresh_reply(Engine *engine, const Report *report, Reply *reply, RefreshMode mode)
{
    gboolean wanted = report->kind == REPORT_BUILD || report_is_new(engine, report, reply);
    if (!wanted && !reply->evidence)
        return;
    g_autofree char *evidence = evidence_digest(report);
    g_autofree char *outcome = outcome_digest(report);
    if (reply->outcome && !g_str_equal(reply->outcome, outcome))
        reply->frozen = TRUE;
    if (wanted && mode != REFRESH_SILENT && g_strcmp0(reply->evidence, evidence) != 0)
        reply->pending = MAX(reply->pending, reply->evidence ? PENDING_AGAIN : PENDING_FIRST);
    g_free(reply->evidence);
    reply->evidence = g_steal_pointer(&evidence);
    store_put_reply(engine->store, reply);
}

void refresh_report(Engine *engine, const char *id, RefreshMode mode)
{
    g_autoptr(Report) report = store_report(engine->store, id, AUDIENCE_PRIVATE);
    if (!report) {
        g_autoptr(GPtrArray) none = g_ptr_array_new();
        journal_record(engine->store, id, 0, none, FALSE);
        return;
    }
    g_autoptr(Reply) reply = store_reply(engine->store, id);
    reply->requested |= mode == REFRESH_REQUESTED;
    if (report->kind == REPORT_ISSUE && mode != REFRESH_SILENT)
        refresh_links(engine, report);
    g_autoptr(GPtrArray) facts = facts_of_report(report);
    journal_record(engine->store, id, store_report_key(engine->store, id), facts,
                   mode != REFRESH_SILENT && report_is_new(engine, report, reply));
    store_put_occurrences(engine->store, report);
    if (!report->private)
        report_remove_private_pieces(report);
    refresh_reply(engine, report, reply, mode);
}

void refresh_after_disclosure(Engine *engine, const char *id)
{
    g_autoptr(Reply) reply = store_reply(engine->store, id);
    if (!reply->triage && !reply->advice)
        return;
    g_clear_pointer(&reply->triage, g_free);
    g_clear_pointer(&reply->advice, g_free);
    reply->pending = MAX(reply->pending, reply->sent ? PENDING_COMMANDED : PENDING_AGAIN);
    store_put_reply(engine->store, reply);
    outbox_withdraw(engine->store, id, OUTBOX_LABEL);
    outbox_withdraw(engine->store, id, OUTBOX_ASSIGN);
}

void refresh_report_soon(Engine *engine, const char *id)
{
    if (store_has_more_pieces(engine->store, id, PIECES_REFRESHED_AT_ONCE))
        store_mark_stale(engine->store, id);
    else
        refresh_report(engine, id, REFRESH_LIVE);
}

void refresh_stale(Engine *engine, gboolean now)
{
    gint64 start = g_get_monotonic_time();
    if (!now && start < engine->next_stale_refresh)
        return;
    g_autoptr(GPtrArray) ids = store_take_stale(engine->store);
    for (guint i = 0; i < ids->len; i++)
        refresh_report(engine, ids->pdata[i], REFRESH_LIVE);
    gint64 end = g_get_monotonic_time();
    if (ids->len)
        engine->next_stale_refresh =
            end + MAX(IDLE_PARTS_PER_REFRESH * (end - start), G_USEC_PER_SEC / 2);
}

static void pend_open_reports(Engine *engine, Audience audience)
{
    store_pend_open_reports(engine->store, audience,
                            timestamp_now() - RECURRENCE_DAYS * SECONDS_PER_DAY);
}

void refresh_after_history(Engine *engine, Audience audience)
{
    refresh_stale(engine, TRUE);
    journal_reorder(engine->store, audience);
    pend_open_reports(engine, audience);
    engine->history_changed[audience] = engine->history_changed[AUDIENCE_PRIVATE] = TRUE;
    engine->known_stale = TRUE;
}

void refresh_after_rebuild(Engine *engine, Audience audience)
{
    if (engine->history_changed[audience])
        pend_open_reports(engine, audience);
    engine->history_changed[audience] = FALSE;
}

void engine_finish_link(Engine *engine, const char *source, const Link *link)
{
    links_finish(engine->store, link);
    const Policy *policy = engine_policy(engine, source);
    g_autoptr(Report) head = store_head(engine->store, link->report);
    if (!head || !policy || policy->private > head->private)
        return;
    /* The request for a crash file waited to see what the link held. */
    g_autoptr(Report) report = store_report(engine->store, head->id, audience_of(head));
    g_autoptr(Reply) reply = store_reply(engine->store, head->id);
    if (report && reply->advice && missing_crash_file(report)) {
        reply->pending = MAX(reply->pending, PENDING_AGAIN);
        store_put_reply(engine->store, reply);
    }
}
