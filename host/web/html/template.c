#include "web/html/template.h"

#include <string.h>

#include "web/html/assets.h"
#include "web/html/charts.h"
#include "web/html/comment.h"
#include "web/html/formats.h"

typedef struct Scope {
    const json_t *value;
    const struct Scope *outer;
} Scope;

/* These alone write markup of their own. */
static const struct {
    const char *name;
    void (*draw)(GString *html, const json_t *value);
} figures[] = {
    {"days", chart_days},    {"calibration", chart_calibration}, {"comment", comment_html},
    {"reason", reason_html}, {"breakable", append_breakable},    {"scale", chart_scale},
    {"quoted", quoted_html},
};

static const json_t *look_up(const Scope *scope, const char *path)
{
    if (g_str_equal(path, "."))
        return scope->value;
    gsize length = strcspn(path, ".");
    const json_t *value = NULL;
    for (; scope && !value; scope = scope->outer)
        value = json_object_getn(scope->value, path, length);
    for (path += length; *path; path += length) {
        length = strcspn(++path, ".");
        value = json_object_getn(value, path, length);
    }
    return value;
}

static gboolean is_set(const json_t *value)
{
    return json_is_true(value) || json_number_value(value) != 0 || json_string_length(value) ||
           json_array_size(value) || json_object_size(value);
}

static gboolean holds(const Scope *scope, const char *condition)
{
    g_auto(GStrv) sides = g_strsplit_set(condition, "=~", 2);
    const json_t *value = look_up(scope, sides[0]);
    if (!sides[1])
        return is_set(value);
    if (condition[strlen(sides[0])] == '~')
        return g_str_has_prefix(json_string_value(value),
                                json_string_value(look_up(scope, sides[1])));
    json_auto_t *text = *sides[1] == '\'' ? json_stringn(sides[1] + 1, strlen(sides[1]) - 2) : NULL;
    return json_equal(value, text ? text : look_up(scope, sides[1]));
}

static void write_value(GString *html, const Scope *scope, const char *tag)
{
    g_auto(GStrv) parts = g_strsplit(tag, "|", 2);
    const json_t *value = look_up(scope, parts[0]);
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
        if (g_strcmp0(parts[1], figures[i].name) == 0) {
            figures[i].draw(html, value);
            return;
        }
    }
    g_autofree char *text = format_value(parts[1], value);
    append_escaped(html, text, -1);
}

static const char *after_section(const char *text)
{
    for (int depth = 1; depth > 0; text = strstr(text, "}}") + 2) {
        text = strstr(text, "{{") + 2;
        depth += *text == '/' ? -1 : strchr("#?^", *text) != NULL;
    }
    return text;
}

static void render(GString *html, const char *text, const Scope *scope);

static void render_section(GString *html, const char *tag, const char *text, const Scope *scope)
{
    if (holds(scope, tag + 1) == (*tag == '^'))
        return;
    const json_t *value = *tag == '#' ? look_up(scope, tag + 1) : NULL;
    if (!json_is_array(value))
        render(html, text, value ? &(Scope){value, scope} : scope);
    for (size_t i = 0; i < json_array_size(value); i++)
        render(html, text, &(Scope){json_array_get(value, i), scope});
}

static const char *template_named(const char *name)
{
    g_autofree char *file = g_strconcat(name, ".html", NULL);
    return asset_text(file);
}

/* Stops at the end of the section that `text` is in. */
static void render(GString *html, const char *text, const Scope *scope)
{
    for (const char *open; (open = strstr(text, "{{"));) {
        g_string_append_len(html, text, open - text);
        text = strstr(open, "}}") + 2;
        g_autofree char *tag = g_strndup(open + 2, text - open - 4);
        if (*tag == '/')
            return;
        if (*tag == '>') {
            render(html, template_named(tag + 1), scope);
        } else if (strchr("#?^", *tag)) {
            render_section(html, tag, text, scope);
            text = after_section(text);
        } else {
            write_value(html, scope, tag);
        }
    }
    g_string_append(html, text);
}

void template_render(GString *html, const char *name, const json_t *data)
{
    render(html, template_named(name), &(Scope){data, NULL});
}
