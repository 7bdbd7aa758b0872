#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "engine/ask.h"
#include "model/error.h"
#include "model/text.h"
#include "runtime/bot.h"
#include "store/gzip.h"
#include "store/listings.h"

enum { MAX_FILE_BYTES = 64 << 20 };

typedef struct {
    gboolean json;
    gboolean private;
    int latest;
    char *project;
} Choices;

static void print_answer(const Answer *answer, const Choices *choices)
{
    if (choices->json) {
        json_auto_t *json = triage_to_json(answer->triage);
        g_autofree char *line = json_to_line(json);
        puts(line);
        return;
    }
    const char *comment = answer->comment ? strchr(answer->comment, '\n') + 1 : NULL;
    g_autofree char *id = text_one_line(answer->report->id, 300);
    g_autofree char *title = text_one_line(answer->report->title, 100);
    if (choices->latest)
        printf("=== %s: %s\n%s\n\n", id, title, comment ? comment : "(no comment)");
    else if (comment)
        puts(comment);
    else
        g_message("the bot would not comment on this report; --json shows its best guesses");
}

static gboolean triage_stored(Engine *engine, const GPtrArray *ids, const Choices *choices,
                              GError **error)
{
    store_begin(engine_store(engine));
    g_autoptr(GPtrArray) answers = ask_about_stored(engine, ids);
    for (guint i = 0; i < answers->len; i++)
        print_answer(answers->pdata[i], choices);
    return store_commit(engine_store(engine), error);
}

static Report *read_file(const char *path, const char *project, GError **error)
{
    gzFile stream = gzip_open(path, error);
    if (!stream)
        return NULL;
    g_autofree char *bytes = g_malloc(MAX_FILE_BYTES + 1);
    const char *problem = NULL;
    gsize length = 0;
    for (gsize got = 1; got && length <= MAX_FILE_BYTES; length += got)
        got = gzip_read(stream, bytes + length, MAX_FILE_BYTES + 1 - length, &problem);
    gzclose(stream);
    if (problem)
        fail(error, ERROR_INPUT, "%s: %s", path, problem);
    else if (length > MAX_FILE_BYTES)
        fail(error, ERROR_INPUT, "%s is over the limit of %d MiB for a report", path,
             MAX_FILE_BYTES >> 20);
    else
        return report_of_bytes(bytes, length, project, error);
    return NULL;
}

static void begin_fetch(CmSource *source, CmTask *task, const void *url)
{
    source->section->plugin->fetch(source->self, task, url, NULL);
}

static CmSource *claimant(const Bot *bot, const char *url)
{
    for (guint i = 0; i < bot->sources->len; i++) {
        CmSource *source = bot->sources->pdata[i];
        for (guint j = 0; j < source->report_prefixes->len; j++)
            if (g_ascii_strncasecmp(url, source->report_prefixes->pdata[j],
                                    strlen(source->report_prefixes->pdata[j])) == 0)
                return source;
    }
    return NULL;
}

/* The source submits to a database in memory, so nothing is stored. */
static Report *fetch_report(Invocation *invocation, const char *url, GError **error)
{
    g_autoptr(Bot) bot = bot_new(invocation->config, NULL, invocation->log->redactor, FALSE, error);
    CmSource *source = bot ? claimant(bot, url) : NULL;
    if (bot && !source)
        fail(error, ERROR_INPUT, "%s is not stored, and belongs to no configured source", url);
    if (!source)
        return NULL;
    Result result = bot_run_task(bot, source, begin_fetch, url);
    g_autofree char *text = result.text;
    engine_thread_stop(g_steal_pointer(&bot->thread));
    Store *store = engine_store(bot->engine);
    g_autofree char *id = listing_first(store);
    if (result.outcome == CM_DONE && id)
        return store_report(store, id, AUDIENCE_PRIVATE);
    fail(error, ERROR_INPUT, "%s: %s", url, text ? text : "there is no report at this address");
    return NULL;
}

static gboolean triage_one(Invocation *invocation, Engine *engine, const Choices *choices,
                           GError **error)
{
    const char *subject = invocation->arguments[0];
    Store *store = engine_store(engine);
    gboolean is_file = g_str_equal(subject, "-") || g_file_test(subject, G_FILE_TEST_EXISTS);
    g_autofree char *address =
        g_strndup(subject, strcspn(subject, strstr(subject, "://") ? "#" : ""));
    g_autoptr(GPtrArray) ids = names_new();
    char *id = is_file ? NULL : store_find_report(store, address);
    if (id) {
        g_ptr_array_add(ids, id);
        return triage_stored(engine, ids, choices, error);
    }
    if (!is_file && !strstr(subject, "://"))
        return fail(error, ERROR_INPUT, "%s is neither a file nor a stored report", subject);
    g_autoptr(Report) report = is_file ? read_file(subject, choices->project, error)
                                       : fetch_report(invocation, address, error);
    if (!report || !engine_catch_up(engine, error))
        return FALSE;
    if (choices->project && !store_knows_project(store, choices->project))
        g_warning("nothing of the project %s is stored", choices->project);
    report->private |= choices->private;
    g_autoptr(Answer) answer = ask_about(engine, report);
    if (!store_check(store, error))
        return FALSE;
    print_answer(answer, choices);
    return TRUE;
}

gboolean command_triage(Invocation *invocation, GError **error)
{
    Choices choices = {0};
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &choices.json, "Print the triage as JSON", NULL},
        {"project", 0, 0, G_OPTION_ARG_STRING, &choices.project,
         "Whose components and people apply; by default, the closest report's", "P"},
        {"private", 0, 0, G_OPTION_ARG_NONE, &choices.private, "Use private evidence too", NULL},
        {"latest", 0, 0, G_OPTION_ARG_INT, &choices.latest,
         "Triage the newest stored issues instead", "N"},
        {0},
    };
    gboolean parsed = invocation_parse(invocation, options, 0, 1, error);
    g_autofree char *project = choices.project;
    if (parsed && (choices.latest < 0 || (choices.latest > 0) == (invocation->count > 0)))
        return fail(error, ERROR_USAGE, "give one file, address or report id, or --latest");
    g_autoptr(Engine) engine = parsed ? invocation_engine(invocation, STORE_READ, error) : NULL;
    if (!engine)
        return FALSE;
    if (!store_path(engine_store(engine)))
        g_warning("%s does not exist, so there is no history to compare with",
                  invocation->database_path);
    if (invocation->count)
        return triage_one(invocation, engine, &choices, error);
    g_autoptr(GPtrArray) ids = listing_latest_issues(engine_store(engine), project, choices.latest);
    return triage_stored(engine, ids, &choices, error);
}
