#include "extract/formats/apple_ips.h"

#include <jansson.h>
#include <string.h>

#include "extract/draft.h"

enum { MAX_REPORT_BYTES = 512 * 1024, MAX_THREADS = 2000 };

/* The report from its exception on. Pastes are often cut short, so it is parsed a value at a time.
 */
typedef struct {
    const char *text;
    gsize length;
} Rest;

/* Moves past a key, to its value. */
static Rest after_key(Rest rest, Pattern *key)
{
    Groups groups;
    gsize start = pattern_find_in(key, rest.text, rest.length, 0, &groups) ? (gsize)groups.end[0]
                                                                           : rest.length;
    return (Rest){rest.text + start, rest.length - start};
}

/* Parses one value, and moves past it and a comma. NULL if it is cut or damaged. */
static json_t *next_value(Rest *rest)
{
    json_error_t end;
    json_t *value =
        json_loadb(rest->text, rest->length,
                   JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &end);
    gsize used = value ? (gsize)end.position : rest->length;
    while (used < rest->length && (rest->text[used] == ',' || g_ascii_isspace(rest->text[used])))
        used++;
    *rest = (Rest){rest->text + used, rest->length - used};
    return value;
}

static json_t *value_of(Rest rest, Pattern *key)
{
    rest = after_key(rest, key);
    return next_value(&rest);
}

static json_t *crashed_thread(Rest rest)
{
    PATTERN(faulting_key, "\"faultingThread\"\\s*:");
    PATTERN(threads_key, "\"threads\"\\s*:\\s*\\[");
    json_auto_t *faulting = value_of(rest, &faulting_key);
    rest = after_key(rest, &threads_key);
    json_t *thread = NULL;
    for (int i = 0; i < MAX_THREADS && (thread = next_value(&rest)); i++) {
        if (json_is_true(json_object_get(thread, "triggered")) ||
            (faulting && i == json_number_value(faulting)))
            return thread;
        json_decref(thread);
    }
    return NULL;
}

static guint number_at(const json_t *object, const char *key)
{
    return (guint)CLAMP(json_number_value(json_object_get(object, key)), 0, G_MAXINT);
}

static void append_stack(GString *text, const char *title, const json_t *frames,
                         const json_t *images)
{
    if (json_array_size(frames))
        g_string_append_printf(text, "%s\n", title);
    for (gsize i = 0; i < MIN(json_array_size(frames), MAX_FRAMES_READ); i++) {
        const json_t *frame = json_array_get(frames, i);
        const json_t *image = json_array_get(images, number_at(frame, "imageIndex"));
        const char *name = json_string_value(json_object_get(image, "name"));
        const char *symbol = json_string_value(json_object_get(frame, "symbol"));
        const char *file = json_string_value(json_object_get(frame, "sourceFile"));
        g_autofree char *module = g_strdelimit(g_strdup(name ? name : "???"), " ", '_');
        g_string_append_printf(text, "%zu %s 0x00000000 %s + %u", i, module,
                               symbol ? symbol : "0x0",
                               number_at(frame, symbol ? "symbolLocation" : "imageOffset"));
        if (file)
            g_string_append_printf(text, " (%s:%u)", file, number_at(frame, "sourceLine"));
        g_string_append_c(text, '\n');
    }
}

/* What each library had to say, such as the words of a failed assertion. */
static void append_notes(GString *text, json_t *notes)
{
    const char *library = NULL;
    json_t *said = NULL;
    json_object_foreach (notes, library, said)
        for (gsize i = 0; json_is_string(json_array_get(said, i)); i++)
            g_string_append_printf(text, "%s\n", json_string_value(json_array_get(said, i)));
}

char *apple_ips_as_text(Lines *lines)
{
    PATTERN(type, "\"type\" ?: ?\"(EXC_\\w+)\"");
    PATTERN(signal, "\"signal\" ?: ?\"(SIG[A-Z]+)\"");
    PATTERN(notes_key, "\"asi\"\\s*:");
    PATTERN(thrown_key, "\"lastExceptionBacktrace\"\\s*:");
    PATTERN(images_key, "\"usedImages\"\\s*:");
    Groups groups;
    if (!pattern_find(&type, lines_get(lines, 0), &groups))
        return NULL;
    g_autofree char *exception = group_text(&groups, 1);
    g_autofree char *name =
        lines_seek(lines, 0, 3, &signal, &groups) || lines_seek(lines, -1, -3, &signal, &groups)
            ? group_text(&groups, 1)
            : NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Exception Type: %s (%s)\n", exception, name ? name : "");

    const char *start = lines_raw_at(lines, 0);
    Rest rest = {start, MIN(lines_raw_end(lines) - start, MAX_REPORT_BYTES)};
    Rest own = after_key(rest, &type);
    /* The next report's keys are not this one's. */
    rest.length = after_key(own, &type).text - start;
    json_auto_t *notes = value_of(rest, &notes_key);
    json_auto_t *thrown = value_of(rest, &thrown_key);
    json_auto_t *images = value_of(rest, &images_key);
    json_auto_t *thread = crashed_thread(rest);
    append_notes(text, notes);
    append_stack(text, "Last Exception Backtrace:", thrown, images);
    append_stack(text, "Thread 0 Crashed:", json_object_get(thread, "frames"), images);
    return g_string_free(text, FALSE);
}
