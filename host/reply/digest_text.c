#include "reply/digest_text.h"

#include "model/text.h"
#include "model/timestamp.h"
#include "reply/run_words.h"

enum { SUMMARY_CHARACTERS = 90, NAME_CHARACTERS = 60, MOST_JOBS = 2 };

const char *const digest_group_names[DIGEST_GROUPS] = {
    "regressed", "new", "known", "infrastructure", "pull_request", "unexplained"};

/* What needs a person gets most of the screen. */
static const struct {
    const char *heading;
    guint most;
} groups[DIGEST_GROUPS] = {
    {"Regressed", 10},
    {"New", 10},
    {"Known", 8},
    {"Infrastructure", 5},
    {"Only in pull requests", 3},
    {"Unexplained", 3},
};

static gboolean is_markdown(const Writer *writer)
{
    return writer->markup == CM_MARKUP_MARKDOWN;
}

/* A terminal takes any character but a control, so less is changed than for a plain-text server. */
static void write_quoted(Writer *writer, const char *text, guint characters)
{
    g_autofree char *hidden = redact(writer->redactor, text ? text : "");
    g_autofree char *line = text_one_line(hidden, characters);
    if (is_markdown(writer))
        write_code(writer, line);
    else
        write_words(writer, "%s", line);
}

static void write_named_link(Writer *writer, const char *name, const char *url)
{
    if (is_markdown(writer))
        write_link(writer, name, url);
    else
        write_quoted(writer, name, NAME_CHARACTERS);
}

static void write_address(Writer *writer, const char *url)
{
    if (!url)
        return;
    write_words(writer, "; ");
    if (is_markdown(writer))
        write_link(writer, "log", url);
    else
        write_quoted(writer, url, 500);
}

static void start_line(Writer *writer, size_t builds)
{
    write_words(writer, is_markdown(writer) ? "- %zu × " : "%4zu × ", builds);
}

static void write_jobs(Writer *writer, const json_t *jobs)
{
    for (size_t i = 0; i < MIN(json_array_size(jobs), MOST_JOBS); i++) {
        write_words(writer, i ? ", " : " in ");
        write_quoted(writer, json_string_value(json_array_get(jobs, i)), NAME_CHARACTERS);
    }
    if (json_array_size(jobs) > MOST_JOBS)
        write_words(writer, " and %zu more", json_array_size(jobs) - MOST_JOBS);
}

static void write_standing(Writer *writer, const json_t *entry, const Failure *failure)
{
    if (failure->issue) {
        write_words(writer, "; ");
        write_named_link(writer, failure->issue, json_text(entry, "issue_url"));
    }
    if (failure->state == STATE_FIXED)
        write_words(writer, " (closed)");
    if (failure->flaky && failure->runs) {
        write_words(writer, "; flaky, ");
        write_rate(writer, failure);
    }
    if (failure->confined_to) {
        write_words(writer, "; only on ");
        write_quoted(writer, failure->confined_to, NAME_CHARACTERS);
    }
}

static void write_leads(Writer *writer, const json_t *entry, const Failure *failure)
{
    write_words(writer, is_markdown(writer) ? "\n  - " : "\n       ");
    g_autofree char *first = timestamp_format(failure->first_seen, "%F");
    if (failure->commit_range) {
        write_words(writer, "began in ");
        write_commits(writer, failure->commit_range);
    } else {
        write_words(writer, "first seen %s", first);
    }
    const json_t *suspects = json_object_get(entry, "suspects");
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const json_t *suspect = json_array_get(suspects, i);
        if (!json_is_true(json_object_get(suspect, "shown")))
            continue;
        write_words(writer, "; suspect ");
        write_named_link(writer, json_text(suspect, "id"), json_text(suspect, "url"));
        write_words(writer, " ");
        write_quoted(writer, json_text(suspect, "title"), NAME_CHARACTERS);
    }
    write_address(writer, json_text(entry, "url"));
}

static void write_entry(Writer *writer, const json_t *entry, DigestGroup group)
{
    g_autoptr(Failure) failure = failure_from_json(entry);
    start_line(writer, json_array_size(json_object_get(entry, "builds")));
    write_quoted(writer, failure->summary, SUMMARY_CHARACTERS);
    write_jobs(writer, json_object_get(entry, "jobs"));
    write_standing(writer, entry, failure);
    if (group <= DIGEST_NEW)
        write_leads(writer, entry, failure);
    write_words(writer, "\n");
}

static void write_build_with_no_cause(Writer *writer, const json_t *build)
{
    start_line(writer, 1);
    write_words(writer, "No cause was found in ");
    write_quoted(writer, json_text(build, json_text(build, "job") ? "job" : "id"), NAME_CHARACTERS);
    write_address(writer, json_text(build, "url"));
    write_words(writer, "\n");
}

static gboolean is_muted(const json_t *entry)
{
    return json_is_true(json_object_get(entry, "muted"));
}

static void write_muted_count(Writer *writer, const json_t *failures)
{
    guint count = 0;
    for (size_t i = 0; i < json_array_size(failures); i++)
        count += is_muted(json_array_get(failures, i));
    if (count)
        write_words(writer, "\n%u muted failure%s left out.\n", count,
                    count == 1 ? " is" : "s are");
}

static void write_group(Writer *writer, const json_t *digest, DigestGroup group)
{
    const json_t *failures = json_object_get(digest, "failures");
    json_auto_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(failures); i++)
        if (!is_muted(json_array_get(failures, i)) &&
            g_str_equal(json_text(json_array_get(failures, i), "group"), digest_group_names[group]))
            json_array_append(entries, json_array_get(failures, i));
    size_t with_cause = json_array_size(entries);
    if (group == DIGEST_UNEXPLAINED)
        json_array_extend(entries, json_object_get(digest, "unexplained"));
    size_t count = json_array_size(entries);
    if (count)
        write_words(writer, is_markdown(writer) ? "\n### %s (%zu)\n\n" : "\n%s (%zu)\n",
                    groups[group].heading, count);
    for (size_t i = 0; i < MIN(count, groups[group].most); i++) {
        if (i < with_cause)
            write_entry(writer, json_array_get(entries, i), group);
        else
            write_build_with_no_cause(writer, json_array_get(entries, i));
    }
    if (count > groups[group].most)
        write_words(writer, "%sand %zu more\n", is_markdown(writer) ? "- " : "       ",
                    count - groups[group].most);
}

char *digest_write(const json_t *digest, gboolean markdown, Redactor *redactor)
{
    Writer writer = {g_string_new(markdown ? "## " : NULL),
                     markdown ? CM_MARKUP_MARKDOWN : CM_MARKUP_PLAIN, redactor};
    gint64 since = 0;
    timestamp_parse(json_text(digest, "since"), &since);
    g_autofree char *start = timestamp_format(since, "%F %R");
    json_int_t builds = json_integer_value(json_object_get(digest, "builds"));
    if (builds)
        write_words(&writer, "%" JSON_INTEGER_FORMAT " red build%s", builds,
                    builds == 1 ? "" : "s");
    else
        write_words(&writer, "No red builds");
    write_words(&writer, " since %s UTC\n", start);
    for (DigestGroup group = 0; group < DIGEST_GROUPS; group++)
        write_group(&writer, digest, group);
    write_muted_count(&writer, json_object_get(digest, "failures"));
    return g_string_free(writer.text, FALSE);
}
