#include <stdio.h>

#include "backlog/clusters.h"
#include "backlog/twins.h"
#include "cli/commands.h"
#include "engine/meter.h"
#include "model/error.h"
#include "model/reason.h"
#include "model/text.h"

enum { MAX_ID_CHARACTERS = 300, MAX_TITLE_CHARACTERS = 100 };

static void print_cluster(Store *store, const json_t *cluster)
{
    size_t i;
    const json_t *each;
    json_array_foreach (json_object_get(cluster, "issues"), i, each) {
        g_autoptr(Report) report = store_head(store, json_string_value(each));
        g_autofree char *id = text_one_line(json_string_value(each), MAX_ID_CHARACTERS);
        g_autofree char *title = text_one_line(report ? report->title : NULL, MAX_TITLE_CHARACTERS);
        printf("%-6s%s  %s\n", i ? "Close" : "Keep", id, title);
    }
    json_array_foreach (json_object_get(cluster, "reasons"), i, each)
        printf("      - %s\n", json_string_value(each));
    printf("      - the first is kept because %s\n\n", json_text(cluster, "keep_reason"));
}

static json_t *find_twins(Engine *engine, const char *project, GError **error)
{
    g_auto(Meter) meter = meter_start("comparing");
    return twins_find(engine, project, meter_progress(&meter), error);
}

gboolean command_duplicates(Invocation *invocation, GError **error)
{
    gboolean as_json = FALSE;
    g_autofree char *project = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print each cluster as a line of JSON", NULL},
        {"project", 0, 0, G_OPTION_ARG_STRING, &project, "Look only within this project", "P"},
        {0},
    };
    if (!invocation_parse(invocation, options, 0, 0, error))
        return FALSE;
    g_autoptr(Engine) engine = invocation_engine(invocation, STORE_READ, error);
    if (!engine)
        return FALSE;
    Store *store = engine_store(engine);
    if (!store_path(store))
        g_warning("%s does not exist: run `crashmatch sync` or `crashmatch import` first",
                  invocation->database_path);
    if (project && !store_knows_project(store, project))
        return fail(error, ERROR_INPUT, "nothing of the project %s is stored", project);
    json_auto_t *twins = find_twins(engine, project, error);
    if (!twins)
        return FALSE;
    g_autoptr(GPtrArray) clusters = clusters_of(twins, NULL);
    for (guint i = 0; i < clusters->len; i++) {
        json_auto_t *cluster = cluster_to_json(store, clusters->pdata[i], reason_to_text);
        g_autofree char *line = cluster && as_json ? json_to_line(cluster) : NULL;
        if (line)
            puts(line);
        else if (cluster)
            print_cluster(store, cluster);
    }
    if (!clusters->len && !as_json)
        puts("No two open issues look like duplicates.");
    return store_check(store, error);
}
