#include <signal.h>

#include "cli/commands.h"
#include "web/dashboard.h"
#include "web/routes.h"

gboolean command_serve(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, 0, G_MAXUINT, error))
        return FALSE;
    /* Starting can take a while, and a reload meanwhile must not end it. */
    signal(SIGHUP, SIG_IGN);
    Config *config = invocation_config_with_sources(invocation, error);
    const char *database = config ? invocation_database(invocation, error) : NULL;
    if (!database)
        return FALSE;
    invocation->log->timed = !g_getenv("JOURNAL_STREAM");
    g_autoptr(Bot) bot = bot_new(config, database, invocation->log->redactor, TRUE, error);
    if (!bot)
        return FALSE;
    bot_catch_signals(bot);
    if (config->sections->len == 0)
        g_message(
            "no source is configured: name a repository, as in `crashmatch serve OWNER/REPO`");
    g_autoptr(Dashboard) dashboard = dashboard_new();
    bot->dashboard = dashboard;
    if (!routes_listen(bot, error))
        return FALSE;
    bot_serve(bot);
    return TRUE;
}
