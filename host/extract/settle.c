#include "extract/settle.h"

#include <string.h>
#include <xxhash.h>

#include "model/text.h"

enum {
    HANDLER_DEPTH = 24,
    UNNAMED_HELPERS = 2,
    FINGERPRINT_FRAMES = 5,
    USUAL_PARTS_BYTES = 500,
    SUBSYSTEM_FRAMES = 4,
    MESSAGE_CHARACTERS = 300,
    SUMMARY_MESSAGE_CHARACTERS = 100,
};

static guint frames_of_handler(const GPtrArray *frames, const Rules *rules)
{
    for (guint i = MIN(frames->len, HANDLER_DEPTH); i > 0; i--)
        if (rules_match(rules, RULE_HANDLER, frames->pdata[i - 1]))
            return i;
    return 0;
}

/* The helpers between an assertion and its handler often have no symbol. */
static guint past_unnamed_helpers(const GPtrArray *frames, guint first)
{
    for (guint i = first; i < MIN(frames->len, first + UNNAMED_HELPERS + 1); i++)
        if (!strstr(frames->pdata[i], "+0x"))
            return i;
    return first;
}

/* With no symbols, a handler's own helpers end at the C library's return from the signal. */
static guint past_signal_return(const GPtrArray *frames, guint first, const Rules *rules)
{
    for (guint i = first;
         i < MIN(frames->len, first + UNNAMED_HELPERS + 1) && strstr(frames->pdata[i], "+0x"); i++)
        if (rules_match(rules, RULE_SKIP, frames->pdata[i]))
            return i + 1;
    return first;
}

static void choose_top(Draft *draft, const char *frame)
{
    for (guint i = 0; draft->places && !draft->top && i < draft->places->len; i++)
        if (g_strcmp0(((Place *)draft->places->pdata[i])->frame, frame) == 0)
            draft->top = g_ptr_array_steal_index(draft->places, i);
}

static void settle_frames(Draft *draft, const Rules *rules)
{
    g_autoptr(GPtrArray) read = draft->signature->frames;
    GPtrArray *kept = draft->signature->frames = names_new();
    guint first = frames_of_handler(read, rules);
    draft->handled |= first > 0;
    if (first)
        first = past_signal_return(read, first, rules);
    if (!draft->sited && g_strcmp0(draft->signature->kind, "assert") == 0)
        first = past_unnamed_helpers(read, first);
    draft->sited &= read->len && !rules_match(rules, RULE_HANDLER, read->pdata[0]);
    for (guint i = 0; i < read->len && kept->len < MAX_FRAMES_KEPT; i++) {
        gboolean site = i == 0 && draft->sited;
        if (!site && i >= first && kept->len && rules_match(rules, RULE_STOP, read->pdata[i]))
            break;
        if (!site && (i < first || rules_match(rules, RULE_SKIP, read->pdata[i])))
            continue;
        if (!kept->len)
            choose_top(draft, read->pdata[i]);
        g_autofree char *name = rules_rename(rules, g_steal_pointer(&read->pdata[i]));
        if (*name && !(kept->len && g_str_equal(name, kept->pdata[kept->len - 1])))
            g_ptr_array_add(kept, g_str_is_ascii(name) ? g_steal_pointer(&name)
                                                       : g_utf8_make_valid(name, -1));
    }
    /* A stack of nobody's frames is still a failure, when it is all that the text has. */
    if (!kept->len && first < read->len && read->pdata[first] && draft->rank == RANK_STACK) {
        g_autofree char *name = rules_rename(rules, g_strdup(read->pdata[first]));
        if (*name)
            g_ptr_array_add(kept, g_utf8_make_valid(name, -1));
    }
}

static void settle_text(char **field)
{
    /* Cleaning has left ASCII text with single spaces and no control characters. */
    if (*field && **field && strlen(*field) < SUMMARY_MESSAGE_CHARACTERS &&
        g_str_is_ascii(*field) && *g_strstrip(*field))
        return;
    g_autofree char *raw = g_steal_pointer(field);
    g_autofree char *line = raw ? text_one_line(raw, MESSAGE_CHARACTERS) : NULL;
    *field = line ? g_utf8_normalize(line, -1, G_NORMALIZE_NFC) : NULL;
    if (*field && !**field)
        g_clear_pointer(field, g_free);
}

static const char *find_subsystem(const Signature *signature, const Rules *rules)
{
    const char *subsystem = rules_subsystem(rules, signature->file);
    for (guint i = 0; !subsystem && i < MIN(signature->frames->len, SUBSYSTEM_FRAMES); i++)
        subsystem = rules_subsystem(rules, signature->frames->pdata[i]);
    return subsystem ? subsystem : rules_subsystem(rules, signature->module);
}

/* The message less what differs between runs. An error code stays. */
static char *message_template(const char *message)
{
    PATTERN(varying,
            "(?<![\\w.~-])(?:[A-Za-z]:|\\w++:/+)?[\\w.~-]*+(?:[/\\\\][\\w.@+~-]+){2,}"
            "|(?:@|\\(a\\)| at )[0-9a-f]{5,}\\b|(?<!\\w)[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}\\b"
            "|0[xX][0-9a-fA-F]+|<hex>|(?<!\\w)(?=[a-fA-F]*\\d)[0-9a-fA-F]{6,}\\b");
    PATTERN(error_code,
            "(?i)(?:error|errno|code|status|hresult)\\W{1,3}(-?(?:0x[0-9a-f]{1,8}|\\d{1,5}))\\b");
    /* A wrapped line loses a message's end. */
    enum { TEMPLATE_BYTES = 60 };
    g_autofree char *template = pattern_replace(&varying, g_strdup(message), "");
    char *end = template;
    for (const char *at = template; *at && end - template <TEMPLATE_BYTES; at++)
        if (g_ascii_isalpha(*at) || (guchar)*at >= 0x80)
            *end++ = *at;
    *end = '\0';
    Groups groups;
    g_autofree char *code =
        pattern_find(&error_code, message, &groups) ? group_text(&groups, 1) : NULL;
    return g_strconcat(template, code, NULL);
}

/* A library's file that reports its callers' failures is no site of theirs. */
static gboolean has_own_site(const Draft *draft, const Rules *rules)
{
    const char *file = draft->signature->file;
    return file && !draft->stock && !rules_match(rules, RULE_GENERIC, file);
}

static void add_part(GString *parts, const char *part)
{
    g_string_append(g_string_append_c(parts, '\n'), part);
}

static char *fingerprint_of(const Draft *draft, const Rules *rules)
{
    const Signature *signature = draft->signature;
    gboolean own_site = has_own_site(draft, rules);
    g_autoptr(GString) parts = g_string_sized_new(USUAL_PARTS_BYTES);
    g_string_append(parts, text_or(signature->kind, ""));
    if (own_site)
        g_string_append_printf(parts, "\n%s:%d", signature->file, signature->line);
    /* A test's message names its sub-test in some lines and not in others. */
    if (signature->message && !(signature->file && draft->rank == RANK_TEST) &&
        !(draft->brief && draft->sited && !signature->file)) {
        g_autofree char *template = message_template(signature->message);
        add_part(parts, template);
    }
    guint frames = own_site ? 0 : draft->brief ? 1 : FINGERPRINT_FRAMES;
    for (guint i = 0; i < MIN(frames, signature->frames->len); i++)
        add_part(parts, signature->frames->pdata[i]);
    if (!signature->file && !signature->frames->len) {
        const char *rest[] = {signature->module, signature->vm_state,
                              signature->class == CLASS_TEST ? signature->test : NULL};
        for (gsize i = 0; i < G_N_ELEMENTS(rest); i++)
            add_part(parts, rest[i] ? rest[i] : "");
    }
    return g_strdup_printf("%d-%016" G_GINT64_MODIFIER "x", FINGERPRINT_VERSION,
                           (guint64)XXH3_64bits(parts->str, parts->len));
}

static gboolean is_generic(const Draft *draft, const Rules *rules)
{
    const Signature *signature = draft->signature;
    const GPtrArray *frames = signature->frames;
    if (draft->generic || draft->rank == RANK_VERDICT || draft->wraps ||
        rules_match(rules, RULE_GENERIC, signature->kind))
        return TRUE;
    if ((has_own_site(draft, rules) && signature->line) ||
        (draft->rank == RANK_PROSE && signature->class == CLASS_TEST))
        return FALSE;
    if (draft->stock && frames->len <= 1)
        return TRUE;
    if (frames->len == 0)
        return !signature->message || rules_match(rules, RULE_GENERIC, signature->message);
    return (frames->len == 1 || draft->brief) && (rules_match(rules, RULE_SKIP, frames->pdata[0]) ||
                                                  rules_match(rules, RULE_STOP, frames->pdata[0]));
}

static char *summary_of(const Signature *signature)
{
    const char *kind = signature->kind;
    gboolean plain = g_strcmp0(kind, "failure") == 0;
    GString *summary = g_string_new(!kind                         ? "Stack"
                                    : plain                       ? "Failure"
                                    : g_str_equal(kind, "assert") ? "Assertion"
                                                                  : kind);
    if (signature->file)
        g_string_append_printf(summary, signature->line ? " at %s:%d" : " at %s", signature->file,
                               signature->line);
    const char *place = signature->frames->len ? signature->frames->pdata[0]
                        : signature->file      ? NULL
                        : signature->module    ? signature->module
                                               : signature->test;
    if (place)
        g_string_append_printf(summary, " in %s", place);
    if (signature->message) {
        g_autofree char *message = text_one_line(signature->message, SUMMARY_MESSAGE_CHARACTERS);
        if (plain && !signature->file && !place)
            g_string_assign(summary, message);
        else
            g_string_append_printf(summary, ": %s", message);
    }
    return g_string_free(summary, FALSE);
}

void draft_prepare(Draft *draft, const Rules *rules)
{
    Signature *signature = draft->signature;
    settle_frames(draft, rules);
    g_clear_pointer(&draft->places, g_ptr_array_unref);
    if (draft->top) {
        settle_text(&draft->top->file);
        if (!signature->module)
            signature->module = g_steal_pointer(&draft->top->module);
    }
    if (signature->module)
        signature->module = rules_rename(rules, signature->module);
    char **texts[] = {&signature->kind, &signature->message, &signature->file, &signature->module};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        settle_text(texts[i]);
    if (!signature->subsystem)
        signature->subsystem = g_strdup(find_subsystem(signature, rules));
    g_free(signature->fingerprint);
    /* With no site and no frames, the fingerprint may depend on the test. */
    signature->fingerprint =
        signature->file || signature->frames->len ? fingerprint_of(draft, rules) : NULL;
    draft->prepared = TRUE;
}

void draft_settle(Draft *draft, const Rules *rules)
{
    Signature *signature = draft->signature;
    if (!draft->prepared)
        draft_prepare(draft, rules);
    draft->prepared = FALSE;
    char **context[] = {&signature->test, &signature->platform, &signature->version, &signature->gc,
                        &signature->machine};
    for (gsize i = 0; i < G_N_ELEMENTS(context); i++)
        settle_text(context[i]);
    signature->generic = is_generic(draft, rules);
    if (!signature->fingerprint)
        signature->fingerprint = fingerprint_of(draft, rules);
}

void draft_summarise(Draft *draft)
{
    g_free(draft->signature->summary);
    draft->signature->summary = summary_of(draft->signature);
}
