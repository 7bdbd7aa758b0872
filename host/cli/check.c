#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "model/text.h"
#include "runtime/bot.h"
#include "runtime/paths.h"
#include "runtime/settings.h"
#include "store/schema.h"

static void begin_check(CmSource *source, CmTask *task, G_GNUC_UNUSED const void *argument)
{
    source->section->plugin->check(source->self, task);
}

static gboolean check_source(Bot *bot, CmSource *source)
{
    Result result = bot_run_task(bot, source, begin_check, NULL);
    g_autofree char *text = result.text;
    g_autofree char *hidden = redact(bot->redactor, text ? text : "");
    g_autofree char *line = text_one_line(hidden, 2000);
    const char *type = source->section->plugin->name;
    if (result.outcome != CM_DONE) {
        g_message("%s \"%s\": %s", type, source_name(source), line);
        return FALSE;
    }
    const char *mode = !source->policy->can_publish ? "read-only"
                       : source->policy->post       ? "posting"
                                                    : "dry run";
    printf("%s \"%s\": ok, %s%s%s\n", type, source_name(source), mode, *line ? "; " : "", line);
    return TRUE;
}

gboolean command_check(Invocation *invocation, GError **error)
{
    gboolean offline = FALSE;
    const GOptionEntry options[] = {
        {"offline", 0, 0, G_OPTION_ARG_NONE, &offline, "Contact no source", NULL},
        {0},
    };
    if (!invocation_parse(invocation, options, 0, 0, error))
        return FALSE;
    g_autofree char *shipped = paths_data(".");
    if (!rules_check_shipped(shipped, error))
        return FALSE;
    const char *database = invocation_database(invocation, error);
    g_autoptr(Bot) bot =
        database ? bot_new(invocation->config, NULL, invocation->log->redactor, FALSE, error)
                 : NULL;
    g_autoptr(Store) store = bot ? store_open(database, STORE_AS_IS, error) : NULL;
    if (!store || !schema_check_version(store, error))
        return FALSE;
    g_autofree char *folder = g_path_get_dirname(database);
    if (!store_path(store) && access(folder, F_OK) != 0)
        g_warning("the database's folder %s does not exist", folder);
    printf("configuration, rules, weights and plugins: ok, %u source%s\n", bot->sources->len,
           bot->sources->len == 1 ? "" : "s");
    fflush(stdout);
    if (!store_verify(store, error))
        return FALSE;
    printf("database %s: %s\n", database,
           !store_path(store) ? "not created yet"
           : schema_is_current(store)
               ? "ok"
               : "ok, in an older format that the next serve, sync or import upgrades");
    gboolean sound = TRUE;
    for (guint i = 0; !offline && i < bot->sources->len; i++) {
        CmSource *source = bot->sources->pdata[i];
        fflush(stdout);
        if (source->section->plugin->check)
            sound &= check_source(bot, source);
    }
    return sound;
}
