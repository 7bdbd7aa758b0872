/* Text in the model is valid UTF-8 in C strings. The noncharacter TEXT_NUL stands for a NUL. */
#pragma once

#include <glib.h>
#include <jansson.h>

#define TEXT_NUL "\xEF\xB7\x90"
#define NOT_UTF8 "the file is not UTF-8 text; was it saved as UTF-16?"

const char *text_after_byte_order_mark(const char *text);

static inline const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

/* A member's text, or NULL if it has none. */
static inline const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* The caller frees what these return. */
char *text_from_json(const json_t *string);
json_t *text_to_json(const char *text);
/* One line of at most `characters`, with single spaces and no control characters. */
char *text_one_line(const char *text, guint characters);
/* Compact JSON on one line. */
char *json_to_line(const json_t *json);

/* A list of names owns its strings. */
GPtrArray *names_new(void);
gboolean names_contain(const GPtrArray *names, const char *name);
/* Adds a copy, unless the name is there already in any case. */
void names_add(GPtrArray *names, const char *name);
void names_sort_longest_first(GPtrArray *names);
