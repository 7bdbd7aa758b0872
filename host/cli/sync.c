#include "runtime/sync.h"
#include "cli/commands.h"
#include "model/error.h"
#include "runtime/text_file.h"

gboolean command_sync(Invocation *invocation, GError **error)
{
    g_autofree char *event = NULL;
    g_autofree char *payload = NULL;
    const GOptionEntry options[] = {
        {"event", 0, 0, G_OPTION_ARG_STRING, &event,
         "Handle this webhook event too, as in a GitHub Action", "NAME"},
        {"payload", 0, 0, G_OPTION_ARG_FILENAME, &payload, "The event's JSON", "FILE"},
        {0},
    };
    if (!invocation_parse(invocation, options, 0, G_MAXUINT, error))
        return FALSE;
    if (!event != !payload)
        return fail(error, ERROR_USAGE, "--event and --payload go together");
    Config *config = invocation_config_with_sources(invocation, error);
    const char *database = config ? invocation_database(invocation, error) : NULL;
    if (!database)
        return FALSE;
    if (config->sections->len == 0)
        return fail(error, ERROR_USAGE,
                    "no source is configured: give --config, or name a repository");

    g_autofree char *text = payload ? text_file_read(payload, error) : g_strdup("");
    if (!text)
        return FALSE;
    g_autoptr(GBytes) body = g_bytes_new_static(text, strlen(text));
    g_autoptr(Bot) bot = bot_new(config, database, invocation->log->redactor, FALSE, error);
    if (!bot)
        return FALSE;
    bot_catch_signals(bot);
    return sync_run(bot, event, body, error);
}
