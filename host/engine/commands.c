/* What people tell the bot in comments that begin with /crashmatch. */
#include "engine/state.h"

#include "match/remarks/statements.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/announce.h"
#include "store/progress.h"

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
        for (guint i = 0; i < named->len; i++) {
            decision.target = named->pdata[i];
            decisions_note(engine, report, decision, NULL);
        }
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
    gboolean is_live = !is_old(engine, report, id);
    reply->wants_help = is_live && !obeyed;
    reply->requested |= is_live && (!words[1] || is_word(words[1], "help"));
    store_put_head(engine->store, report);
    if (!reply->quiet && report_is_new(engine, report, reply))
        reply->pending = PENDING_COMMANDED;
    store_put_reply(engine->store, reply);
}
