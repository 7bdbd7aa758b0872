#include "reply/issue_text.h"

#include <string.h>

#include "model/text.h"
#include "model/timestamp.h"
#include "reply/citing.h"
#include "reply/run_words.h"

enum {
    TITLE_CHARACTERS = 120,
    MOST_NAMES = 5,
    MOST_RUN_ROWS = 5,
    MOST_BURST_ROWS = 50,
    MOST_FRAMES = 8
};

/* A title is not Markdown, but a forge still acts on a mention or a number in it. */
static char *tame_title(Redactor *redactor, const char *title)
{
    g_autoptr(GRegex) active = g_regex_new("(?<!\\w)@(?=\\w)|#(?=\\d)", 0, 0, NULL);
    g_autofree char *hidden = redact(redactor, title);
    g_autofree char *line = text_one_line(hidden, TITLE_CHARACTERS);
    return g_regex_replace(active, line, -1, 0, "\\0 ", 0, NULL);
}

char *issue_title(Redactor *redactor, const FailureAccount *account)
{
    const Signature *signature = account->signature;
    const char *summary = signature->summary ? signature->summary : signature->kind;
    g_autoptr(GString) title = g_string_new(account->failure->flaky ? "Flaky: " : NULL);
    if (signature->class == CLASS_TEST && signature->test &&
        !(summary && strstr(summary, signature->test)))
        g_string_append_printf(title, "%s fails%s", signature->test, summary ? ": " : "");
    else if (signature->class == CLASS_BUILD)
        g_string_append(title, "The build fails: ");
    g_string_append(title, summary ? summary : "");
    if (account->failure->confined_to)
        g_string_append_printf(title, " on %s", account->failure->confined_to);
    return tame_title(redactor, title->str);
}

static void write_run(Writer *writer, const Report *run)
{
    write_link(writer, run->job ? run->job : run->id, run->url);
    if (run->branch) {
        write_words(writer, " on ");
        write_code(writer, run->branch);
    }
    if (run->commit) {
        write_words(writer, " at ");
        write_commits(writer, run->commit);
    }
}

static void write_excerpt(Writer *writer, const FailureAccount *account)
{
    const Signature *signature = account->signature;
    write_words(writer, "\n```text\n");
    g_autofree char *hidden = redact(writer->redactor, text_or(account->excerpt, ""));
    g_auto(GStrv) lines = g_strsplit(hidden, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *indent = g_strndup(*line, MIN(strspn(*line, " \t"), 16));
        write_fenced_line(writer, indent, *line);
    }
    if (!lines[0])
        write_fenced_line(writer, "", signature->summary);
    for (guint i = 0; !lines[0] && i < MIN(signature->frames->len, MOST_FRAMES); i++)
        write_fenced_line(writer, "  at ", signature->frames->pdata[i]);
    write_words(writer, "```\n");
}

static void start_item(Writer *writer, const char *heading)
{
    write_words(writer, "- ");
    write_heading(writer, heading);
}

/* `member` is the offset of a text in Report. */
static void write_places(Writer *writer, const char *heading, const GPtrArray *runs, gsize member)
{
    g_autoptr(GPtrArray) names = names_new();
    for (guint i = 0; i < runs->len; i++) {
        const char *name = G_STRUCT_MEMBER(const char *, runs->pdata[i], member);
        if (name)
            names_add(names, name);
    }
    if (!names->len)
        return;
    start_item(writer, heading);
    write_names(writer, names, MOST_NAMES);
    write_words(writer, "\n");
}

static void write_coded_item(Writer *writer, const char *heading, const char *text)
{
    if (!text)
        return;
    start_item(writer, heading);
    write_code(writer, text);
    write_words(writer, "\n");
}

static void write_facts(Writer *writer, const FailureAccount *account)
{
    const Failure *failure = account->failure;
    g_autofree char *since = timestamp_format(failure->first_seen, "%F");
    write_words(writer, "\n");
    write_coded_item(writer, "Test", account->signature->test);
    start_item(writer, "Occurrences");
    write_words(writer, "%d since %s", failure->occurrences, since);
    if (failure->flaky && failure->runs) {
        write_words(writer, "; flaky, ");
        write_rate(writer, failure);
    }
    write_words(writer, "\n");
    write_places(writer, "Jobs", account->runs, offsetof(Report, job));
    write_places(writer, "Platforms", account->runs, offsetof(Report, platform));
    write_places(writer, "Machines", account->runs, offsetof(Report, machine));
    write_coded_item(writer, "Only on", failure->confined_to);
    const Report *first = account->runs->pdata[0];
    const char *range = failure->commit_range ? failure->commit_range : first->commit_range;
    if (range) {
        start_item(writer, "Began in");
        write_commits(writer, range);
        write_words(writer, "\n");
    }
}

static void write_runs(Writer *writer, const GPtrArray *runs)
{
    write_words(writer, "\n| When (UTC) | Run |\n|---|---|\n");
    for (guint i = runs->len; i-- > runs->len - MIN(runs->len, MOST_RUN_ROWS);) {
        const Report *run = runs->pdata[i];
        g_autofree char *when = timestamp_format(run->created_at, "%F %R");
        write_words(writer, "| %s | ", when);
        write_run(writer, run);
        write_words(writer, " |\n");
    }
}

void write_issue(Writer *writer, const Venue *venue, const FailureAccount *account)
{
    write_words(writer, "This failed in ");
    write_run(writer, account->runs->pdata[account->runs->len - 1]);
    write_words(writer, ":\n");
    write_excerpt(writer, account);
    write_facts(writer, account);
    if (account->triage) {
        const Citer citer = {writer, *venue, FALSE, NULL};
        gsize before = writer->text->len;
        cite_suspects(&citer, account->triage->suspects);
        cite_recommendations(&citer, account->triage);
        if (writer->text->len > before)
            g_string_insert_c(writer->text, (gssize)before, '\n');
    }
    write_runs(writer, account->runs);
    write_words(writer, "\n<sub>Filed by crashmatch. Close it as not planned, and it will not be "
                        "filed or reopened again.</sub>\n");
}

char *burst_title(Redactor *redactor, const Report *run)
{
    g_autofree char *title =
        g_strconcat("Many failures began at once", run->branch ? " on " : "", run->branch, NULL);
    return tame_title(redactor, title);
}

void write_burst(Writer *writer, const GPtrArray *failures, const Report *run)
{
    write_words(writer,
                "%u failures began together, so they probably have one cause. The first is in ",
                failures->len);
    write_run(writer, run);
    write_words(writer, ".\n\n| Failure | Occurrences | Began in |\n|---|---|---|\n");
    for (guint i = 0; i < MIN(failures->len, MOST_BURST_ROWS); i++) {
        const Failure *failure = failures->pdata[i];
        write_words(writer, "| ");
        write_code(writer, failure->summary);
        write_words(writer, " | %d | ", failure->occurrences);
        write_commits(writer, failure->commit_range ? failure->commit_range : "");
        write_words(writer, " |\n");
    }
    if (failures->len > MOST_BURST_ROWS)
        write_words(writer, "\nAnd %u more.\n", failures->len - MOST_BURST_ROWS);
    write_words(writer,
                "\n<sub>Filed by crashmatch, in place of an issue for each of these and of any "
                "that follow within the hour. One that still fails after this is closed as "
                "completed gets its own.</sub>\n");
}

void write_regression_note(Writer *writer, const Venue *venue, const Failure *failure,
                           const Report *run, const Triage *triage)
{
    write_heading(writer, "This failure is back");
    write_code(writer, failure->summary);
    write_words(writer, " in ");
    write_run(writer, run);
    write_words(writer, ", which was built with the fix.");
    if (failure->commit_range) {
        write_words(writer, " It came back in ");
        write_commits(writer, failure->commit_range);
        write_words(writer, ".");
    }
    write_words(writer, "\n");
    if (triage)
        cite_suspects(&(Citer){writer, *venue, FALSE, NULL}, triage->suspects);
}
