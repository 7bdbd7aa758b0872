#include <stdio.h>

#include "cli/commands.h"
#include "model/text.h"
#include "store/filings.h"
#include "store/occurrences.h"
#include "store/passed_runs.h"
#include "store/replies.h"

typedef struct {
    Store *store;
    const char *rules;
} Export;

static gboolean print_report(Report *report, void *context)
{
    const Export *export = context;
    report->rules = report_is_passed_run(report) ? NULL : g_strdup(export->rules);
    json_auto_t *json = report_to_json(report);
    g_autoptr(Reply) reply = store_reply(export->store, report->id);
    reply_write_keys(reply, json);
    json_auto_t *ids = store_failure_ids(export->store, report->id);
    if (json_array_size(ids)) {
        json_object_set(json, "failure_ids", ids);
        filings_write_key(export->store, report->id, json);
    }
    g_autofree char *line = json_to_line(json);
    return puts(line) >= 0;
}

gboolean command_export(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, 0, 0, error))
        return FALSE;
    const char *path = invocation_database(invocation, error);
    g_autoptr(Store) store = path ? store_open(path, STORE_READ, error) : NULL;
    if (!store)
        return FALSE;
    if (!store_path(store))
        g_warning("%s does not exist, so there is nothing to export", path);
    store_begin(store);
    g_autofree char *rules = store_note(store, "rules");
    store_each_report(store, AUDIENCE_PRIVATE, print_report, &(Export){store, rules});
    return store_commit(store, error);
}
