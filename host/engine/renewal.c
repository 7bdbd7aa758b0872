/* Gives stored reports new signatures when the rules change, the newest first. The database holds
 * how far that has come, so a stop loses nothing. */
#include "engine/state.h"

#include "engine/meter.h"
#include "model/text.h"
#include "store/announce.h"
#include "store/journal.h"
#include "store/listings.h"

enum { REPORTS_PER_TRANSACTION = 500 };

/* Notes. DONE and WANTED name a version of the rules and of the facts. */
#define DONE "extraction"
#define WANTED "renewal"
#define NEXT_KEY "renewal_key"

static void extract_again(Engine *engine, Report *report)
{
    const Rules *rules = engine->settings->rules;
    extract_head(rules, engine->known, report);
    for (guint i = 0; i < report->pieces->len; i++) {
        /* A Known Issue matched the whole log, of which only excerpts are left. */
        Piece *piece = report->pieces->pdata[i];
        g_autoptr(GPtrArray) claims = piece->claims;
        piece->claims = names_new();
        extract_piece_of(rules, engine->known, report, piece);
        for (guint j = 0; piece->attachment && j < claims->len; j++)
            names_add(piece->claims, claims->pdata[j]);
    }
}

/* A new rule changes few reports, and the rest need no writing if their facts can be kept. */
static void renew_report(Engine *engine, const char *id, gboolean keeps_facts)
{
    g_autoptr(Report) report = store_report(engine->store, id, AUDIENCE_PRIVATE);
    if (!report)
        return;
    g_autoptr(GPtrArray) before = stored_heads_of(report);
    extract_again(engine, report);
    g_autoptr(GPtrArray) after = stored_heads_of(report);
    gboolean needs_facts = !keeps_facts;
    for (guint i = 0; i < after->len; i++) {
        if (g_str_equal(before->pdata[i], after->pdata[i]))
            continue;
        needs_facts = TRUE;
        if (i == 0)
            store_put_head(engine->store, report);
        else
            store_put_piece(engine->store, id, report->pieces->pdata[i - 1]);
    }
    if (needs_facts)
        refresh_report(engine, id, REFRESH_SILENT);
}

/* `done` is that note, or NULL. */
static gboolean names_current_facts(const char *done)
{
    return done && g_str_has_suffix(done, " " G_STRINGIFY(FACT_VERSION));
}

static gint64 next_key(Store *store)
{
    g_autofree char *text = store_note(store, NEXT_KEY);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

static void set_next_key(Store *store, gint64 key)
{
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, key);
    store_set_note(store, NEXT_KEY, text);
}

static void finish(Engine *engine, const char *version)
{
    projects_configure(engine);
    journal_reorder(engine->store, AUDIENCE_PUBLIC);
    store_set_note(engine->store, DONE, version);
    store_set_note(engine->store, "rules", rules_digest(engine->settings->rules));
    store_set_note(engine->store, WANTED, NULL);
    store_set_note(engine->store, NEXT_KEY, NULL);
}

gboolean renewal_advance(Engine *engine, gint64 deadline)
{
    Store *store = engine->store;
    g_autofree char *wanted = store_note(store, WANTED);
    if (!wanted)
        return FALSE;
    gint64 key = next_key(store);
    g_autofree char *done = store_note(store, DONE);
    for (guint count = 0; count < REPORTS_PER_TRANSACTION; count++) {
        g_autofree char *id = listing_last_up_to(store, key);
        if (!id) {
            if (store_last_report_key(store))
                announce(store, "every stored report has been extracted again");
            finish(engine, wanted);
            return FALSE;
        }
        key = store_report_key(store, id) - 1;
        renew_report(engine, id, names_current_facts(done));
        if (g_get_monotonic_time() >= deadline)
            break;
    }
    set_next_key(store, key);
    return TRUE;
}

gboolean renewal_facts_are_current(Store *store)
{
    g_autofree char *done = store_note(store, DONE);
    return !done || names_current_facts(done);
}

gboolean renewal_is_under_way(Store *store)
{
    g_autofree char *wanted = store_note(store, WANTED);
    return wanted != NULL;
}

gboolean renewal_start(Engine *engine, GError **error)
{
    Store *store = engine->store;
    g_autofree char *done = store_note(store, DONE);
    g_autofree char *wanted = store_note(store, WANTED);
    g_autofree char *current =
        g_strdup_printf("%s %d", rules_digest(engine->settings->rules), FACT_VERSION);
    if (!wanted && g_strcmp0(done, current) == 0)
        return TRUE;
    gint64 last = store_last_report_key(store);
    if (last)
        g_message("the rules have changed: extracting the stored reports again");
    store_begin(store);
    if (g_strcmp0(wanted, current) != 0) {
        store_set_note(store, "rules", NULL);
        store_set_note(store, WANTED, current);
        set_next_key(store, last);
    }
    /* Old signatures will do for a while, but the matcher cannot read another version's facts. */
    gboolean can_wait = engine->serving && names_current_facts(done);
    g_auto(Meter) meter = meter_start("extracting");
    while (renewal_advance(engine, G_MAXINT64) && !can_wait) {
        if (!store_commit(store, error))
            return FALSE;
        meter_show(&meter, 1 - (double)next_key(store) / (double)last);
        store_begin(store);
    }
    return store_commit(store, error);
}
