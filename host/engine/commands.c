#include "engine/commands.h"

#include "engine/state.h"
#include "match/remarks/statements.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/announce.h"
#include "store/progress.h"

static void decide(Engine *engine, Report *report, Decision decision, const char *target)
{
    g_autoptr(Report) stored = store_head(engine->store, target);
    decision.target = (char *)target;
    decision.private = stored && stored->private;
    if (!g_str_equal(target, report->id))
        decisions_put(report->decisions, &decision);
}

/* Decides on each report that the words name, and returns whether they named any. */
static gboolean decide_on_named(Engine *engine, Report *report, DecisionType type,
                                const char *comment_id, char **words)
{
    g_autoptr(Piece) comment = store_piece(engine->store, report->id, comment_id);
    Decision decision = {.type = type,
                         .by = comment ? comment->author : NULL,
                         .time = comment && comment->created_at ? comment->created_at
                                                                : timestamp_now()};
    gboolean any = FALSE;
    for (; *words; words++) {
        g_autofree char *stored = store_find_report(engine->store, *words);
        g_autoptr(GPtrArray) named = stored ? names_new() : references_in_text(report, *words);
        if (stored)
            names_add(named, stored);
        for (guint i = 0; i < named->len; i++)
            decide(engine, report, decision, named->pdata[i]);
        any |= named->len > 0;
    }
    return any;
}

/* A command that a backfill finds still binds, but asks for no comment. */
static gboolean is_old(Engine *engine, const Report *report, const char *id)
{
    g_autoptr(Piece) comment = store_piece(engine->store, report->id, id);
    return comment && comment->created_at &&
           comment->created_at <
               store_watched_since(engine->store, report->source, report->project);
}

static char *help_note(const char *report)
{
    return g_strconcat("help ", report, NULL);
}

gboolean commands_want_help(Store *store, const char *report)
{
    g_autofree char *key = help_note(report);
    g_autofree char *asked = store_note(store, key);
    return asked != NULL;
}

static gboolean is_word(const char *word, const char *wanted)
{
    return word && g_ascii_strcasecmp(word, wanted) == 0;
}

/* Returns FALSE for `help`, and for what is no command. */
static gboolean obey(Engine *engine, Report *report, Reply *reply, const char *id, char **words)
{
    if (!words[0] || is_word(words[0], "quiet")) {
        reply->quiet = words[0] != NULL;
        return TRUE;
    }
    if (is_word(words[0], "same") || is_word(words[0], "not"))
        return decide_on_named(engine, report,
                               is_word(words[0], "not") ? DECISION_DIFFERENT : DECISION_SAME, id,
                               words + 1);
    return FALSE;
}

void commands_run(Engine *engine, const char *report_id, const char *id, const char *text)
{
    g_autoptr(Report) report = store_head(engine->store, report_id);
    g_autofree char *line = text_one_line(text, 1000);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    if (!report || !is_word(words[0], "/crashmatch") ||
        !store_claim_command(engine->store, report_id, id))
        return;
    g_autoptr(Reply) reply = store_reply(engine->store, report_id);
    gboolean obeyed = obey(engine, report, reply, id, words + 1);
    if (!obeyed && !is_word(words[1], "help"))
        announce(engine->store, "%s: \"%s\" is not a command", report_id, line);
    g_autofree char *help = help_note(report_id);
    store_set_note(engine->store, help, obeyed || is_old(engine, report, id) ? NULL : "asked");
    if (!words[1] || is_word(words[1], "help"))
        reply->requested |= !is_old(engine, report, id);
    store_put_head(engine->store, report);
    if (!reply->quiet && report_is_new(engine, report, reply))
        reply->pending = PENDING_COMMANDED;
    store_put_reply(engine->store, reply);
}
