#include "extract/read_ahead.h"

#include "extract/window.h"

enum {
    SLICE_BYTES = 32 * 1024,
    FEWEST_SLICES = 16,
    LONGEST_RUN_BYTES = 128 * 1024,
    MAX_HELD_NOTES = 1500
};

typedef struct {
    const char *start;
    GArray *runs; /* of Run, if the thread has read it */
} Slice;

struct ReadAhead {
    const Rules *rules;
    const Triggers *triggers;
    const char *start;
    const char *limit;
    const char *end;
    Slice *slices; /* and one more, which starts at the limit */
    int count;
    int unclaimed; /* atomic: how many neither side has started on */
    GThread *thread;
    int claimed; /* by the scanner, from the first on */
    int current;
    guint next_run; /* in the current slice */
};

static void note_clear(void *pointer)
{
    Note *note = pointer;
    draft_free(note->sighting.draft);
    g_free(note->sighting.excerpt);
    g_free(note->line);
}

static void run_clear(void *pointer)
{
    g_clear_pointer(&((Run *)pointer)->notes, g_array_unref);
}

/* Returns FALSE for a line that only the scanner can read, since it needs the job's state. */
static gboolean note_line(const ReadAhead *ahead, Lines *lines, GArray *owners, GArray *notes)
{
    const char *line = lines_get(lines, 0);
    triggers_in(ahead->triggers, line, owners);
    for (guint i = 0; i < owners->len; i++) {
        Note note = {.owner = g_array_index(owners, guint, i)};
        if (note.owner == MARK_TRIGGER || note.owner == JSON_REPORT_TRIGGER)
            return FALSE;
        if (note.owner == CONTEXT_TRIGGER || note.owner == DETAIL_TRIGGER)
            note.line = g_strdup(line);
        else
            note.sighting =
                sighting_of(format_table_read(rules_formats(ahead->rules), note.owner, lines),
                            lines, ahead->rules);
        if (note.line || note.sighting.draft)
            g_array_append_val(notes, note);
        if (note.sighting.draft)
            break;
    }
    return !lines_is_flagged(lines, 0);
}

static void read_run(const ReadAhead *ahead, Lines *lines, GArray *owners, Run *run)
{
    run->notes = g_array_new(FALSE, FALSE, sizeof(Note));
    g_array_set_clear_func(run->notes, note_clear);
    gboolean whole = TRUE;
    lines_open(lines, ahead->start, run->start, ahead->end);
    while (whole && lines_advance(lines, ahead->limit, &run->resume))
        whole = note_line(ahead, lines, owners, run->notes) && run->notes->len < MAX_HELD_NOTES &&
                lines_raw_at(lines, 0) - run->start < LONGEST_RUN_BYTES;
    /* This thread has no allowance for the user's patterns, so any that was tried has given up. */
    if (pattern_take_too_costly() || !whole)
        run_clear(run);
    if (!whole) {
        run->resume = line_after(lines_raw_at(lines, 0), ahead->end);
    }
}

/* Returns how many notes it made. A last run with no notes says how far the search went. */
static guint read_slice(const ReadAhead *ahead, Lines *lines, GArray *owners, Slice *slice)
{
    const char *stop = slice[1].start;
    guint notes = 0;
    slice->runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_array_set_clear_func(slice->runs, run_clear);
    for (const char *at = slice->start; at < stop && notes < MAX_HELD_NOTES;) {
        const char *hit = triggers_find(ahead->triggers, at, stop);
        Run run = {at, hit ? line_start(at, hit) : stop, stop, NULL};
        if (hit)
            read_run(ahead, lines, owners, &run);
        notes += run.notes ? run.notes->len : 0;
        g_array_append_val(slice->runs, run);
        at = run.resume;
    }
    return notes;
}

static gboolean claim_slice(ReadAhead *ahead)
{
    return g_atomic_int_add(&ahead->unclaimed, -1) > 0;
}

static void *read_backwards(void *context)
{
    ReadAhead *ahead = context;
    Lines *lines = lines_new();
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(guint));
    guint notes = 0;
    for (int i = ahead->count - 1; notes < MAX_HELD_NOTES && claim_slice(ahead); i--)
        notes += read_slice(ahead, lines, owners, &ahead->slices[i]);
    lines_free(lines);
    return NULL;
}

ReadAhead *read_ahead_start(const Rules *rules, const char *start, const char *from,
                            const char *limit, const char *end)
{
    int count =
        limit - from < FEWEST_SLICES * SLICE_BYTES ? 1 : (int)((limit - from) / SLICE_BYTES);
    ReadAhead *ahead = g_new(ReadAhead, 1);
    *ahead = (ReadAhead){rules, format_table_triggers(rules_formats(rules)),
                         start, limit,
                         end,   g_new0(Slice, count + 1),
                         count, .unclaimed = count};
    ahead->slices[0].start = from;
    for (int i = 1; i < count; i++)
        ahead->slices[i].start =
            line_start(ahead->slices[i - 1].start, from + (gssize)i * SLICE_BYTES);
    ahead->slices[count].start = limit;
    if (count > 1 && g_get_num_processors() > 1)
        ahead->thread = g_thread_try_new("read-ahead", read_backwards, ahead, NULL);
    return ahead;
}

static void wait_for_thread(ReadAhead *ahead)
{
    g_atomic_int_set(&ahead->unclaimed, 0);
    g_clear_pointer(&ahead->thread, g_thread_join);
}

/* The thread's first run at or after `at` in the current slice, or NULL. */
static const Run *run_from(ReadAhead *ahead, const char *at)
{
    while (ahead->claimed <= ahead->current && claim_slice(ahead))
        ahead->claimed++;
    if (ahead->current < ahead->claimed)
        return NULL;
    wait_for_thread(ahead);
    const GArray *runs = ahead->slices[ahead->current].runs;
    for (; ahead->next_run < runs->len; ahead->next_run++)
        if (g_array_index(runs, Run, ahead->next_run).start >= at)
            return &g_array_index(runs, Run, ahead->next_run);
    return NULL;
}

const Run *read_ahead_next(ReadAhead *ahead, const char **at)
{
    while (*at < ahead->limit) {
        for (; ahead->slices[ahead->current + 1].start <= *at; ahead->current++)
            ahead->next_run = 0;
        const char *stop = ahead->slices[ahead->current + 1].start;
        const Run *run = run_from(ahead, *at);
        const char *hit = triggers_find(ahead->triggers, *at, run ? MAX(run->searched, *at) : stop);
        *at = hit ? line_start(*at, hit) : run ? run->start : stop;
        if (*at < stop)
            return !hit && run->notes ? run : NULL;
    }
    return NULL;
}

void read_ahead_free(ReadAhead *ahead)
{
    wait_for_thread(ahead);
    for (int i = 0; i < ahead->count; i++)
        g_clear_pointer(&ahead->slices[i].runs, g_array_unref);
    g_free(ahead->slices);
    g_free(ahead);
}
