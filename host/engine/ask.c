#include "engine/ask.h"

#include "engine/state.h"
#include "match/failures/changes.h"
#include "model/error.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/backlog.h"
#include "store/journal.h"
#include "store/occurrences.h"

#define NO_PROJECT "-"

typedef struct {
    Engine *engine;
    Adviser adviser;
    GHashTable *wanted;
    GHashTable *rehearsed;
    GPtrArray *answers;
} Recall;

void answer_free(Answer *answer)
{
    if (!answer)
        return;
    report_unref(answer->report);
    triage_free(answer->triage);
    g_free(answer->comment);
    g_free(answer);
}

Report *report_of_text(const char *title, const char *body, const char *project)
{
    Report *report = report_new();
    report->id = g_strdup("-");
    report->project = g_strdup(project);
    report->title = g_strdup(title);
    report->body = g_strdup(body);
    report->created_at = timestamp_now();
    return report;
}

static char *decode(const void *bytes, gsize length, GError **error)
{
    const guint8 *start = bytes;
    if (length >= 2 && start[0] + start[1] == 0xFF + 0xFE)
        return g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, NULL, error);
    return g_utf8_make_valid(length ? bytes : "", (gssize)length);
}

Report *report_of_bytes(const void *bytes, gsize length, const char *project, GError **error)
{
    g_autofree char *whole = decode(bytes, length, error);
    if (!whole)
        return NULL;
    const char *text = text_after_byte_order_mark(whole);
    text += strspn(text, " \t\r\n");
    if (!*text) {
        fail(error, ERROR_INPUT, "the report is empty");
        return NULL;
    }
    gsize title_length = strcspn(text, "\r\n");
    g_autofree char *title = g_strndup(text, title_length);
    text += title_length;
    return report_of_text(title, text + strspn(text, "\r\n"), project);
}

/* Takes a triage that is yet to be explained. */
static Answer *answer_for(Engine *engine, Adviser *adviser, Report *report, Triage *triage)
{
    Answer *answer = g_new0(Answer, 1);
    answer->report = report_ref(report);
    answer->triage = triage;
    matcher_explain(adviser->matcher, triage, report, adviser->now, store_lookup, &adviser->view);
    g_autoptr(Advice) advice = advise(adviser, report, answer->triage);
    advice_trim(advice, report, store_lookup, &adviser->view);
    if (!advice_is_empty(advice, report))
        answer->comment = advise_write(engine, engine_policy(engine, report->source), report,
                                       report->project, advice, NULL);
    return answer;
}

char *ask_default_project(Engine *engine)
{
    if (engine->settings->default_project)
        return g_strdup(engine->settings->default_project);
    return backlog_busiest_project(engine->store);
}

/* Text with no project is taken to be from that of the closest report. */
static void guess_project(Engine *engine, Adviser *adviser, Report *report)
{
    report->project = g_strdup(NO_PROJECT);
    g_autoptr(Triage) triage = matcher_triage(adviser->matcher, report, adviser->now);
    const Match *closest = triage->matches->len ? triage->matches->pdata[0] : NULL;
    g_autoptr(Report) other = closest ? store_head(engine->store, closest->id) : NULL;
    char *project = other && other->kind != REPORT_THREAD ? g_strdup(other->project)
                                                          : ask_default_project(engine);
    if (project) {
        g_free(report->project);
        report->project = project;
    }
}

Answer *ask_about(Engine *engine, Report *report)
{
    known_refresh(engine);
    extract_head(engine->settings->rules, engine->known, report);
    return ask_about_extracted(engine, report);
}

Answer *ask_about_extracted(Engine *engine, Report *report)
{
    Audience audience = audience_of(report);
    Adviser adviser = engine_adviser(engine, audience, timestamp_now());
    if (!report->project)
        guess_project(engine, &adviser, report);
    return answer_for(engine, &adviser, report,
                      matcher_triage(adviser.matcher, report, adviser.now));
}

Triage *ask_for_matches(Engine *engine, Report *report)
{
    Audience audience = audience_of(report);
    if (audience == AUDIENCE_PUBLIC)
        report_remove_private_pieces(report);
    Adviser adviser = engine_adviser(engine, audience, timestamp_now());
    return advise_triage(&adviser, report);
}

void ask_forget_outcome(Report *report)
{
    for (guint i = report->pieces->len; i-- > 0;) {
        const Piece *piece = report->pieces->pdata[i];
        if (!piece->attachment ||
            (piece->link && !(report->body && strstr(report->body, piece->link))))
            g_ptr_array_remove_index(report->pieces, i);
    }
    g_ptr_array_set_size(report->components, 0);
    g_ptr_array_set_size(report->assignees, 0);
    g_clear_pointer(&report->duplicate_of, g_free);
}

static Report *as_filed(Store *store, const char *id, Audience audience)
{
    Report *report = store_report(store, id, audience);
    if (report)
        ask_forget_outcome(report);
    return report;
}

static gboolean recall_fact(const Fact *fact, G_GNUC_UNUSED gboolean rehearse, void *context)
{
    Recall *recall = context;
    gboolean filing = g_str_equal(fact->slot, SLOT_FILED);
    Adviser *adviser = &recall->adviser;
    g_autoptr(Report) report =
        filing && g_hash_table_remove(recall->wanted, fact->subject)
            ? as_filed(adviser->view.store, fact->subject, adviser->view.audience)
            : NULL;
    Triage *triage = report ? matcher_triage(adviser->matcher, report, fact->time) : NULL;
    if (filing && g_hash_table_contains(recall->rehearsed, fact->subject))
        triage_free(matcher_rehearse(adviser->matcher, fact));
    else
        matcher_learn(adviser->matcher, fact);
    adviser->now = fact->time;
    if (triage)
        g_ptr_array_add(recall->answers, answer_for(recall->engine, adviser, report, triage));
    return g_hash_table_size(recall->wanted) > 0;
}

/* The reports just before each wanted one are rehearsed, to calibrate on. */
static void plan_recall(Recall *recall, const char *id)
{
    const StoreView *view = &recall->adviser.view;
    g_autoptr(Report) report = store_head(view->store, id);
    if (!report || audience_of(report) != view->audience)
        return;
    g_hash_table_add(recall->wanted, g_strdup(id));
    g_autoptr(GPtrArray) earlier = backlog_up_to(view->store, report, MATCHER_REHEARSALS);
    for (guint i = 0; i < earlier->len; i++)
        g_hash_table_add(recall->rehearsed, g_strdup(earlier->pdata[i]));
}

GPtrArray *ask_about_stored(Engine *engine, const GPtrArray *ids)
{
    GPtrArray *answers = g_ptr_array_new_with_free_func((GDestroyNotify)answer_free);
    for (Audience audience = AUDIENCE_PUBLIC; audience <= AUDIENCE_PRIVATE; audience++) {
        g_autoptr(Matcher) matcher = matcher_new(engine->settings->weights);
        g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GHashTable) rehearsed =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        StoreView view = {engine->store, audience};
        matcher_recall_ids(matcher, store_recall_failure_id, &view);
        Recall recall = {engine, {matcher, view, 0}, wanted, rehearsed, answers};
        for (guint i = 0; i < ids->len; i++)
            plan_recall(&recall, ids->pdata[i]);
        if (g_hash_table_size(wanted))
            journal_read_by_time(engine->store, audience, recall_fact, &recall);
    }
    return answers;
}
