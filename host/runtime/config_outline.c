#include "runtime/config_outline.h"

#include <confuse.h>
#include <string.h>

#include "model/error.h"

/* It matches bytes, of which GRegex would take 0x85 and 0xA0 for white space. */
static const char token_pattern[] =
    "(?s)(?<comment>(?:#|//)[^\\r\\n]*|/\\*.*?\\*/)"
    "|\"(?:\\\\[^\\n]|[^\"\\\\\\n])*+\"|'(?:\\\\[^\\n]|[^'\\\\\\n])*+'"
    "|\\$\\{[^}\\n]*\\}|[^\\t-\\r {}=,()#\"']++|[^\\t-\\r ]";

typedef struct {
    Outline *outline;
    guint line;
    guint opened_on;
    GPtrArray *statement; /* the top-level tokens since the last statement ended */
    char *previous;
    char *key; /* of the latest assignment, while its value is in doubt */
    guint key_line;
    guint value_line;
    guint tokens_after_sign;
    GPtrArray *blocks; /* the keys set at the top level, and within each open brace */
} Reader;

static void reader_clear(Reader *reader)
{
    g_ptr_array_unref(reader->statement);
    g_ptr_array_unref(reader->blocks);
    g_free(reader->previous);
    g_free(reader->key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static guint depth(const Reader *reader)
{
    return reader->blocks->len - 1;
}

static void open_block(Reader *reader)
{
    g_ptr_array_add(reader->blocks, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
}

static void section_clear(void *section)
{
    g_free(((OutlineSection *)section)->type);
}

void outline_free(Outline *outline)
{
    g_free(outline->text);
    g_free(outline->plugin_dir);
    g_array_unref(outline->sections);
    g_free(outline);
}

/* The second reading reports it. */
static void ignore_error(G_GNUC_UNUSED cfg_t *options, G_GNUC_UNUSED const char *format,
                         G_GNUC_UNUSED va_list arguments)
{
}

/* As libconfuse will read it, with its escapes and variables. */
static char *read_value(const char *token)
{
    cfg_t *options = cfg_init((cfg_opt_t[]){CFG_STR("value", NULL, CFGF_NONE), CFG_END()}, 0);
    cfg_set_error_function(options, ignore_error);
    g_autofree char *text = g_strconcat("value = ", token, NULL);
    cfg_parse_buf(options, text);
    char *value = g_strdup(cfg_getstr(options, "value"));
    cfg_free(options);
    return value;
}

static void end_statement(Reader *reader, const char *last)
{
    char **tokens = (char **)reader->statement->pdata;
    guint count = reader->statement->len;
    gboolean assignment = count && g_str_equal(tokens[count - 1], "=");
    if (*last == '{' && count && !assignment) {
        OutlineSection section = {g_strdup(tokens[0]), reader->line};
        g_array_append_val(reader->outline->sections, section);
    } else if (assignment && g_str_equal(tokens[0], "plugin_dir")) {
        g_free(reader->outline->plugin_dir);
        reader->outline->plugin_dir = read_value(last);
    }
    g_ptr_array_set_size(reader->statement, 0);
}

static gboolean refuse_empty_key(const Reader *reader, GError **error)
{
    return fail(error, ERROR_INPUT, "%u: %s has no value", reader->key_line, reader->key);
}

/* libconfuse would take the first word of the next statement for the value. That shows in what
 * follows the word: "=", "+=", "{", or a title and "{". */
static gboolean check_value(Reader *reader, const char *token, GError **error)
{
    guint place = reader->key ? ++reader->tokens_after_sign : 0;
    if (place == 1)
        reader->value_line = reader->line;
    gboolean on_later_line = reader->value_line > reader->key_line;
    gboolean continues_word = *token == '=' ? place == 2 || g_strcmp0(reader->previous, "+") == 0
                                            : *token == '{' && on_later_line;
    if (place == 1 ? *token == '}' : place && continues_word)
        return refuse_empty_key(reader, error);
    gboolean in_doubt =
        place == 1 ? *token != '{' : place == 2 && reader->line == reader->value_line;
    if (*token == '=') {
        g_free(reader->key);
        reader->key = g_strdup(reader->previous);
        reader->key_line = reader->line;
        reader->tokens_after_sign = 0;
    } else if (!in_doubt) {
        g_clear_pointer(&reader->key, g_free);
    }
    return TRUE;
}

/* libconfuse would keep the last value alone, and take a typographic quote for part of a value. */
static gboolean check_token(Reader *reader, const char *token, GError **error)
{
    gboolean quoted = *token == '"' || *token == '\'';
    if (quoted && !token[1])
        return fail(error, ERROR_INPUT, "%u: a quotation mark is not closed", reader->line);
    if (!quoted && strstr(token, "\u00a0"))
        return fail(error, ERROR_INPUT, "%u: a no-break space stands for a plain one",
                    reader->line);
    if (!quoted && !g_str_is_ascii(token))
        return fail(error, ERROR_INPUT,
                    "%u: %s must stand in plain quotation marks, between plain spaces",
                    reader->line, token);
    if (*token == '=' && reader->previous && !g_str_has_suffix(reader->previous, "+") &&
        !g_hash_table_add(reader->blocks->pdata[depth(reader)], g_strdup(reader->previous)))
        return fail(error, ERROR_INPUT, "%u: %s is set twice", reader->line, reader->previous);
    g_free(reader->previous);
    reader->previous = g_strdup(token);
    return TRUE;
}

static gboolean read_token(Reader *reader, const char *token, GError **error)
{
    GPtrArray *statement = reader->statement;
    if (!check_value(reader, token, error) || !check_token(reader, token, error))
        return FALSE;
    if (*token == '}' && depth(reader) == 0)
        return fail(error, ERROR_INPUT, "%u: this brace closes nothing", reader->line);
    if (depth(reader) == 0) {
        if (*token == '{' ||
            (statement->len && g_str_equal(statement->pdata[statement->len - 1], "=")))
            end_statement(reader, token);
        else
            g_ptr_array_add(statement, g_strdup(token));
    }
    if (*token == '{' && depth(reader) == 0)
        reader->opened_on = reader->line;
    if (*token == '{')
        open_block(reader);
    else if (*token == '}')
        g_ptr_array_remove_index(reader->blocks, depth(reader));
    return TRUE;
}

Outline *outline_read(const char *text, GError **error)
{
    g_autoptr(Outline) outline = g_new0(Outline, 1);
    outline->text = g_strdelimit(g_strdup(text), "\r", ' ');
    outline->sections = g_array_new(FALSE, FALSE, sizeof(OutlineSection));
    g_array_set_clear_func(outline->sections, section_clear);
    g_auto(Reader)
        reader = {.outline = outline,
                  .line = 1,
                  .statement = g_ptr_array_new_with_free_func(g_free),
                  .blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)};
    open_block(&reader);
    g_autoptr(GRegex) tokens = g_regex_new(token_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int counted = 0;
    for (g_regex_match(tokens, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (; counted < start; counted++)
            reader.line += text[counted] == '\n';
        g_autofree char *token = g_match_info_fetch(match, 0);
        g_autofree char *comment = g_match_info_fetch_named(match, "comment");
        if (!(comment && *comment) && !read_token(&reader, token, error))
            return NULL;
        for (int at = start; comment && *comment && at < end; at++)
            outline->text[at] = text[at] == '\n' ? '\n' : ' ';
    }
    if (reader.key && !reader.tokens_after_sign) {
        refuse_empty_key(&reader, error);
        return NULL;
    }
    if (depth(&reader) == 0)
        return g_steal_pointer(&outline);
    fail(error, ERROR_INPUT, "%u: the brace opened here is not closed", reader.opened_on);
    return NULL;
}
