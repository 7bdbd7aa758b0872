#include "web/pages/parts.h"

#include "engine/verdict.h"
#include "match/remarks/statements.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/inbox.h"
#include "store/replies.h"
#include "store/trends.h"

/* A match that is less likely than this tells a reader nothing. */
#define LEAST_CHANCE_SHOWN 0.02

enum { WEEK = 7, LEAST_RISING_COUNT = 3, RISING_FACTOR = 2 };

Period period_of(Store *store)
{
    gint64 today = timestamp_now() / SECONDS_PER_DAY;
    gint64 newest = inbox_newest_time(store, timestamp_now()) / SECONDS_PER_DAY;
    gint64 last = newest && newest <= today - TREND_DAYS ? newest : today;
    return (Period){(last + 1 - TREND_DAYS) * SECONDS_PER_DAY, last == today};
}

json_t *period_to_json(Period period)
{
    g_autofree char *from = timestamp_format(period.since, "%F");
    g_autofree char *to = timestamp_format(period.since + (TREND_DAYS - 1) * SECONDS_PER_DAY, "%F");
    return json_pack("{ss ss sb}", "from", from, "to", to, "ends_today", period.ends_today);
}

json_t *part_text(const char *text)
{
    return text ? text_to_json(text) : json_null();
}

gboolean part_cut(GPtrArray *list, int most)
{
    if (list->len <= (guint)most)
        return FALSE;
    g_ptr_array_set_size(list, most);
    return TRUE;
}

json_t *part_projects(Store *store)
{
    g_autoptr(GPtrArray) names = inbox_projects(store);
    json_t *projects = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(projects, text_to_json(names->pdata[i]));
    return projects;
}

json_t *part_headings(Store *store, const GPtrArray *ids)
{
    json_t *headings = json_array();
    for (guint i = 0; i < ids->len; i++)
        json_array_append_new(headings, inbox_heading(store, ids->pdata[i]));
    return headings;
}

/* In HTML a reason keeps its marks, so that the reports in it become links. */
static json_t *triage_for(const Visit *visit, const Triage *triage)
{
    if (visit->wants_json)
        return triage_to_json(triage);
    g_autofree char *marked = triage_serialise(triage);
    return json_loads(marked, JSON_ALLOW_NUL, NULL);
}

json_t *part_triage(const Visit *visit, const Triage *triage)
{
    json_t *json = triage_for(visit, triage);
    json_t *matches = json_object_get(json, "matches");
    int likely = 0, possible = 0;
    for (guint i = triage->matches->len; i-- > 0;) {
        const Match *match = triage->matches->pdata[i];
        json_t *heading = inbox_heading(visit->store, match->id);
        if (!heading) {
            json_array_remove(matches, i);
            continue;
        }
        gboolean is_possible = !match->verdict && match->probability >= LEAST_CHANCE_SHOWN;
        likely += match->verdict != VERDICT_NONE;
        possible += is_possible;
        json_object_set_new(heading, "possible", json_boolean(is_possible));
        json_object_update_new(json_array_get(matches, i), heading);
    }
    json_object_update_new(json,
                           json_pack("{si si si}", "likely", likely, "unlikely",
                                     (int)json_array_size(matches) - likely, "possible", possible));
    return json;
}

/* The first entry of one of a triage's lists, if the bot is sure enough to say it. */
static json_t *first_shown(const json_t *triage, const char *list)
{
    json_t *first = json_array_get(json_object_get(triage, list), 0);
    gboolean shown = json_is_true(json_object_get(first, "shown")) ||
                     json_is_string(json_object_get(first, "verdict"));
    return shown ? first : json_null();
}

json_t *part_first_failure(G_GNUC_UNUSED Store *store, const Report *report)
{
    g_autoptr(GPtrArray) signatures = report ? report_all_signatures(report) : g_ptr_array_new();
    const Signature *first = signatures->len ? signatures->pdata[0] : NULL;
    return first ? json_pack("{so so}", "fingerprint", text_to_json(first->fingerprint), "summary",
                             part_text(first->summary))
                 : json_null();
}

static const char *verdict_of(const Triage *triage)
{
    const Match *best = triage->matches->len ? triage->matches->pdata[0] : NULL;
    return best && best->verdict == VERDICT_DUPLICATE ? "known" : "new";
}

void part_add_guesses(json_t *json, const json_t *triage)
{
    json_object_update_new(json, json_pack("{sO sO sO}", "match", first_shown(triage, "matches"),
                                           "component", first_shown(triage, "components"),
                                           "assignee", first_shown(triage, "assignees")));
}

static json_t *names_by_people(const GPtrArray *names, const GPtrArray *by_bot)
{
    json_t *list = json_array();
    for (guint i = 0; i < names->len; i++)
        if (!names_contain(by_bot, names->pdata[i]))
            json_array_append_new(list, text_to_json(names->pdata[i]));
    return list;
}

static json_t *people_decided(Store *store, const Report *report)
{
    g_autoptr(GPtrArray) originals = duplicates_by_people(report);
    const char *id = originals->len ? originals->pdata[0] : report->duplicate_of;
    json_t *original = id ? inbox_heading(store, id) : NULL;
    if (id && !original)
        original = json_pack("{so sb}", "id", text_to_json(id), "absent", TRUE);
    return json_pack("{so? so so}", "duplicate_of", original, "components",
                     names_by_people(report->components, report->bot_components), "assignees",
                     names_by_people(report->assignees, report->bot_assignees));
}

json_t *part_report(const Visit *visit, const char *id, json_t **triage)
{
    static const char *const states[] = {[COMMENT_POSTED] = "posted",
                                         [COMMENT_QUEUED] = "queued",
                                         [COMMENT_DRY_RUN] = "dry_run",
                                         [COMMENT_WITHHELD] = "withheld"};
    g_autoptr(Report) report = store_report(visit->store, id, AUDIENCE_PRIVATE);
    json_t *json = report ? inbox_heading(visit->store, id) : NULL;
    if (!json)
        return NULL;
    CommentState state;
    g_autoptr(Answer) answer = verdict_recall(visit->reader, id, &state);
    json_auto_t *whole = answer ? part_triage(visit, answer->triage) : json_null();
    const char *comment = answer ? answer->comment : NULL;
    g_autoptr(Reply) reply = store_reply(visit->store, id);
    if (comment && state == COMMENT_POSTED && reply->posted_text)
        comment = reply->posted_text;
    const char *guess = answer ? verdict_of(answer->triage) : NULL;
    json_t *people = people_decided(visit->store, report);
    gboolean marked = json_is_object(json_object_get(people, "duplicate_of"));
    json_object_update_new(json, json_pack("{so ss? ss? so so ss?}", "failure",
                                           part_first_failure(visit->store, report), "verdict",
                                           marked ? "known" : guess, "bot_verdict", guess, "people",
                                           people, "comment", part_text(comment), "comment_state",
                                           comment ? states[state] : NULL));
    part_add_guesses(json, whole);
    if (triage)
        *triage = json_incref(whole);
    return json;
}

/* "new" if all that was ever seen of it is in the last week; "rising" if that week's rate is a
 * multiple of the rate before. */
static const char *trend_of(json_int_t total, int recent, int last_week)
{
    if (last_week == total)
        return "new";
    gboolean rising =
        last_week >= LEAST_RISING_COUNT &&
        last_week * (TREND_DAYS - WEEK) >= RISING_FACTOR * (recent - last_week) * WEEK;
    return rising ? "rising" : NULL;
}

json_t *part_failure(Store *store, const char *fingerprint, Period period)
{
    json_t *json = trends_totals(store, fingerprint);
    if (!json)
        return NULL;
    int counts[TREND_DAYS] = {0}, recent = 0, last_week = 0;
    trends_count_days(store, fingerprint, period.since, counts);
    json_t *days = json_array();
    for (int day = 0; day < TREND_DAYS; day++) {
        json_array_append_new(days, json_integer(counts[day]));
        recent += counts[day];
        last_week += day >= TREND_DAYS - WEEK ? counts[day] : 0;
    }
    json_int_t total = json_integer_value(json_object_get(json, "total"));
    g_autoptr(GPtrArray) issues = trends_issues(store, fingerprint, 1);
    json_object_update_new(json,
                           json_pack("{si so ss? so?}", "recent", recent, "days", days, "trend",
                                     trend_of(total, recent, last_week), "issue",
                                     issues->len ? inbox_heading(store, issues->pdata[0]) : NULL));
    return json;
}

json_t *part_failures(Store *store, const GPtrArray *fingerprints, Period period)
{
    json_t *failures = json_array();
    for (guint i = 0; i < fingerprints->len; i++)
        json_array_append_new(failures, part_failure(store, fingerprints->pdata[i], period));
    return failures;
}
