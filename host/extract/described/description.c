/* Follows a description's steps through the lines around its header. */
#include "extract/described/description.h"

#include "extract/described/reading.h"
#include "extract/names.h"

enum { MAX_CAUSES = 8 };

static Draft *read_at(const Description *description, Lines *lines, int origin, int depth);

/* Sets `offset` to the nearest line that fits. A search never passes the header. */
static gboolean search(const Reading *reading, const Step *step, int *offset, Groups *groups)
{
    int direction = (step->reach > 0) - (step->reach < 0);
    for (int distance = step->reach != 0; distance <= ABS(step->reach); distance++) {
        *offset = reading->cursor + direction * distance;
        const char *line = reading_line(reading, *offset);
        if (pattern_find(step->pattern, line, groups))
            return TRUE;
        if (!line || *offset == reading->origin || reading_meets_header(reading, *offset))
            break;
    }
    return FALSE;
}

static gboolean find(Reading *reading, const Step *step)
{
    int offset = 0;
    Groups groups;
    if (!search(reading, step, &offset, &groups))
        return FALSE;
    lines_claim(reading->lines, offset);
    captures_add(&reading->captures, step->pattern, &groups, offset);
    if (step->kind == STEP_GOTO)
        reading->cursor = offset;
    return TRUE;
}

static void read_cause(Reading *reading, const Step *step)
{
    int offset = 0;
    if (!reading->cause && reading->depth < MAX_CAUSES && search(reading, step, &offset, NULL))
        reading->cause = read_at(reading->description, reading->lines, offset, reading->depth + 1);
    if (reading->cause)
        lines_claim(reading->lines, offset);
}

static void take_cascade(Reading *reading, const Step *step)
{
    const char *line = NULL;
    for (int offset = reading->cursor + 1;
         offset - reading->cursor <= step->reach && (line = reading_line(reading, offset));
         offset++)
        if (pattern_find(step->pattern, line, NULL))
            lines_claim(reading->lines, reading->cursor = offset);
}

static gboolean follow(Reading *reading, const Step *step)
{
    switch (step->kind) {
    case STEP_UNLESS:
        return !search(reading, step, &(int){0}, NULL);
    case STEP_CAUSE:
        read_cause(reading, step);
        return TRUE;
    case STEP_TAKE:
        take_cascade(reading, step);
        return TRUE;
    case STEP_FRAMES:
        return reading_take_stack(reading, step) || !step->needed;
    default:
        return find(reading, step) || !step->needed;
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
    char *name = stack_frame_name(&reading->captures, &reading->description->stack);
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
    if (!kind && description->rank != RANK_STACK)
        kind = g_strdup("failure");
    if (kind && *kind)
        draft_set_kind(draft, kind);
    else
        g_free(kind);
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
    draft->stock = description->stock;
    draft->cause = reading->cause;
    draft->leads = description->leads;
    const Capture *said = captures_find(captures, "message");
    draft->log_offset = said ? said->offset : reading->origin;
}

static Draft *read_at(const Description *description, Lines *lines, int origin, int depth)
{
    Groups groups;
    Pattern *header = patterns_first_fit(description->headers, lines_get(lines, origin), &groups);
    if (!header)
        return NULL;
    Reading reading = {description, lines, origin, depth, groups, .cursor = origin};
    captures_add(&reading.captures, header, &groups, origin);
    for (guint i = 0; i < description->steps->len; i++) {
        if (!follow(&reading, &g_array_index(description->steps, Step, i))) {
            draft_free(reading.stack);
            draft_free(reading.cause);
            return NULL;
        }
    }
    Draft *draft =
        reading.stack ? reading.stack : draft_new(description->name, NULL, description->rank);
    fill_draft(&reading, draft);
    return draft;
}

Draft *description_read(const Description *description, Lines *lines)
{
    return read_at(description, lines, 0, 0);
}
