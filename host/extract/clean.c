#include "extract/clean.h"

#include <string.h>

#include "extract/pattern.h"

enum { SHORTEST_FLATTENED_BYTES = 90, LONGEST_ENTITY = 10, BLOCK = 16 };

#define MANAGED_FRAME "at +[\\w$<][^\\s(\\\\]*[.:][^\\s(\\\\]+(?<!:) ?\\("

PATTERN(line_start,
        "\\s+(?=" MANAGED_FRAME "|Caused by:|Suppressed:|\\.\\.\\. \\d+ more|--- End of |---- [A-Z]"
        "|Stack [Tt]race ?:|Message ?:|#\\s|#\\d+ +[0\\w]|[VCA] +\\["
        "|[Jj] +(?:\\d+%? |[a-z]\\w*\\.)|v +~|(?:Native|Java) frames:|JRE version:|Java VM:"
        "|Problematic frame|(?:Module|Target|CPU|Compiled_method|Method_being_compiled)="
        "|\\S+ \\(0x\\w+ \\[|File \"|stack backtrace:|\\d+: +0x)");
/* A paste that kept each line's indentation shows where all its lines began. */
PATTERN(wide_gap, "(?<![#VCJjv:]|#\\d|#\\d\\d|[0-9a-f]{3}\\]) {2,}|(?<=\\]) {3,}|(?<=:) "
                  "{3,}|(?<=:) {2}(?=\\d{4}-)");
/* A Python statement runs into its exception. */
PATTERN(raised, "(call last\\):.*File \".*?) (?=(?:\\w+\\.)*[A-Z]\\w+: )");

PATTERN(glued_fence, "```(?=\\S+\\s+\\S)|(?<=[^\\s`])```\\s*$");

#define ISO_TIME "\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,}(?:Z|[+-]\\d\\d:?\\d\\d)"

/* They nest in any order. The group is set by an error's flag. */
PATTERN(service_prefix,
        "^(?:```)?(?:(?:\xEF\xBB\xBF)?" ISO_TIME                        /* Actions */
        "(?: std(?:out|err) [FP]| \\d\\d[OE]\\+?)?(?: |\\r?$|(?<=\\+))" /* Kubernetes, GitLab */
        "|\\[" ISO_TIME "\\] ?|\\d\\d:\\d\\d:\\d\\d(?: |\\r?$)"         /* Jenkins */
        "|#\\d+ \\d+\\.\\d+(?: |\\r?$)|[a-z][\\w.-]*[_-]\\d+ +\\| ?"    /* Docker, Compose */
        "|\\[pod/[^\\] ]+\\] "                                          /* kubectl */
        "|(\\Q" ERROR_FLAG "\\E)){1,8}");

static const char *skip_escape(const char *at, const char *end)
{
    static const char note_start[] = "\033[8mha:";
    static const char note_end[] = "\033[0m";
    gsize left = end - at;
    if (left > strlen(note_start) && memcmp(at, note_start, strlen(note_start)) == 0) {
        const char *close = memmem(at, left, note_end, strlen(note_end));
        return close ? close + strlen(note_end) : end;
    }
    if (left < 2 || at[1] != '[')
        return at + 1;
    for (at += 2; at < end && (guchar)*at >= '0' && (guchar)*at <= '?';)
        at++;
    return at < end ? at + 1 : end;
}

static gunichar named_entity(const char *name, gsize length)
{
    static const struct {
        const char *name;
        gunichar character;
    } entities[] = {{"lt", '<'},   {"gt", '>'},    {"amp", '&'},
                    {"quot", '"'}, {"apos", '\''}, {"nbsp", ' '}};
    if (*name == '#')
        return g_ascii_tolower(name[1]) == 'x' ? g_ascii_strtoull(name + 2, NULL, 16)
                                               : g_ascii_strtoull(name + 1, NULL, 10);
    for (gsize i = 0; i < G_N_ELEMENTS(entities); i++)
        if (strlen(entities[i].name) == length && memcmp(entities[i].name, name, length) == 0)
            return entities[i].character;
    return 0;
}

/* Decoding never makes a text longer, so these need no bound for `*out`. */
static const char *decode_entity(char **out, const char *at, const char *end)
{
    const char *close = memchr(at, ';', MIN(end - at, LONGEST_ENTITY));
    gunichar character = close && close > at + 2 ? named_entity(at + 1, close - at - 1) : 0;
    if (!character || !g_unichar_validate(character)) {
        *(*out)++ = '&';
        return at + 1;
    }
    *out += g_unichar_to_utf8(character == '\r'                        ? '\n'
                              : character == '\t' || character == 0xA0 ? ' '
                                                                       : character,
                              *out);
    return close + 1;
}

/* Spellings that stand for a plain character; "\n" and "\t" as in a log pasted from JSON. */
static const char *decode_special(char **out, const char *at, const char *end)
{
    static const char *const spellings[][2] = {
        {TEXT_NUL, ""},         {"\xEF\xBB\xBF", ""},  {"\xE2\x80\x8B", ""},
        {"\xE2\x80\x98", "'"},  {"\xE2\x80\x99", "'"}, {"\xE2\x80\x9C", "\""},
        {"\xE2\x80\x9D", "\""}, {"<br>", "\n"},        {"<br/>", "\n"},
        {"<br />", "\n"},       {"<![CDATA[", " "},    {"\\r\\n", "\n"},
        {"\\n\\t", "\n"},       {"\\n  ", "\n"},       {"\\nCaused", "\nCaused"}};
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
        gsize length = *at == *spellings[i][0] ? strlen(spellings[i][0]) : 0;
        if (length && (gsize)(end - at) >= length && memcmp(at, spellings[i][0], length) == 0) {
            *out = stpcpy(*out, spellings[i][1]);
            return at + length;
        }
    }
    *(*out)++ = *at;
    return at + 1;
}

typedef signed char Block __attribute__((vector_size(BLOCK)));

static inline Block block_at(const char *at)
{
    Block block;
    memcpy(&block, at, BLOCK);
    return block;
}

/* The place of the first test that holds, or BLOCK. */
static inline int first_true(Block tests)
{
    guint64 halves[2];
    memcpy(halves, &tests, BLOCK);
    if (halves[0])
        return __builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8;
    return halves[1] ? BLOCK / 2 + __builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8 : BLOCK;
}

/* For a signed byte, or a block of them. */
#define IS_SPECIAL(byte) ((byte < ' ') | (byte == '&') | (byte == '<') | (byte == '\\'))

/* Copies the bytes up to the first that may need decoding, and returns how many they are. */
static inline gssize copy_plain(char *out, const char *at, gssize length)
{
    gssize done = 0;
    while (length >= BLOCK && done < length) {
        done = MIN(done, length - BLOCK);
        Block block = block_at(at + done);
        memcpy(out + done, &block, BLOCK);
        int plain = first_true(IS_SPECIAL(block));
        if (plain < BLOCK)
            return done + plain;
        done += BLOCK;
    }
    for (; done < length && !IS_SPECIAL((signed char)at[done]); done++)
        out[done] = at[done];
    return done;
}

static void decode(const char *at, const char *end, GString *cleaned)
{
    char *out = g_string_set_size(cleaned, end - at)->str;
    while (at < end) {
        gssize plain = copy_plain(out, at, end - at);
        out += plain;
        if ((at += plain) == end)
            break;
        if (*at == '\033')
            at = skip_escape(at, end);
        else if (*at == '&')
            at = decode_entity(&out, at, end);
        else if ((guchar)*at > ' ')
            at = decode_special(&out, at, end);
        else if (*at++)
            *out++ = at[-1] == '\r' ? '\n' : ' ';
    }
    g_string_truncate(cleaned, out - cleaned->str);
}

/* How many bytes of a text that ends with NUL stay as they are, at least. */
static inline gssize count_squeezed(const char *at, gssize length)
{
    gssize done = 0;
    while (length >= BLOCK && done < length) {
        done = MIN(done, length - BLOCK);
        Block block = block_at(at + done);
        int kept = first_true(((block & ~0x1F) == 0) |
                              ((block == ' ') & (block_at(at + done + 1) <= ' ')));
        if (kept < BLOCK)
            return done + kept;
        done += BLOCK;
    }
    while (done < length && (guchar)at[done] > ' ')
        done++;
    return done;
}

/* Leaves one space between words, and none at either end of a line. */
static void squeeze(GString *cleaned)
{
    char *out = cleaned->str;
    for (const char *at = out, *end = out + cleaned->len; at < end;) {
        char gap = '\0';
        for (; at < end && (guchar)*at <= ' '; at++)
            gap = !gap || *at == '\n' ? *at : gap;
        if (at == end)
            break;
        if (gap && out > cleaned->str)
            *out++ = gap;
        gssize kept = count_squeezed(at, end - at);
        out = (char *)memmove(out, at, kept) + kept;
        at += kept;
    }
    g_string_truncate(cleaned, out - cleaned->str);
}

static gboolean has_frame_after_text(const GString *line)
{
    PATTERN(frame, " " MANAGED_FRAME);
    PATTERN(header, "(?:Exception|Error|FAIL|Fail(?:ure|ed))\\b|ssertion failed|^" MANAGED_FRAME);
    PATTERN(word, " at ");
    const char *end = line->str + line->len;
    const char *first = pattern_first_clue(&word, line->str, end);
    /* Most such lines are one frame, behind a prefix at most. */
    if (!first || (!pattern_first_clue(&word, first + 1, end) &&
                   !pattern_find_in(&header, line->str, first - line->str, 0, NULL)))
        return FALSE;
    Groups groups;
    return pattern_find_in(&frame, line->str, line->len, 0, &groups) &&
           (pattern_find_in(&header, line->str, groups.start[0], 0, NULL) ||
            pattern_find_in(&frame, line->str, line->len, groups.end[0], NULL));
}

/* Whether one line holds two things that each begin a line of a log. */
static gboolean is_flattened(const GString *line)
{
    static struct {
        const char *first;
        Pattern rest;
    } pairs[] = {
        {"#", {"^#\\d+ +0x.*\\s#\\d+ +0x", NULL}},
        {"#1 ", {"\\s#2 +0x", NULL}},
        {"pid=", {"tid=.*(?:JRE version|Problematic frame|Java VM)", NULL}},
        {"vmState=", {"Module=|Target=|Compiled_method=", NULL}},
        {"call last):", {"File \"", NULL}},
        {"backtrace:", {"^backtrace: +\\d", NULL}},
    };
    PATTERN(any_first, "#\\d|pid=|vmState=|call last\\):|backtrace:");
    gboolean possible = pattern_first_clue(&any_first, line->str, line->str + line->len) != NULL;
    for (gsize i = 0; possible && i < G_N_ELEMENTS(pairs); i++)
        if (pattern_find(&pairs[i].rest, strstr(line->str, pairs[i].first), NULL))
            return TRUE;
    return has_frame_after_text(line);
}

static gsize remove_escapes(char *text, gsize length)
{
    const char *end = text + length;
    char *out = memchr(text, '\033', length);
    if (!out)
        return length;
    for (const char *at = out, *line_end = out; at < end;) {
        if (line_end <= at && !(line_end = memchr(at, '\n', end - at)))
            line_end = end;
        at = skip_escape(at, line_end);
        const char *next = memchr(at, '\033', end - at);
        gsize kept = (next ? next : end) - at;
        memmove(out, at, kept);
        out += kept;
        at += kept;
    }
    return out - text;
}

static gsize replace_hard_spaces(char *text, gsize length)
{
    const char *end = text + length;
    char *out = memchr(text, '\xC2', length);
    if (!out)
        return length;
    for (const char *at = out; at < end;) {
        const char *space = memmem(at, end - at, "\xC2\xA0", 2);
        gsize kept = (space ? space : end) - at;
        memmove(out, at, kept);
        out += kept;
        at += kept;
        if (space) {
            *out++ = ' ';
            at += 2;
        }
    }
    return out - text;
}

/* GitHub's command-line tool spells an escape "^[". */
static gsize restore_escapes(char *text, gsize length)
{
    const char *end = text + length;
    char *out = memchr(text, '^', length);
    while (out && (end - out < 3 || out[1] != '[' || out[2] != '['))
        out = memchr(out + 1, '^', end - out - 1);
    for (const char *at = out; at && at < end;) {
        const char *escape = memmem(at, end - at, "^[[", 3);
        gsize kept = (escape ? escape : end) - at;
        out = (char *)memmove(out, at, kept) + kept;
        at += kept;
        if (escape) {
            *out++ = '\033';
            at += 2;
        }
    }
    return out ? (gsize)(out - text) : length;
}

gsize clean_for_triggers(char *text, gsize length)
{
    return replace_hard_spaces(text, remove_escapes(text, restore_escapes(text, length)));
}

/* GitHub's command-line tool puts the job and the step, each with a tab, before a time stamp. */
static const char *skip_job_and_step(const char *raw, const char *end)
{
    PATTERN(stamp, "^(?:\xEF\xBB\xBF)?" ISO_TIME);
    const char *first = memchr(raw, '\t', end - raw);
    const char *second = first ? memchr(first + 1, '\t', end - first - 1) : NULL;
    return second && pattern_find_in(&stamp, second + 1, end - second - 1, 0, NULL) ? second + 1
                                                                                    : raw;
}

static void replace_in(GString *line, Pattern *pattern, const char *replacement)
{
    g_autofree char *replaced = pattern_replace(pattern, g_strdup(line->str), replacement);
    g_string_assign(line, replaced);
}

gboolean clean_line(const char *raw, gsize length, GString *cleaned)
{
    const char *end = raw + length;
    raw = skip_job_and_step(raw, end);
    Groups prefix;
    gboolean prefixed = pattern_find_in(&service_prefix, raw, end - raw, 0, &prefix);
    decode(raw + (prefixed ? prefix.end[0] : 0), end, cleaned);
    if (memchr(cleaned->str, '`', cleaned->len))
        replace_in(cleaned, &glued_fence, " ");
    if (cleaned->len >= SHORTEST_FLATTENED_BYTES && is_flattened(cleaned)) {
        replace_in(cleaned, &raised, "$1\n");
        replace_in(cleaned, &wide_gap, "\n");
        replace_in(cleaned, &line_start, "\n");
    }
    squeeze(cleaned);
    return prefixed && group_is_set(&prefix, 1);
}

PATTERN(wrapped_name, "^[> ]*[A-Za-z_<][^ (/]*[.:][^ (]+ ?(?:\\(|\\r?$)");

static gboolean starts_arguments(const char *raw, gsize length)
{
    const char *end = raw + length;
    while (raw < end && (*raw == '>' || *raw == ' '))
        raw++;
    return raw < end && *raw == '(';
}

gboolean clean_may_continue(const char *raw, gsize length)
{
    return starts_arguments(raw, length) || pattern_find_in(&wrapped_name, raw, length, 0, NULL);
}

gboolean clean_is_wrapped(const GString *line, const char *next, gsize length)
{
    PATTERN(before_name, "(?:^| )at(?: \\(wrapper [\\w-]+\\))?$");
    PATTERN(before_arguments, "(?:^| )at (?:\\(wrapper [\\w-]+\\) )?[^ (]+[.:][^ (]+$");
    enum { TAIL_BYTES = 40 };
    if (starts_arguments(next, length))
        return pattern_find_in(&before_arguments, line->str, line->len, 0, NULL);
    gsize tail = line->len - MIN(line->len, TAIL_BYTES);
    return line->len && strchr("t)", line->str[line->len - 1]) &&
           pattern_find_in(&before_name, line->str, line->len, tail, NULL) &&
           pattern_find_in(&wrapped_name, next, length, 0, NULL);
}
