#include "extract/scan.h"

#include <string.h>

#include "extract/causes/guess.h"
#include "extract/clean.h"
#include "extract/context.h"
#include "extract/formats/apple_ips.h"
#include "extract/formats/prose.h"
#include "extract/read_ahead.h"
#include "extract/window.h"
#include "model/text.h"

enum {
    KIB = 1024,
    STEP_BYTES = 64 * KIB,
    WINDOW_BYTES = 1024 * KIB,
    AHEAD_BYTES = 96 * KIB, /* how far a format may read past the line that it starts on */
    BEHIND_BYTES = GUESS_BYTES,
    OPENING_BYTES = 32 * KIB,
    NOTABLE_DEPTH = 500,           /* a shorter stack is cut without a word */
    FREE_STEPS = 20 * 1000 * 1000, /* of the user's patterns */
    STEPS_PER_BYTE = 8,
};

/* A window, and places in it, each at the start of a line. Neighbouring pages overlap. */
typedef struct {
    Window *window;
    gsize from; /* the failures that start from here to the limit are this page's */
    gsize limit;
    gsize fresh;  /* the text before here was in the page before */
    gsize kept;   /* the text from here on is in the next */
    Sweep *sweep; /* from when the page is full until it has been read */
} Page;

struct Scan {
    const Rules *rules;
    const char *name;
    KnownSearch *search;
    Job *job;
    Collector *collector;
    Context *context;
    Lines *lines;
    GArray *owners;  /* of the triggers in the current line */
    int lines_above; /* those of a title, which do not count */
    int given_line;  /* the `log_line` of an excerpt or a translation, or 0 */
    gboolean translating;
    GString *opening; /* the text's start, where people say what happened */
    ReadAhead *ahead;
    Page filling;
    Page full;            /* the one before, which the other thread has started on */
    Window *window;       /* that is being read */
    gint64 lines_dropped; /* before that window */
    gsize overrun;        /* how far the last page's failures went past its limit */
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
                   .opening = g_string_new(NULL),
                   .ahead = read_ahead_new(rules),
                   .filling.window = window_new()};
    scan->window = scan->filling.window;
    pattern_set_allowance(FREE_STEPS);
    pattern_take_too_costly();
    return scan;
}

void scan_skip_lines(Scan *scan, int count)
{
    scan->lines_above = count;
}

static int line_number(Scan *scan, const char *position)
{
    if (scan->given_line)
        return scan->given_line;
    gint64 line = scan->lines_dropped + window_line_number(scan->window, position);
    return (int)MAX(MIN(line, G_MAXINT) - scan->lines_above, 1);
}

static void stamp(Scan *scan, Draft *draft, const char *position)
{
    context_stamp(scan->context, draft->signature);
    draft->signature->log_line = line_number(scan, position);
}

/* Takes the draft. */
static void collect(Scan *scan, Draft *draft, const char *excerpt)
{
    scan->ever_deep |= draft->depth > NOTABLE_DEPTH;
    for (Draft *part = draft; part; part = part->cause)
        stamp(scan, part, part->position);
    collector_add(scan->collector, draft, excerpt);
}

/* Takes what a format read at the current line. Returns whether that is a failure. */
static gboolean collect_here(Scan *scan, Draft *draft)
{
    Sighting sighting = sighting_of(draft, scan->lines, scan->rules);
    if (!sighting.draft)
        return FALSE;
    collect(scan, sighting.draft, sighting.excerpt);
    g_free(sighting.excerpt);
    return TRUE;
}

static void follow_job(Scan *scan, Draft *(*read)(Job *, Lines *, guint *))
{
    guint step = 0;
    Draft *guess = read(scan->job, scan->lines, &step);
    if (!guess)
        return;
    stamp(scan, guess, lines_raw_at(scan->lines, guess->log_offset));
    g_autofree char *excerpt =
        g_strdup_printf("%s%s\n" EXCERPT_STEP_FAILED "\n",
                        lines_is_flagged(scan->lines, guess->log_offset) ? ERROR_FLAG : "",
                        lines_get(scan->lines, guess->log_offset));
    collector_add_guess(scan->collector, guess, step, excerpt);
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
    scan->given_line = line_number(scan, lines_raw_at(scan->lines, 0));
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
        else if (collect_here(scan, format_table_read(formats, owner, scan->lines)))
            break;
    }
    if (may_mark)
        follow_job(scan, job_read_line);
}

/* Returns where scanning goes on. */
static const char *take_passage(Scan *scan, const Passage *passage)
{
    for (guint i = 0; i < passage->notes->len; i++) {
        Note *note = &g_array_index(passage->notes, Note, i);
        if (note->owner == CONTEXT_TRIGGER)
            read_context(scan, note->line);
        else if (note->owner == DETAIL_TRIGGER)
            collector_read_detail(scan->collector, note->line);
        else
            collect(scan, g_steal_pointer(&note->sighting.draft), note->sighting.excerpt);
    }
    return passage->resume;
}

/* Gives the page the failures that start more than `ahead` bytes before its open line. */
static void close_page(Scan *scan, Page *page, gsize ahead)
{
    const char *start = page->window->text->str;
    const char *end = start + page->window->open_line;
    const char *limit = line_start(start + page->from, end - ahead);
    page->limit = limit - start;
    page->kept = line_start(start, limit - MIN(page->limit, BEHIND_BYTES)) - start;
    page->sweep = sweep_start(scan->ahead, start, start + page->from, limit, end);
}

static void read_page(Scan *scan, Page *page)
{
    scan->window = page->window;
    const char *start = page->window->text->str;
    const char *end = start + page->window->open_line;
    const char *at = start + page->from + scan->overrun;
    const char *limit = start + page->limit;
    if (scan->search)
        known_search_feed(scan->search, start + page->fresh, end - start - page->fresh);
    job_digest_text(scan->job, start + page->fresh, end);
    pattern_set_allowance(pattern_set_allowance(0) + (limit - at) * STEPS_PER_BYTE);
    for (const Passage *passage; (passage = sweep_next(page->sweep, &at)) || at < limit;) {
        if (passage) {
            at = take_passage(scan, passage);
            continue;
        }
        lines_open(scan->lines, start, at, end);
        while (lines_advance(scan->lines, limit, &at))
            read_line(scan);
    }
    scan->overrun = at - limit;
    g_clear_pointer(&page->sweep, sweep_free);
}

static void read_full_page(Scan *scan)
{
    Page *page = &scan->full;
    if (!page->sweep)
        return;
    read_page(scan, page);
    scan->lines_dropped +=
        window_line_number(page->window, page->window->text->str + page->kept) - 1;
}

/* A page is read one turn after it is filled, so that neither thread waits for the other. */
static void turn_page(Scan *scan)
{
    close_page(scan, &scan->filling, AHEAD_BYTES);
    read_full_page(scan);
    Window *spare = scan->full.window ? scan->full.window : window_new();
    Page full = scan->full = scan->filling;
    window_take_tail(spare, full.window, full.kept);
    scan->filling = (Page){spare, .from = full.limit - full.kept, .fresh = spare->open_line};
}

void scan_feed(Scan *scan, const char *bytes, gsize length)
{
    g_string_append_len(scan->opening, bytes,
                        (gssize)MIN(length, OPENING_BYTES - scan->opening->len));
    for (gsize at = 0; at < length; at += STEP_BYTES) {
        window_append(scan->filling.window, bytes + at, MIN(length - at, STEP_BYTES));
        if (scan->filling.window->open_line - scan->filling.from > WINDOW_BYTES + AHEAD_BYTES)
            turn_page(scan);
    }
}

void scan_end_file(Scan *scan)
{
    Window *window = scan->filling.window;
    if (window->text->len == 0)
        return;
    window_close(window);
    close_page(scan, &scan->filling, 0);
    read_full_page(scan);
    read_page(scan, &scan->filling);
    lines_open_at_last(scan->lines, window->text->str + scan->filling.kept,
                       window->text->str + window->open_line);
    follow_job(scan, job_read_last_line);
    window_clear(window);
    scan->filling = (Page){.window = window};
    scan->lines_dropped = 0;
    scan->given_line = 0;
    collector_start_test(scan->collector, NULL);
}

/* The title always counts. Other sentences count in a short text that holds nothing better. */
static void read_prose(Scan *scan)
{
    gboolean sentences =
        scan->opening->len < OPENING_BYTES && !collector_has_detail(scan->collector);
    window_append(scan->window, scan->opening->str, scan->opening->len);
    window_close(scan->window);
    const char *start = scan->window->text->str;
    const char *end = start + scan->window->open_line;
    for (const char *at = start; at < end; at = sentences ? prose_skip_lines(at, end) : end) {
        lines_open(scan->lines, start, at, end);
        while (lines_advance(scan->lines, end, &at))
            collect_here(scan, prose_read(scan->lines));
    }
    if (start == end || !collector_is_empty(scan->collector))
        return;
    const char *at = start;
    lines_open(scan->lines, start, at, end);
    if (lines_advance(scan->lines, start + 1, &at))
        collect_here(scan, prose_read_failing_test(scan->lines));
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
            g_strdup_printf("%s: only the first distinct failures of a kind are listed, %d at most",
                            scan->name, MAX_FAILURES_OF_A_RANK));
    if (scan->ever_deep)
        g_ptr_array_add(findings->problems,
                        g_strdup_printf("%s: only the top %d frames of a deeper stack are kept",
                                        scan->name, MAX_FRAMES_KEPT));
    if (scan->window->ever_cut)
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
    context_finish(scan->context, scan->window->text->str, scan->window->open_line, findings);
    if (scan->search)
        known_search_finish(scan->search, findings->claims, findings->problems);
    g_autofree char *excerpts =
        g_utf8_make_valid(findings->excerpts->str, (gssize)findings->excerpts->len);
    g_string_assign(findings->excerpts, excerpts);
    findings->digest = job_free(scan->job);
    lines_free(scan->lines);
    g_array_unref(scan->owners);
    g_string_free(scan->opening, TRUE);
    read_ahead_free(scan->ahead);
    window_free(scan->filling.window);
    g_clear_pointer(&scan->full.window, window_free);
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
