#include "extract/scan.h"

#include <string.h>

#include "extract/causes/guess.h"
#include "extract/clean.h"
#include "extract/context.h"
#include "extract/formats/apple_ips.h"
#include "extract/formats/prose.h"
#include "extract/line_numbers.h"
#include "model/text.h"

enum {
    KIB = 1024,
    STEP_BYTES = 64 * KIB,
    WINDOW_BYTES = 512 * KIB,
    AHEAD_BYTES = 96 * KIB, /* how far a format may read past the line that it starts on */
    BEHIND_BYTES = GUESS_BYTES,
    OPENING_BYTES = 32 * KIB,
    MAX_RAW_LINE_BYTES = 256 * KIB,
    NOTABLE_DEPTH = 500,           /* a shorter stack is cut without a word */
    FREE_STEPS = 20 * 1000 * 1000, /* of the user's patterns */
    STEPS_PER_BYTE = 8,
};

struct Scan {
    const Rules *rules;
    const char *name;
    KnownSearch *search;
    Job *job;
    Collector *collector;
    Context *context;
    Lines *lines;
    GArray *owners; /* of the triggers in the current line */
    LineNumbers *numbers;
    int lines_above; /* those of a title, which do not count */
    int given_line;  /* the `log_line` of an excerpt or a translation, or 0 */
    gboolean translating;
    const GString *text; /* the window or the opening, whichever `lines` are in */
    GString *opening;    /* the text's start, where people say what happened */
    GString *excerpt;
    GString *window;
    gsize scanned; /* places in `window`, each at the start of a line */
    gsize searched;
    gsize open_line;
    gboolean cutting; /* the open line is too long */
    gboolean ever_cut;
    gboolean ever_deep;
};

Scan *scan_new(const Rules *rules, const KnownIssues *known, const char *name,
               const LogFacts *facts)
{
    Scan *scan = g_new(Scan, 1);
    Job *job = job_new(rules, facts);
    *scan = (Scan){.rules = rules,
                   .name = name,
                   .search = known ? known_search_new(known) : NULL,
                   .job = job,
                   .collector = collector_new(rules, job),
                   .context = context_new(),
                   .lines = lines_new(),
                   .owners = g_array_new(FALSE, FALSE, sizeof(guint)),
                   .numbers = line_numbers_new(),
                   .opening = g_string_new(NULL),
                   .excerpt = g_string_new(NULL),
                   .window = g_string_new(NULL)};
    scan->text = scan->window;
    pattern_set_allowance(FREE_STEPS);
    pattern_take_too_costly();
    return scan;
}

void scan_skip_lines(Scan *scan, int count)
{
    scan->lines_above = count;
}

static int line_number(Scan *scan, int offset)
{
    if (scan->given_line)
        return scan->given_line;
    const char *text = scan->text->str;
    int line = line_numbers_at(scan->numbers, text, lines_raw_at(scan->lines, offset) - text);
    return MAX(line - scan->lines_above, 1);
}

static void stamp(Scan *scan, Draft *draft)
{
    context_stamp(scan->context, draft->signature);
    draft->signature->log_line = line_number(scan, draft->log_offset);
}

static gboolean collect(Scan *scan, Draft *draft)
{
    if (!draft || rules_match(scan->rules, RULE_IGNORE, lines_get(scan->lines, 0))) {
        draft_free(draft);
        lines_drop_claims(scan->lines);
        return FALSE;
    }
    scan->ever_deep |= draft->depth > NOTABLE_DEPTH;
    lines_claim(scan->lines, 0);
    g_string_truncate(scan->excerpt, 0);
    lines_commit(scan->lines, scan->excerpt, MAX_EXCERPT_BYTES);
    for (Draft *part = draft; part; part = part->cause)
        stamp(scan, part);
    collector_add(scan->collector, draft, scan->excerpt->str);
    return TRUE;
}

static void follow_job(Scan *scan, Draft *(*read)(Job *, Lines *, guint *))
{
    guint step = 0;
    Draft *guess = read(scan->job, scan->lines, &step);
    if (!guess)
        return;
    stamp(scan, guess);
    g_string_printf(scan->excerpt, "%s%s\n" EXCERPT_STEP_FAILED "\n",
                    lines_is_flagged(scan->lines, guess->log_offset) ? ERROR_FLAG : "",
                    lines_get(scan->lines, guess->log_offset));
    collector_add_guess(scan->collector, guess, step, scan->excerpt->str);
}

static void read_line(Scan *scan);

/* Reads the text form of a report that is in JSON. */
static void read_translation(Scan *scan)
{
    g_autofree char *text = scan->translating ? NULL : apple_ips_as_text(scan->lines);
    if (!text)
        return;
    lines_drop_claims(scan->lines);
    Scan outer = *scan;
    scan->given_line = line_number(scan, 0);
    scan->translating = TRUE;
    scan->lines = lines_new();
    scan->owners = g_array_new(FALSE, FALSE, sizeof(guint));
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        lines_open(scan->lines, text, at, end);
        while (lines_advance(scan->lines, end, &at))
            read_line(scan);
    }
    lines_free(scan->lines);
    g_array_unref(scan->owners);
    *scan = outer;
}

static void read_context(Scan *scan, const char *line)
{
    if (!scan->translating && g_str_has_prefix(line, EXCERPT_LINE))
        scan->given_line =
            (int)MIN(g_ascii_strtoull(line + strlen(EXCERPT_LINE), NULL, 10), G_MAXINT / 2);
    else if (!scan->translating && g_str_equal(line, EXCERPT_BREAK))
        scan->given_line = 0;
    context_read_line(scan->context, line, scan->collector);
}

static void read_line(Scan *scan)
{
    const char *line = lines_get(scan->lines, 0);
    const FormatTable *formats = rules_formats(scan->rules);
    triggers_in(format_table_triggers(formats), line, scan->owners);
    gboolean may_mark = lines_is_flagged(scan->lines, 0);
    for (guint i = 0; i < scan->owners->len; i++) {
        guint owner = g_array_index(scan->owners, guint, i);
        if (owner == CONTEXT_TRIGGER)
            read_context(scan, line);
        else if (owner == DETAIL_TRIGGER)
            collector_read_detail(scan->collector, line);
        else if (owner == JSON_REPORT_TRIGGER)
            read_translation(scan);
        else if (owner == MARK_TRIGGER)
            may_mark = TRUE;
        else if (collect(scan, format_table_read(formats, owner, scan->lines)))
            break;
    }
    if (may_mark)
        follow_job(scan, job_read_line);
}

static const char *line_start(const char *floor, const char *at)
{
    const char *newline = memrchr(floor, '\n', at - floor);
    return newline ? newline + 1 : floor;
}

/* Reads the failures that start more than `ahead` bytes before the open line. */
static void read_window(Scan *scan, gsize ahead)
{
    const char *start = scan->window->str;
    const char *end = start + scan->open_line;
    const char *at = start + scan->scanned;
    const char *limit = line_start(at, end - ahead);
    if (scan->search)
        known_search_feed(scan->search, start + scan->searched, scan->open_line - scan->searched);
    job_digest_text(scan->job, start + scan->searched, end);
    const Triggers *triggers = format_table_triggers(rules_formats(scan->rules));
    pattern_set_allowance(pattern_set_allowance(0) + (limit - at) * STEPS_PER_BYTE);
    for (const char *hit; at < limit && (hit = triggers_find(triggers, at, limit));) {
        lines_open(scan->lines, start, line_start(at, hit), end);
        while (lines_advance(scan->lines, limit, &at))
            read_line(scan);
    }
    at = MAX(at, limit);
    gsize done = line_start(start, at - MIN(at - start, BEHIND_BYTES)) - start;
    scan->scanned = at - start - done;
    scan->searched = scan->open_line -= done;
    line_numbers_drop(scan->numbers, start, done);
    g_string_erase(scan->window, 0, (gssize)done);
}

/* Cleans the whole lines from `start` to `end` in place, and returns where they now end. A lone
 * carriage return ends a line, though it does not count as one. */
static gsize clean_lines(Scan *scan, GString *text, gsize start, gsize end)
{
    char *out = text->str + start;
    for (char *at = out, *stop = text->str + end; at < stop;) {
        char *lone = at;
        while ((lone = memchr(lone, '\r', stop - lone)) && lone + 1 < stop && lone[1] == '\n')
            lone++;
        if (lone)
            *lone = '\n';
        char *next = lone ? lone + 1 : stop;
        gsize length = clean_for_triggers(at, next - at);
        out = (char *)memmove(out, at, length) + length;
        if (lone)
            line_numbers_discount(scan->numbers, out - 1 - text->str);
        at = next;
    }
    g_string_erase(text, out - text->str, text->str + end - out);
    return out - text->str;
}

/* The lines that were open end just before `end`. */
static void close_lines(Scan *scan, gsize end)
{
    scan->open_line = clean_lines(scan, scan->window, scan->open_line, end);
}

static void limit_open_line(Scan *scan)
{
    char *line = scan->window->str + scan->open_line;
    /* The last byte may be half of a CRLF. */
    char *carriage_return = memrchr(line, '\r', scan->window->len - scan->open_line - 1);
    if (carriage_return) {
        close_lines(scan, carriage_return + 1 - scan->window->str);
    } else {
        g_string_truncate(scan->window, scan->open_line + MAX_RAW_LINE_BYTES);
        scan->cutting = scan->ever_cut = TRUE;
    }
}

static void feed_step(Scan *scan, const char *bytes, const char *end)
{
    if (scan->cutting && !(bytes = memchr(bytes, '\n', end - bytes)))
        return;
    scan->cutting = FALSE;
    g_string_append_len(scan->window, bytes, end - bytes);
    const char *newline = memrchr(bytes, '\n', end - bytes);
    if (newline)
        close_lines(scan, scan->window->len - (end - newline - 1));
    if (scan->window->len - scan->open_line > MAX_RAW_LINE_BYTES)
        limit_open_line(scan);
    if (scan->open_line - scan->scanned > WINDOW_BYTES + AHEAD_BYTES)
        read_window(scan, AHEAD_BYTES);
}

void scan_feed(Scan *scan, const char *bytes, gsize length)
{
    g_string_append_len(scan->opening, bytes,
                        (gssize)MIN(length, OPENING_BYTES - scan->opening->len));
    for (gsize at = 0; at < length; at += STEP_BYTES)
        feed_step(scan, bytes + at, bytes + MIN(length, at + STEP_BYTES));
}

void scan_end_file(Scan *scan)
{
    if (scan->window->len == 0)
        return;
    close_lines(scan, g_string_append_c(scan->window, '\n')->len);
    read_window(scan, 0);
    lines_open_at_last(scan->lines, scan->window->str, scan->window->str + scan->open_line);
    follow_job(scan, job_read_last_line);
    g_string_truncate(scan->window, 0);
    scan->scanned = scan->searched = scan->open_line = 0;
    scan->cutting = FALSE;
    line_numbers_restart(scan->numbers);
    collector_start_test(scan->collector, NULL);
}

/* The title always counts. Other sentences count in a short text that holds nothing better. */
static void read_prose(Scan *scan)
{
    const char *start = scan->opening->str;
    gboolean sentences =
        scan->opening->len < OPENING_BYTES && !collector_has_detail(scan->collector);
    scan->text = scan->opening;
    const char *end = start + clean_lines(scan, scan->opening, 0, scan->opening->len);
    for (const char *at = start; at < end && (at == start || sentences);) {
        lines_open(scan->lines, start, at, end);
        while (lines_advance(scan->lines, end, &at))
            collect(scan, prose_read(scan->lines));
    }
}

Findings *scan_finish(Scan *scan)
{
    Findings *findings = g_new(Findings, 1);
    *findings = (Findings){.signatures = signatures_new(),
                           .excerpts = g_string_new(NULL),
                           .claims = names_new(),
                           .problems = names_new()};
    scan_end_file(scan);
    read_prose(scan);
    job_end(scan->job);
    if (!collector_finish(scan->collector, findings))
        g_ptr_array_add(
            findings->problems,
            g_strdup_printf("%s: only the first %d distinct failures of a kind are listed",
                            scan->name, MAX_FAILURES_OF_A_RANK));
    if (scan->ever_deep)
        g_ptr_array_add(findings->problems,
                        g_strdup_printf("%s: only the top %d frames of a deeper stack are kept",
                                        scan->name, MAX_FRAMES_KEPT));
    if (scan->ever_cut)
        g_ptr_array_add(findings->problems,
                        g_strdup_printf("%s: only the first %d KiB of a longer line were read",
                                        scan->name, MAX_RAW_LINE_BYTES / KIB));
    const char *too_costly = pattern_take_too_costly();
    if (too_costly) {
        g_autofree char *shown = text_one_line(too_costly, 100);
        g_ptr_array_add(findings->problems,
                        g_strdup_printf("%s: a pattern of your own took too many steps, and was "
                                        "not tried on every line: %s",
                                        scan->name, shown));
    }
    context_finish(scan->context, scan->opening->str, scan->opening->len, findings);
    if (scan->search)
        known_search_finish(scan->search, findings->claims, findings->problems);
    g_autofree char *excerpts =
        g_utf8_make_valid(findings->excerpts->str, (gssize)findings->excerpts->len);
    g_string_assign(findings->excerpts, excerpts);
    findings->digest = job_free(scan->job);
    lines_free(scan->lines);
    g_array_unref(scan->owners);
    line_numbers_free(scan->numbers);
    g_string_free(scan->opening, TRUE);
    g_string_free(scan->excerpt, TRUE);
    g_string_free(scan->window, TRUE);
    g_free(scan);
    return findings;
}

void findings_free(Findings *findings)
{
    if (!findings)
        return;
    g_ptr_array_unref(findings->signatures);
    g_string_free(findings->excerpts, TRUE);
    g_ptr_array_unref(findings->claims);
    g_ptr_array_unref(findings->problems);
    g_free(findings->digest);
    g_free(findings);
}
