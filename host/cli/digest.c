#include <stdio.h>

#include "cli/commands.h"
#include "engine/digest.h"
#include "model/error.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "reply/digest_text.h"
#include "store/runs.h"

typedef struct {
    char *since;
    char *project;
    gboolean json;
    gboolean markdown;
    gboolean private;
} Choices;

static void warn_of_omissions(Store *store, const Choices *choices, gint64 since, gint64 shown)
{
    if (choices->project && !store_knows_project(store, choices->project))
        g_warning("nothing of the project %s is stored", choices->project);
    g_autoptr(GPtrArray) all = runs_failed_since(store, AUDIENCE_PRIVATE, choices->project, since);
    if (all->len > shown)
        g_message("private builds are left out; --private adds them");
}

static gboolean print_digest(Invocation *invocation, const Choices *choices, GError **error)
{
    gint64 since = 0;
    if (choices->json && choices->markdown)
        return fail(error, ERROR_USAGE, "give --json or --markdown, not both");
    if (!timestamp_parse_since(choices->since ? choices->since : "24h", &since))
        return fail(error, ERROR_USAGE,
                    "--since takes a period such as 24h or 7d, or a date such as 2024-05-01");
    g_autoptr(Engine) engine = invocation_engine(invocation, STORE_READ, error);
    if (!engine)
        return FALSE;
    Store *store = engine_store(engine);
    if (!store_path(store))
        g_warning("%s does not exist, so no builds are known", invocation->database_path);
    store_begin(store);
    json_auto_t *digest = digest_gather(
        store, choices->private ? AUDIENCE_PRIVATE : AUDIENCE_PUBLIC, choices->project, since);
    warn_of_omissions(store, choices, since, json_integer_value(json_object_get(digest, "builds")));
    if (!store_commit(store, error))
        return FALSE;
    g_autofree char *text =
        choices->json ? json_to_line(digest)
                      : digest_write(digest, choices->markdown, invocation->log->redactor);
    printf("%s%s", text, choices->json ? "\n" : "");
    return TRUE;
}

gboolean command_digest(Invocation *invocation, GError **error)
{
    Choices choices = {0};
    const GOptionEntry options[] = {
        {"since", 0, 0, G_OPTION_ARG_STRING, &choices.since,
         "A period such as 7d, or a date; by default 24h", "WHEN"},
        {"project", 0, 0, G_OPTION_ARG_STRING, &choices.project, "Only this project's builds", "P"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &choices.json, "Print every failure, as JSON", NULL},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &choices.markdown, "Print Markdown", NULL},
        {"private", 0, 0, G_OPTION_ARG_NONE, &choices.private, "Include private builds and issues",
         NULL},
        {0},
    };
    gboolean done = invocation_parse(invocation, options, 0, 0, error) &&
                    print_digest(invocation, &choices, error);
    g_free(choices.since);
    g_free(choices.project);
    return done;
}
