/* The `/crashmatch` commands that people with write access give in comments. */
#include "engine/state.h"

#include "match/remarks/statements.h"
#include "model/text.h"
#include "store/progress.h"

static void reject_links(Engine *engine, Report *report, char **words)
{
    for (; *words; words++) {
        g_autofree char *stored = store_find_report(engine->store, *words);
        g_autoptr(GPtrArray) named = references_in_text(report, *words);
        if (stored)
            names_add(report->rejected, stored);
        for (guint i = 0; !stored && i < named->len; i++)
            names_add(report->rejected, named->pdata[i]);
    }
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
    } else if (g_ascii_strcasecmp(words[1], "not") == 0 && words[2]) {
        reject_links(engine, report, words + 2);
    } else {
        g_message("%s: \"%s\" is not a command", report_id, line);
        return;
    }
    store_put_head(engine->store, report);
    if (!reply->quiet && report_is_new(engine, report, reply))
        reply->pending = PENDING_COMMANDED;
    store_put_reply(engine->store, reply);
}
