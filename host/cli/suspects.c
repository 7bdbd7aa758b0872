#include <errno.h>
#include <stdio.h>

#include "cli/commands.h"
#include "extract/extract.h"
#include "git/range.h"
#include "match/suspects/ranking.h"
#include "model/error.h"
#include "model/reason.h"
#include "model/text.h"
#include "reply/citing.h"
#include "runtime/paths.h"

enum { BLOCK_BYTES = 1 << 18, HEAD_BYTES = 1 << 16, SHOWN_HASH = 10, LONGEST_LINE = 200 };

typedef struct {
    FILE *stream;
    int cause;     /* the errno of a failure */
    GString *head; /* it has more than the excerpts keep, and traces in no known format */
    char block[BLOCK_BYTES];
} LogFile;

static gssize read_block(void *context, const void **bytes)
{
    LogFile *log = context;
    *bytes = log->block;
    gsize length = fread(log->block, 1, sizeof log->block, log->stream);
    log->cause = ferror(log->stream) ? errno : 0;
    if (!log->head->len)
        g_string_append_len(log->head, log->block, (gssize)MIN(length, HEAD_BYTES));
    return log->cause ? -1 : (gssize)length;
}

/* A report of the log's failures, less those that no change to the code causes. */
static Report *read_log(const Rules *rules, const char *path, GError **error)
{
    gboolean piped = g_str_equal(path, "-");
    g_autofree LogFile *log = g_new0(LogFile, 1);
    log->stream = piped ? stdin : fopen(path, "rbe");
    if (!log->stream) {
        fail(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) head = log->head = g_string_new(NULL);
    g_autoptr(Findings) findings =
        extract_stream(rules, NULL, piped ? "standard input" : path, NULL, read_block, log);
    if (!piped)
        fclose(log->stream);
    if (log->cause || findings->unreadable) {
        fail(error, ERROR_INPUT, "%s: %s", path,
             log->cause ? g_strerror(log->cause) : "it is not a log, or is damaged");
        return NULL;
    }
    Report *report = report_new();
    if (!findings->signatures->len)
        report->body = g_utf8_make_valid(head->str, -1);
    for (guint i = 0; i < findings->signatures->len; i++) {
        const Signature *signature = findings->signatures->pdata[i];
        if (signature->class != CLASS_INFRASTRUCTURE)
            g_ptr_array_add(report->signatures, signature_copy(signature));
    }
    gboolean is_whole =
        head->len < HEAD_BYTES && g_utf8_validate(head->str, (gssize)head->len, NULL);
    if (report->signatures->len)
        report->body = g_strdup(is_whole ? head->str : findings->excerpts->str);
    return report;
}

/* Returns the probability that none of `commits` is the cause. */
static double rank_commits(const Symptoms *symptoms, const GPtrArray *commits, GPtrArray *suspects)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    for (guint i = 0; i < commits->len; i++) {
        const Report *commit = commits->pdata[i];
        Change change = {commit->id, commit->commit, change_reverts(commit), footprint_new(commit)};
        g_ptr_array_add(owned, (void *)change.reverts);
        g_ptr_array_add(owned, (void *)change.footprint);
        g_array_append_val(changes, change);
    }
    changes_drop_reverted(changes);
    return rank_suspects(symptoms, changes, suspects);
}

static const Report *commit_of(const GPtrArray *commits, const Suggestion *suspect)
{
    guint at = 0;
    while (!g_str_equal(((const Report *)commits->pdata[at])->id, suspect->name))
        at++;
    return commits->pdata[at];
}

static void print_json(const Triage *triage, const GPtrArray *commits, double none)
{
    json_auto_t *whole = triage_to_json(triage);
    json_t *listed = json_object_get(whole, "suspects");
    for (guint i = 0; i < triage->suspects->len; i++) {
        const Report *commit = commit_of(commits, triage->suspects->pdata[i]);
        json_object_set_new(json_array_get(listed, i), "title", text_to_json(commit->title));
        json_object_set_new(json_array_get(listed, i), "author", text_to_json(commit->author));
    }
    json_auto_t *json =
        json_pack("{s:o, s:f, s:i}", "suspects", listed ? json_incref(listed) : json_array(),
                  "none", (int)(none * 1e4 + 0.5) / 1e4, "commits", (int)commits->len);
    g_autofree char *line = json_to_line(json);
    puts(line);
}

static void print_suspect(const Report *commit, const Suggestion *suspect)
{
    g_autofree char *title = text_one_line(commit->title, LONGEST_LINE);
    g_autofree char *author = text_one_line(commit->author, LONGEST_LINE);
    printf("Suspect (%d%%): %.*s %s\n  Author: %s\n", shown_percent(suspect->probability),
           SHOWN_HASH, commit->id, title, author);
    for (guint i = 0; i < suspect->reasons->len; i++) {
        g_autofree char *reason = reason_to_text(suspect->reasons->pdata[i]);
        printf("%s%s", i ? ", and " : "  It ", reason);
    }
    puts(".");
}

static void print_text(const Triage *triage, const GPtrArray *commits, double none)
{
    guint shown = 0;
    for (guint i = 0; i < triage->suspects->len; i++) {
        const Suggestion *suspect = triage->suspects->pdata[i];
        if (suspect->shown)
            print_suspect(commit_of(commits, suspect), suspect);
        shown += suspect->shown;
    }
    if (!shown)
        printf("No commit is a likely cause: none of the %u in the range stands out.\n",
               commits->len);
    printf("The chance that the cause lies outside the range is about %d%%.\n",
           shown_percent(none));
}

gboolean command_suspects(Invocation *invocation, GError **error)
{
    gboolean json = FALSE;
    g_autofree char *folder = NULL;
    const GOptionEntry options[] = {
        {"git", 0, 0, G_OPTION_ARG_FILENAME, (void *)&folder,
         "The repository (the current folder's, by default)", "DIR"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the three likeliest as JSON", NULL},
        {0},
    };
    if (!invocation_parse(invocation, options, 2, 2, error))
        return FALSE;
    const char *path = invocation->arguments[1];
    g_autoptr(Rules) rules = invocation_rules(invocation, error);
    g_autoptr(Report) log = rules ? read_log(rules, path, error) : NULL;
    g_autofree char *attributes = paths_data("languages.gitattributes");
    g_autoptr(GPtrArray) commits =
        log ? git_read_range(folder ? folder : ".", invocation->arguments[0], attributes, MAX_RANGE,
                             error)
            : NULL;
    if (!commits)
        return FALSE;
    g_autoptr(Symptoms) symptoms = symptoms_of_report(log, log->signatures);
    g_autoptr(Triage) triage = triage_new(path);
    double none = symptoms->all->len ? rank_commits(symptoms, commits, triage->suspects) : 1;
    if (!symptoms->all->len)
        g_message("%s shows no failure that a change to the code could cause", path);
    if (json)
        print_json(triage, commits, none);
    else if (symptoms->all->len)
        print_text(triage, commits, none);
    return TRUE;
}
