/* The `/crashmatch` commands that people with write access give in comments. */
#include "engine/state.h"

#include "match/remarks/statements.h"
#include "model/text.h"
#include "model/timestamp.h"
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

void commands_run(Engine *engine, const char *report_id, const char *id, const char *text)
{
    g_autoptr(Report) report = store_head(engine->store, report_id);
    g_autofree char *line = text_one_line(text, 1000);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    if (!report || !words[0] || g_ascii_strcasecmp(words[0], "/crashmatch") != 0 ||
        !store_claim_command(engine->store, report_id, id))
        return;
    g_autoptr(Reply) reply = store_reply(engine->store, report_id);
    if (!words[1]) {
        reply->quiet = FALSE;
        reply->requested |= !is_old(engine, report, id);
    } else if (g_ascii_strcasecmp(words[1], "quiet") == 0) {
        reply->quiet = TRUE;
    } else if (!(g_ascii_strcasecmp(words[1], "not") == 0 &&
                 decide_on_named(engine, report, DECISION_DIFFERENT, id, words + 2)) &&
               !(g_ascii_strcasecmp(words[1], "same") == 0 &&
                 decide_on_named(engine, report, DECISION_SAME, id, words + 2))) {
        g_message("%s: \"%s\" is not a command", report_id, line);
        return;
    }
    store_put_head(engine->store, report);
    if (!reply->quiet && report_is_new(engine, report, reply))
        reply->pending = PENDING_COMMANDED;
    store_put_reply(engine->store, reply);
}
