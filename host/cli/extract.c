#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "extract/extract.h"
#include "model/text.h"

enum { BLOCK_BYTES = 1 << 18, FRAMES_SHOWN = 5 };

typedef struct {
    int descriptor;
    int cause; /* the errno of a failure */
    char block[BLOCK_BYTES];
} File;

static gssize read_block(void *context, const void **bytes)
{
    File *file = context;
    *bytes = file->block;
    gssize length = read(file->descriptor, file->block, sizeof file->block);
    file->cause = length < 0 ? errno : 0;
    return length;
}

static void print_field(const char *label, const char *value)
{
    g_autofree char *line = value ? text_one_line(value, 1000) : NULL;
    if (line)
        printf("  %-12s%s\n", label, line);
}

static void print_text(const char *name, const Signature *signature)
{
    g_autofree char *summary = text_one_line(signature->summary, 300);
    printf("%s: %s", name, summary);
    if (signature->repeats)
        printf(" (%d times)", signature->repeats + 1);
    putchar('\n');
    print_field("format", signature->format);
    print_field("class", failure_class_names[signature->class]);
    print_field("kind", signature->kind);
    print_field("message", signature->message);
    g_autofree char *site = signature->file && signature->line
                                ? g_strdup_printf("%s:%d", signature->file, signature->line)
                                : g_strdup(signature->file);
    print_field("site", site);
    for (guint i = 0; i < MIN(signature->frames->len, FRAMES_SHOWN); i++)
        print_field(i ? "" : "frames", signature->frames->pdata[i]);
    print_field("module", signature->module);
    print_field("subsystem", signature->subsystem);
    print_field("test", signature->test);
    print_field("platform", signature->platform);
    print_field("machine", signature->machine);
    print_field("version", signature->version);
    print_field("VM version", signature->vm_version);
    print_field("GC", signature->gc);
    print_field("vmState", signature->vm_state);
    print_field("vendor", signature->vendor);
    print_field("OS", signature->os);
    print_field("flags", signature->flags);
    print_field("memory", signature->memory);
    print_field("container", signature->memory_limit);
    print_field("heap", signature->heap);
    print_field("commits", signature->commit_range);
    for (guint i = 0; i < signature->references->len; i++)
        print_field(i ? "" : "references", signature->references->pdata[i]);
    printf("  %-12s%d\n", "log line", signature->log_line);
    print_field("fingerprint", signature->fingerprint);
    print_field("hint", signature->hint);
}

static void print_json(const char *name, const Signature *signature)
{
    json_auto_t *json = signature_to_json(signature);
    json_object_set_new(json, "input", json_string(name));
    g_autofree char *line = json_to_line(json);
    puts(line);
}

/* Says what could not be read. Returns NULL if the file cannot be opened. */
static Findings *read_file(const Rules *rules, const char *path, const LogFacts *facts)
{
    gboolean piped = g_str_equal(path, "-");
    g_autofree char *name = g_utf8_make_valid(path, -1);
    g_autofree File *file = g_new(File, 1);
    file->descriptor = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0) {
        g_message("%s: %s", name, g_strerror(errno));
        return NULL;
    }
    Findings *findings =
        extract_stream(rules, NULL, piped ? "standard input" : name, facts, read_block, file);
    if (!piped)
        close(file->descriptor);
    if (file->cause)
        g_message("%s: %s", name, g_strerror(file->cause));
    for (guint i = 0; !file->cause && i < findings->problems->len; i++)
        g_message("%s", (char *)findings->problems->pdata[i]);
    return findings;
}

/* Returns whether all of the file could be read. */
static gboolean extract_file(const Rules *rules, const char *path, const LogFacts *facts,
                             gboolean json)
{
    g_autofree char *name = g_utf8_make_valid(path, -1);
    g_autoptr(Findings) findings = read_file(rules, path, facts);
    for (guint i = 0; findings && i < findings->signatures->len; i++)
        (json ? print_json : print_text)(name, findings->signatures->pdata[i]);
    return findings && !findings->unreadable;
}

gboolean command_extract(Invocation *invocation, GError **error)
{
    gboolean json = FALSE;
    LogFacts facts = {0};
    g_autofree char *passing_path = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print each signature as a line of JSON", NULL},
        {"failed", 0, 0, G_OPTION_ARG_NONE, &facts.failed,
         "The logs are of a failed job, so guess the cause if no format finds it", NULL},
        {"passing", 0, 0, G_OPTION_ARG_FILENAME, &passing_path,
         "A passing log of the same job, whose lines are not the cause", "FILE"},
        {0},
    };
    if (!invocation_parse(invocation, options, 1, G_MAXUINT, error))
        return FALSE;
    g_autoptr(Rules) rules = invocation_rules(invocation, error);
    if (!rules)
        return FALSE;
    g_autoptr(Findings) passing =
        passing_path ? read_file(rules, passing_path, &(LogFacts){.make_digest = TRUE}) : NULL;
    if (passing_path && (!passing || passing->unreadable))
        return FALSE;
    facts.passing_digest = passing ? passing->digest : NULL;
    gboolean all_read = TRUE;
    for (guint i = 0; i < invocation->count; i++)
        all_read &= extract_file(rules, invocation->arguments[i], &facts, json);
    return all_read;
}
