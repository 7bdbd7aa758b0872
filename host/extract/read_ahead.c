#include "extract/read_ahead.h"

#include "extract/window.h"

enum {
    SLICE_BYTES = 32 * 1024,
    FEWEST_SLICES = 16,
    LONGEST_PASSAGE_BYTES = 128 * 1024,
    MAX_HELD_NOTES = 1500
};

typedef struct {
    const char *start;
    GArray *passages; /* of Passage, if the thread has read it */
} Slice;

struct ReadAhead {
    const Rules *rules;
    const Triggers *triggers;
    GThread *thread;
    GMutex lock; /* guards the rest, and each sweep's claims */
    GCond changed;
    GQueue sweeps; /* that the thread may still help with */
    const Slice *in_hand;
    gboolean closing;
};

struct Sweep {
    ReadAhead *ahead;
    const char *start;
    const char *limit;
    const char *end;
    int count;
    int scanner_claim; /* the slices before this one are the scanner's */
    int thread_claim;  /* this one and those after it are the thread's */
    guint notes;       /* that the thread has made */
    int current;       /* the slice that the scanner is in */
    guint next_passage;
    Slice slices[]; /* and one more, which starts at the limit */
};

static void note_clear(void *pointer)
{
    Note *note = pointer;
    draft_free(note->sighting.draft);
    g_free(note->sighting.excerpt);
    g_free(note->line);
}

static void passage_clear(void *pointer)
{
    g_clear_pointer(&((Passage *)pointer)->notes, g_array_unref);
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

static void read_passage(const Sweep *sweep, Lines *lines, GArray *owners, Passage *passage)
{
    passage->notes = g_array_new(FALSE, FALSE, sizeof(Note));
    g_array_set_clear_func(passage->notes, note_clear);
    gboolean whole = TRUE;
    lines_open(lines, sweep->start, passage->start, sweep->end);
    while (whole && lines_advance(lines, sweep->limit, &passage->resume))
        whole = note_line(sweep->ahead, lines, owners, passage->notes) &&
                passage->notes->len < MAX_HELD_NOTES &&
                lines_raw_at(lines, 0) - passage->start < LONGEST_PASSAGE_BYTES;
    /* This thread has no allowance for the user's patterns, so any that was tried has given up. */
    if (pattern_take_too_costly() || !whole)
        passage_clear(passage);
    if (!whole)
        passage->resume = line_after(lines_raw_at(lines, 0), sweep->end);
}

/* Returns how many notes it made. A last passage with no notes says how far the search went. */
static guint read_slice(const Sweep *sweep, Lines *lines, GArray *owners, Slice *slice)
{
    const char *stop = slice[1].start;
    guint notes = 0;
    slice->passages = g_array_new(FALSE, FALSE, sizeof(Passage));
    g_array_set_clear_func(slice->passages, passage_clear);
    for (const char *at = slice->start; at < stop && notes < MAX_HELD_NOTES;) {
        const char *hit = triggers_find(sweep->ahead->triggers, at, stop);
        Passage passage = {at, hit ? line_start(at, hit) : stop, stop, NULL};
        if (hit)
            read_passage(sweep, lines, owners, &passage);
        notes += passage.notes ? passage.notes->len : 0;
        g_array_append_val(slice->passages, passage);
        at = passage.resume;
    }
    return notes;
}

static void *read_backwards(void *context)
{
    ReadAhead *ahead = context;
    Lines *lines = lines_new();
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(guint));
    g_mutex_lock(&ahead->lock);
    while (!ahead->closing) {
        Sweep *sweep = g_queue_peek_head(&ahead->sweeps);
        if (!sweep) {
            g_cond_wait(&ahead->changed, &ahead->lock);
        } else if (sweep->thread_claim <= sweep->scanner_claim || sweep->notes >= MAX_HELD_NOTES) {
            g_queue_pop_head(&ahead->sweeps);
        } else {
            Slice *slice = &sweep->slices[--sweep->thread_claim];
            ahead->in_hand = slice;
            g_mutex_unlock(&ahead->lock);
            sweep->notes += read_slice(sweep, lines, owners, slice);
            g_mutex_lock(&ahead->lock);
            ahead->in_hand = NULL;
            g_cond_broadcast(&ahead->changed);
        }
    }
    g_mutex_unlock(&ahead->lock);
    lines_free(lines);
    return NULL;
}

ReadAhead *read_ahead_new(const Rules *rules)
{
    ReadAhead *ahead = g_new(ReadAhead, 1);
    *ahead = (ReadAhead){.rules = rules, .triggers = format_table_triggers(rules_formats(rules))};
    g_mutex_init(&ahead->lock);
    g_cond_init(&ahead->changed);
    return ahead;
}

void read_ahead_free(ReadAhead *ahead)
{
    if (ahead->thread) {
        g_mutex_lock(&ahead->lock);
        ahead->closing = TRUE;
        g_cond_broadcast(&ahead->changed);
        g_mutex_unlock(&ahead->lock);
        g_thread_join(ahead->thread);
    }
    g_cond_clear(&ahead->changed);
    g_mutex_clear(&ahead->lock);
    g_free(ahead);
}

static void offer(ReadAhead *ahead, Sweep *sweep)
{
    if (!ahead->thread && g_get_num_processors() > 1)
        ahead->thread = g_thread_try_new("read-ahead", read_backwards, ahead, NULL);
    g_mutex_lock(&ahead->lock);
    g_queue_push_tail(&ahead->sweeps, sweep);
    g_cond_broadcast(&ahead->changed);
    g_mutex_unlock(&ahead->lock);
}

Sweep *sweep_start(ReadAhead *ahead, const char *start, const char *from, const char *limit,
                   const char *end)
{
    int count =
        limit - from < FEWEST_SLICES * SLICE_BYTES ? 1 : (int)((limit - from) / SLICE_BYTES);
    Sweep *sweep = g_malloc(sizeof(Sweep) + (count + 1) * sizeof(Slice));
    *sweep = (Sweep){ahead, start, limit, end, count, .scanner_claim = 1, .thread_claim = count};
    sweep->slices[0] = (Slice){from, NULL};
    for (int i = 1; i < count; i++)
        sweep->slices[i] =
            (Slice){line_start(sweep->slices[i - 1].start, from + (gssize)i * SLICE_BYTES), NULL};
    sweep->slices[count] = (Slice){limit, NULL};
    if (count > 1)
        offer(ahead, sweep);
    return sweep;
}

/* Claims the next slice, or waits until the thread has read it. */
static void enter_next_slice(Sweep *sweep)
{
    ReadAhead *ahead = sweep->ahead;
    sweep->next_passage = 0;
    g_mutex_lock(&ahead->lock);
    sweep->scanner_claim = ++sweep->current + 1;
    while (ahead->in_hand == &sweep->slices[sweep->current])
        g_cond_wait(&ahead->changed, &ahead->lock);
    g_mutex_unlock(&ahead->lock);
}

/* The thread's first passage at or after `at` in the current slice, or NULL. */
static const Passage *passage_from(Sweep *sweep, const char *at)
{
    const GArray *passages = sweep->slices[sweep->current].passages;
    for (; passages && sweep->next_passage < passages->len; sweep->next_passage++)
        if (g_array_index(passages, Passage, sweep->next_passage).start >= at)
            return &g_array_index(passages, Passage, sweep->next_passage);
    return NULL;
}

const Passage *sweep_next(Sweep *sweep, const char **at)
{
    while (*at < sweep->limit) {
        while (sweep->slices[sweep->current + 1].start <= *at)
            enter_next_slice(sweep);
        const char *stop = sweep->slices[sweep->current + 1].start;
        const Passage *passage = passage_from(sweep, *at);
        const char *hit = triggers_find(sweep->ahead->triggers, *at,
                                        passage ? MAX(passage->searched, *at) : stop);
        *at = hit ? line_start(*at, hit) : passage ? passage->start : stop;
        if (*at < stop)
            return !hit && passage->notes ? passage : NULL;
    }
    return NULL;
}

void sweep_free(Sweep *sweep)
{
    if (sweep->count > 1) {
        while (sweep->current + 1 < sweep->count)
            enter_next_slice(sweep);
        g_mutex_lock(&sweep->ahead->lock);
        g_queue_remove(&sweep->ahead->sweeps, sweep);
        g_mutex_unlock(&sweep->ahead->lock);
    }
    for (int i = 0; i < sweep->count; i++)
        g_clear_pointer(&sweep->slices[i].passages, g_array_unref);
    g_free(sweep);
}
