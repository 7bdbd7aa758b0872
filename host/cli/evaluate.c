#include <stdio.h>

#include "cli/commands.h"
#include "cli/replay_file.h"
#include "engine/meter.h"
#include "evaluate/database.h"
#include "evaluate/scorecard.h"
#include "evaluate/text.h"
#include "model/text.h"

static void score(Report *report, const Triage *triage, void *scorecard)
{
    scorecard_add(scorecard, report, triage);
}

static json_t *evaluate_file(Invocation *invocation, Weights *weights, GError **error)
{
    g_autoptr(Rules) rules = invocation_rules(invocation, error);
    g_autoptr(GPtrArray) projects = rules ? invocation_projects(invocation, error) : NULL;
    if (!projects)
        return NULL;
    g_autoptr(Scorecard) scorecard = scorecard_new();
    g_autoptr(Replay) replay = replay_new(weights, projects, score, scorecard);
    if (!replay_file(replay, rules, invocation->arguments[0], G_MAXUINT, error))
        return NULL;
    return scorecard_result(scorecard);
}

static json_t *evaluate_stored(Invocation *invocation, Weights *weights, GError **error)
{
    const char *path = invocation_database(invocation, error);
    g_autoptr(Store) store = path ? store_open(path, STORE_READ, error) : NULL;
    if (!store)
        return NULL;
    if (!store_path(store))
        g_warning("%s does not exist: run `crashmatch sync` first, or name a history file", path);
    g_auto(Meter) meter = meter_start("evaluating");
    return evaluate_database(store, weights, meter_progress(&meter), error);
}

gboolean command_evaluate(Invocation *invocation, GError **error)
{
    gboolean as_json = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the figures as one JSON object", NULL},
        {0},
    };
    if (!invocation_parse(invocation, options, 0, 1, error))
        return FALSE;
    g_autoptr(Weights) weights = invocation_weights(invocation, error);
    if (!weights)
        return FALSE;
    json_auto_t *result =
        (invocation->count ? evaluate_file : evaluate_stored)(invocation, weights, error);
    if (!result)
        return FALSE;
    g_autofree char *text = as_json ? json_to_line(result) : evaluation_to_text(result);
    printf("%s%s", text, as_json ? "\n" : "");
    return TRUE;
}
