#include "cli/commands.h"

gboolean command_import(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, 1, G_MAXUINT, error))
        return FALSE;
    g_autoptr(Engine) engine = invocation_engine(invocation, STORE_WRITE, error);
    gint64 count =
        engine ? engine_import(engine, (const char *const *)invocation->arguments, error) : -1;
    if (count < 0)
        return FALSE;
    g_autoptr(GError) unindexed = NULL;
    if (!engine_catch_up(engine, &unindexed))
        g_warning("every report is stored, but the next start must finish the index: %s",
                  unindexed->message);
    g_message("imported %" G_GINT64_FORMAT " report%s into %s", count, count == 1 ? "" : "s",
              invocation->database_path);
    return TRUE;
}
