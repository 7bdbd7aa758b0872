/* Follows a description's steps through the lines around its header. */
#include "extract/described/description.h"

#include <string.h>

#include "extract/described/captures.h"
#include "extract/formats/java.h"
#include "extract/formats/native_stack.h"
#include "extract/names.h"

typedef struct {
    const Description *description;
    Lines *lines;
    Groups header;
    Captures captures;
    int cursor;   /* the line that steps count from */
    Draft *stack; /* holds the frames, once some are read */
} Reading;

const StackShape *coded_stack(const char *name)
{
    static const StackShape native = {.read = native_stack_read, .names = NAMES_NATIVE};
    static const StackShape java = {.read = java_read_stack, .names = NAMES_JAVA};
    return g_str_equal(name, "native") ? &native : g_str_equal(name, "java") ? &java : NULL;
}

static Pattern *first_to_fit(const GPtrArray *patterns, const char *line, Groups *groups)
{
    for (guint i = 0; i < patterns->len; i++)
        if (pattern_find(patterns->pdata[i], line, groups))
            return patterns->pdata[i];
    return NULL;
}

/* NULL past the text, an excerpt or the description's `end`. */
static const char *line_at(const Reading *reading, int offset)
{
    const char *line = lines_get(reading->lines, offset);
    if (!line || offset == 0)
        return line;
    if (g_str_equal(line, EXCERPT_BREAK))
        return NULL;
    line = lines_unprefixed(reading->lines, offset, &reading->header);
    return first_to_fit(reading->description->ends, line, NULL) ? NULL : line;
}

/* No search goes past the next failure of its own sort, so a text's cost stays linear. */
static gboolean is_another_header(const Reading *reading, int offset)
{
    const GPtrArray *triggers = reading->description->triggers;
    const char *line = lines_get(reading->lines, offset);
    for (guint i = 0; offset != 0 && i < triggers->len; i++)
        if (strstr(line, triggers->pdata[i]))
            return first_to_fit(reading->description->headers, line, NULL) != NULL;
    return FALSE;
}

static gboolean search(Reading *reading, const Step *step)
{
    int direction = (step->reach > 0) - (step->reach < 0);
    for (int distance = step->reach != 0; distance <= ABS(step->reach); distance++) {
        int offset = reading->cursor + direction * distance;
        const char *line = line_at(reading, offset);
        Groups groups;
        if (pattern_find(step->pattern, line, &groups)) {
            if (step->kind != STEP_UNLESS)
                lines_claim(reading->lines, offset);
            if (step->kind == STEP_GOTO)
                reading->cursor = offset;
            captures_add(&reading->captures, step->pattern, &groups, offset);
            return TRUE;
        }
        if (!line || is_another_header(reading, offset))
            break;
    }
    return FALSE;
}

static void take_cascade(Reading *reading, const Step *step)
{
    const char *line = NULL;
    for (int last = reading->cursor, offset = last + 1;
         offset - last <= step->reach && (line = line_at(reading, offset)); offset++)
        if (pattern_find(step->pattern, line, NULL))
            lines_claim(reading->lines, last = offset);
}

/* A frame goes by its function, else by its module and offset, else by its file. */
static char *frame_name(const Captures *captures, NameStyle style)
{
    static char *(*const spellings[])(const Groups *, int) = {[NAMES_PLAIN] = group_text,
                                                              [NAMES_NATIVE] = name_native,
                                                              [NAMES_JAVA] = name_java,
                                                              [NAMES_DOTNET] = name_managed};
    char *name = captures_name(captures, "function", spellings[style]);
    if (name)
        return name;
    g_autofree char *module = captures_name(captures, "module", name_module);
    g_autofree char *offset = captures_text(captures, "offset");
    return module && offset ? name_in_module(module, offset) : NULL;
}

static gboolean capture_line(const Reading *reading, const GPtrArray *patterns, int offset,
                             Captures *captures)
{
    Groups groups;
    Pattern *pattern =
        patterns->len ? first_to_fit(patterns, line_at(reading, offset), &groups) : NULL;
    if (!pattern)
        return FALSE;
    captures_add(captures, pattern, &groups, offset);
    lines_claim(reading->lines, offset);
    return TRUE;
}

static Place *place_of(const Captures *captures, NameStyle style)
{
    Place *place = g_new(Place, 1);
    *place = (Place){frame_name(captures, style), captures_name(captures, "module", name_module),
                     captures_name(captures, "file", name_file), captures_number(captures, "line")};
    if (!place->frame)
        place->frame = g_strdup(place->file);
    return place;
}

/* Returns the offset after the stack's last line. */
static int read_described_stack(Reading *reading, const Step *step)
{
    const StackShape *shape = step->stack;
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    int from = reading->cursor + (step->reach > 0), after = from;
    for (int offset = from; (after > from && offset - after <= shape->gap) ||
                            (!places->len && offset - from < MAX(step->reach, 1));
         offset++) {
        Captures captures;
        captures.count = 0;
        if (!capture_line(reading, shape->frames, offset, &captures)) {
            if (!line_at(reading, offset) || is_another_header(reading, offset))
                break;
            continue;
        }
        offset += capture_line(reading, shape->places, offset + 1, &captures);
        after = offset + 1;
        if (captures.count)
            g_ptr_array_add(places, place_of(&captures, shape->names));
    }
    for (guint i = 0; i < places->len; i++)
        draft_add_place(reading->stack,
                        places->pdata[shape->innermost_last ? places->len - 1 - i : i]);
    return after;
}

/* How many lines after the cursor a stack may start on. */
static int open_reach(const Reading *reading, int reach)
{
    int open = 0;
    while (open < reach && line_at(reading, reading->cursor + open + 1) &&
           !is_another_header(reading, reading->cursor + open + 1))
        open++;
    return open;
}

static gboolean read_frames(Reading *reading, const Step *step)
{
    if (!reading->stack)
        reading->stack = draft_new(reading->description->name, NULL, reading->description->rank);
    const GPtrArray *frames = reading->stack->signature->frames;
    if (frames->len)
        return TRUE;
    int after =
        step->stack->read
            ? step->stack->read(reading->stack, reading->lines, reading->cursor + (step->reach > 0),
                                step->reach ? open_reach(reading, step->reach) - 1 : 0)
            : read_described_stack(reading, step);
    if (frames->len)
        reading->cursor = after - 1;
    return frames->len > 0;
}

static gboolean follow(Reading *reading, const Step *step)
{
    switch (step->kind) {
    case STEP_UNLESS:
        return !search(reading, step);
    case STEP_TAKE:
        take_cascade(reading, step);
        return TRUE;
    case STEP_FRAMES:
        return read_frames(reading, step) || !step->needed;
    default:
        return search(reading, step) || !step->needed;
    }
}

static char *field_text(const Reading *reading, const char *name, TemplateField field)
{
    const GPtrArray *templates = reading->description->templates[field];
    char *text = captures_text(&reading->captures, name);
    for (guint i = 0; !text && i < templates->len; i++)
        text = template_fill(templates->pdata[i], &reading->captures);
    return text;
}

/* A function that is named outside the stack is its top, unless the stack has it. */
static void add_named_frame(const Reading *reading, Draft *draft)
{
    GPtrArray *frames = draft->signature->frames;
    char *name = frame_name(&reading->captures, reading->description->stack.names);
    if (name && !g_ptr_array_find_with_equal_func(frames, name, g_str_equal, NULL))
        g_ptr_array_insert(frames, 0, name);
    else
        g_free(name);
}

static void fill_draft(const Reading *reading, Draft *draft)
{
    const Description *description = reading->description;
    const Captures *captures = &reading->captures;
    Signature *signature = draft->signature;
    char *kind = captures_name(captures, "signal", name_signal);
    if (!kind)
        kind = field_text(reading, "kind", TEMPLATE_KIND);
    if (kind || description->rank != RANK_STACK)
        draft_set_kind(draft, kind ? kind : g_strdup("failure"));
    if (captures_find(captures, "file")) {
        g_free(signature->file);
        signature->file = captures_name(captures, "file", name_file);
        signature->line = captures_number(captures, "line");
    }
    char *message = field_text(reading, "message", TEMPLATE_MESSAGE);
    if (message) {
        g_free(signature->message);
        signature->message = message;
    }
    signature->test = field_text(reading, "test", TEMPLATE_TEST);
    signature->module = captures_name(captures, "module", name_module);
    signature->version = captures_text(captures, "version");
    g_autofree char *platform = captures_text(captures, "platform");
    signature->platform = name_platform(platform);
    add_named_frame(reading, draft);
    if (description->class >= 0)
        signature->class = (FailureClass)description->class;
    draft->generic = description->generic;
    draft->leads = description->leads;
    const Capture *said = captures_find(captures, "message");
    draft->log_offset = said ? said->offset : 0;
}

Draft *description_read(const Description *description, Lines *lines)
{
    Groups groups;
    Pattern *header = first_to_fit(description->headers, lines_get(lines, 0), &groups);
    if (!header)
        return NULL;
    Reading reading = {.description = description, .lines = lines, .header = groups};
    captures_add(&reading.captures, header, &groups, 0);
    for (guint i = 0; i < description->steps->len; i++) {
        if (!follow(&reading, &g_array_index(description->steps, Step, i))) {
            draft_free(reading.stack);
            return NULL;
        }
    }
    Draft *draft =
        reading.stack ? reading.stack : draft_new(description->name, NULL, description->rank);
    fill_draft(&reading, draft);
    return draft;
}
