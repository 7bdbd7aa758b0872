#include "extract/described/reading.h"

#include <string.h>

#include "extract/formats/java.h"
#include "extract/formats/native_stack.h"
#include "extract/names.h"

enum { MAX_FRAMES_OF_A_LINE = 200 };

const StackShape *coded_stack(const char *name)
{
    static const StackShape native = {.read = native_stack_read, .names = NAMES_NATIVE};
    static const StackShape java = {.read = java_read_stack, .names = NAMES_JAVA};
    return g_str_equal(name, "native") ? &native : g_str_equal(name, "java") ? &java : NULL;
}

Pattern *patterns_first_fit(const GPtrArray *patterns, const char *line, Groups *groups)
{
    for (guint i = 0; i < patterns->len; i++)
        if (pattern_find(patterns->pdata[i], line, groups))
            return patterns->pdata[i];
    return NULL;
}

const char *reading_line(const Reading *reading, int offset)
{
    const char *line = lines_get(reading->lines, offset);
    if (!line || offset == reading->origin)
        return line;
    if (g_str_equal(line, EXCERPT_BREAK))
        return NULL;
    line = lines_unprefixed(reading->lines, offset, &reading->header);
    return patterns_first_fit(reading->description->ends, line, NULL) ? NULL : line;
}

gboolean reading_meets_header(const Reading *reading, int offset)
{
    const GPtrArray *triggers = reading->description->triggers;
    const char *line = lines_get(reading->lines, offset);
    for (guint i = 0; offset != reading->origin && i < triggers->len; i++)
        if (strstr(line, triggers->pdata[i]))
            return patterns_first_fit(reading->description->headers, line, NULL) != NULL;
    return FALSE;
}

char *stack_frame_name(const Captures *captures, const StackShape *shape)
{
    static char *(*const spellings[])(const Groups *, int) = {[NAMES_PLAIN] = group_text,
                                                              [NAMES_NATIVE] = name_native,
                                                              [NAMES_JAVA] = name_java,
                                                              [NAMES_DOTNET] = name_managed};
    char *name = captures_name(captures, "function", spellings[shape->names]);
    if (!name && shape->function)
        name = template_fill(shape->function, captures);
    if (name)
        return name;
    g_autofree char *module = captures_name(captures, "module", name_module);
    g_autofree char *offset = captures_text(captures, "offset");
    return module && offset ? name_in_module(module, offset) : NULL;
}

/* A frame with no name goes by its file. */
static void add_place(GPtrArray *places, const Captures *captures, const StackShape *shape)
{
    if (!captures->count)
        return;
    Place *place = g_new(Place, 1);
    *place =
        (Place){stack_frame_name(captures, shape), captures_name(captures, "module", name_module),
                captures_name(captures, "file", name_file), captures_number(captures, "line")};
    if (!place->frame)
        place->frame = g_strdup(place->file);
    g_ptr_array_add(places, place);
}

/* Adds the frames of a line, which may hold several. Returns how many lines they take. */
static int read_frame_line(const Reading *reading, const StackShape *shape, int offset,
                           GPtrArray *places)
{
    const char *line = reading_line(reading, offset);
    Groups groups;
    Pattern *pattern = patterns_first_fit(shape->frames, line, &groups);
    if (!pattern)
        return 0;
    lines_claim(reading->lines, offset);
    Captures captures = {0};
    captures_add(&captures, pattern, &groups, offset);
    for (int count = 1; count < MAX_FRAMES_OF_A_LINE && line[groups.end[0]] &&
                        pattern_find_in(pattern, line, strlen(line), groups.end[0], &groups);
         count++) {
        add_place(places, &captures, shape);
        captures.count = 0;
        captures_add(&captures, pattern, &groups, offset);
    }
    pattern = shape->places->len
                  ? patterns_first_fit(shape->places, reading_line(reading, offset + 1), &groups)
                  : NULL;
    if (pattern)
        lines_claim(reading->lines, offset + 1);
    if (pattern && captures.count)
        captures_add(&captures, pattern, &groups, offset + 1);
    add_place(places, &captures, shape);
    return pattern ? 2 : 1;
}

/* A stack is not looked for past another failure's lines. */
static gboolean bars_stack(const Reading *reading, int offset)
{
    return !reading_line(reading, offset) || reading_meets_header(reading, offset) ||
           (offset > 0 && lines_is_used(reading->lines, offset));
}

/* Returns the offset after the stack's last line. */
static int read_described_stack(Reading *reading, const StackShape *shape, int from, int lead)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    int after = from;
    for (int offset = from; (after > from && offset - after <= shape->gap) ||
                            (!places->len && offset - from <= lead);) {
        if (bars_stack(reading, offset))
            break;
        int length = read_frame_line(reading, shape, offset, places);
        offset += MAX(length, 1);
        after = length ? offset : after;
    }
    for (guint i = 0; i < places->len; i++)
        draft_add_place(reading->stack,
                        places->pdata[shape->innermost_last ? places->len - 1 - i : i]);
    return after;
}

static int read_coded_stack(Reading *reading, const StackShape *shape, int from, int lead)
{
    int open = 0;
    while (open <= lead && !bars_stack(reading, from + open))
        open++;
    return open ? shape->read(reading->stack, reading->lines, from, open - 1) : from;
}

gboolean reading_take_stack(Reading *reading, const Step *step)
{
    if (!reading->stack)
        reading->stack = draft_new(reading->description->name, NULL, reading->description->rank);
    if (reading->stack->signature->frames->len)
        return TRUE;
    int from = reading->cursor + (step->reach > 0);
    int after = (step->stack->read ? read_coded_stack : read_described_stack)(
        reading, step->stack, from, MAX(step->reach - 1, 0));
    if (after > from)
        reading->cursor = after - 1;
    return after > from;
}
