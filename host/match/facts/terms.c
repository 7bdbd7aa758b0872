#include "match/facts/terms.h"

#include <string.h>

#include "match/index/arena.h"
#include "match/scoring/vectorised.h"

enum {
    MAX_TEXT_BYTES = 16384,
    MAX_TITLE_BYTES = 400,
    MAX_TOKEN_BYTES = 80,
    OPENING_WORDS = 40,
    PHRASED_WORDS = 60,
    HASH_LIKE_BYTES = 7,
    SPECIFIC_NAME_BYTES = 14,
    MOST_DIGITS_IN_A_NAME = 2,
    /* Phrases share this few keys, so that they cannot fill the dictionary. */
    PHRASE_BITS = 19,
};

typedef struct {
    const char *start;
    gsize length;
} Token;

static gboolean is_token_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

/* Curly quotes, dashes and their like, U+2000 to U+203F, are three bytes each. */
static gboolean is_punctuation(const char *at)
{
    return at[0] == '\xe2' && at[1] == '\x80' && at[2];
}

/* Steps `token` on to the next one that starts before `end` and is not in an address. */
static gboolean next_token(Token *token, const char *end)
{
    const char *at = token->start + token->length;
    for (;;) {
        while (at < end && (!is_token_byte(*at) || is_punctuation(at)))
            at += is_punctuation(at) ? 3 : 1;
        if (at >= end)
            return FALSE;
        token->start = at;
        while (at < end && is_token_byte(*at) && !is_punctuation(at))
            at++;
        token->length = at - token->start;
        if (at[0] != ':' || at[1] != '/' || at[2] != '/')
            return TRUE;
        while (at < end && !g_ascii_isspace(*at))
            at++;
    }
}

static guint32 hash_letters(const char *letters, gsize length)
{
    guint32 hash = 0x811C9DC5U;
    for (gsize i = 0; i < length; i++)
        hash = (hash ^ (guchar)(letters[i] | 0x20)) * 0x01000193U;
    return hash_pair(hash, length);
}

static gboolean ends_with(Token word, const char *ending, gsize length)
{
    if (word.length < length + 3)
        return FALSE;
    for (gsize i = 0; i < length; i++)
        if ((word.start[word.length - length + i] | 0x20) != ending[i])
            return FALSE;
    return TRUE;
}

/* Cuts English endings, so that "crashes", "crashed" and "crashing" are one term. */
static guint32 word_key(Token word)
{
    if (ends_with(word, "s", 1) && !ends_with(word, "ss", 2))
        word.length--;
    if (ends_with(word, "ing", 3) || ends_with(word, "ion", 3))
        word.length -= 3;
    else if (ends_with(word, "ed", 2) || ends_with(word, "er", 2) || ends_with(word, "ly", 2))
        word.length -= 2;
    if (ends_with(word, "e", 1))
        word.length--;
    if (ends_with(word, "y", 1) || ends_with(word, "i", 1))
        word.length--;
    if (word.length > 3 && word.start[word.length - 1] == word.start[word.length - 2])
        word.length--;
    return term_key(hash_letters(word.start, word.length), TERM_WORD);
}

static gboolean is_stop_word(Token word)
{
    static const char stop_words[][80] = {
        "",
        "",
        "an as at be by do if in is it me my of on or so to we",
        "the and are but can for has its our was you",
        "that this with from have been will they then than also some when",
        "there which would could these",
    };
    if (word.length >= G_N_ELEMENTS(stop_words))
        return FALSE;
    for (const char *at = stop_words[word.length]; *at; at += word.length + 1) {
        gsize same = 0;
        while (same < word.length && (word.start[same] | 0x20) == at[same])
            same++;
        if (same == word.length)
            return TRUE;
    }
    return word.length < 2;
}

/* Addresses, commit ids and counts differ from run to run. */
static gboolean is_noise(Token token, guint marks)
{
    gsize hexadecimal = 0;
    while (hexadecimal < token.length && g_ascii_isxdigit(token.start[hexadecimal]))
        hexadecimal++;
    if (token.length > MAX_TOKEN_BYTES || hexadecimal >= HASH_LIKE_BYTES)
        return TRUE;
    return g_ascii_isdigit(*token.start) && !(marks & MARK_TITLE);
}

static gboolean starts_part(const char *at)
{
    if (g_ascii_islower(*at))
        return g_ascii_isdigit(at[-1]);
    if (g_ascii_isupper(*at))
        return !g_ascii_isupper(at[-1]) || (g_ascii_islower(at[1]) && g_ascii_islower(at[2]));
    return *at == '_' || (g_ascii_isdigit(*at) && !g_ascii_isdigit(at[-1]));
}

static gboolean next_part(Token *part, Token token)
{
    const char *end = token.start + token.length;
    const char *at = part->start + part->length;
    while (at < end && *at == '_')
        at++;
    if (at == end)
        return FALSE;
    part->start = at++;
    while (at < end && !starts_part(at))
        at++;
    part->length = at - part->start;
    return TRUE;
}

static guint32 token_key(Token token)
{
    Token part = {token.start, 0};
    if (next_part(&part, token) && part.length == token.length)
        return word_key(token);
    return term_key(hash_letters(token.start, token.length), TERM_CODE);
}

static guint find_slot(const TermSet *terms, guint32 key)
{
    guint at = (key ^ key >> 20 ^ key >> TERM_SHIFT) % G_N_ELEMENTS(terms->slots);
    while (terms->slots[at] && entry_key(terms->entries[terms->slots[at] - 1]) != key)
        at = (at + 1) % G_N_ELEMENTS(terms->slots);
    return at;
}

gboolean terms_contain(const TermSet *terms, guint32 key)
{
    return terms->slots[find_slot(terms, key)] != 0;
}

void terms_add_key(TermSet *terms, guint32 key, guint marks)
{
    guint16 *slot = &terms->slots[find_slot(terms, key)];
    if (!*slot) {
        if (terms->count == MAX_TERMS)
            return;
        terms->entries[terms->count++] = key;
        *slot = terms->count;
    }
    guint at = *slot - 1;
    terms->entries[at] |= marks;
    if (terms->uses[at] == G_MAXUINT8)
        return;
    guint uses = ++terms->uses[at];
    if (uses == 2 || uses == 3 || uses == 6)
        terms->entries[at] += 1 << FREQUENCY_SHIFT;
}

static guint32 add_token(TermSet *terms, Token token, guint marks)
{
    guint32 key = token_key(token);
    terms_add_key(terms, key, marks);
    if (entry_class(key) == TERM_CODE)
        for (Token part = {token.start, 0}; next_part(&part, token);)
            if (!is_stop_word(part) && !g_ascii_isdigit(*part.start))
                terms_add_key(terms, word_key(part), marks);
    return key;
}

/* The first `opening` words get `marks`, and make phrases. */
static void add_text(TermSet *terms, const char *text, gsize limit, guint marks, guint opening)
{
    if (!text)
        return;
    const char *end = text + strnlen(text, limit);
    guint32 previous = 0;
    guint words = 0;
    for (Token token = {text, 0}; next_token(&token, end);) {
        if (is_stop_word(token) || is_noise(token, marks))
            continue;
        guint own_marks = words++ < opening ? marks : 0;
        guint32 key = add_token(terms, token, own_marks);
        guint32 phrase = hash_pair(previous, key) << (32 - PHRASE_BITS);
        if (previous && ((own_marks & MARK_TITLE) || (opening && words < PHRASED_WORDS)))
            terms_add_key(terms, term_key(phrase, TERM_PHRASE), own_marks);
        previous = key;
    }
}

void terms_add_title(TermSet *terms, const char *title)
{
    add_text(terms, title, MAX_TITLE_BYTES, MARK_TITLE | MARK_OPENING, G_MAXUINT);
}

void terms_add_body(TermSet *terms, const char *body)
{
    add_text(terms, body, MAX_TEXT_BYTES, MARK_OPENING, OPENING_WORDS);
}

void terms_add_words(TermSet *terms, const char *text)
{
    add_text(terms, text, MAX_TEXT_BYTES, 0, 0);
}

static gboolean is_value(Token token)
{
    guint digits = 0;
    for (gsize i = 0; i < token.length; i++)
        digits += g_ascii_isdigit(token.start[i]);
    char next = token.start[token.length];
    return is_noise(token, 0) || digits > MOST_DIGITS_IN_A_NAME || next == '/' || next == '\\' ||
           (next == '.' && g_ascii_islower(*token.start) &&
            g_ascii_isalpha(token.start[token.length + 1]));
}

guint message_keys(const char *message, guint32 *keys, guint most)
{
    const char *end = message ? message + strnlen(message, MAX_TITLE_BYTES) : NULL;
    guint count = 0;
    for (Token token = {message, 0}; message && count < most && next_token(&token, end);) {
        if (is_stop_word(token) || is_value(token))
            continue;
        keys[count] = token_key(token);
        guint first = 0;
        while (keys[first] != keys[count])
            first++;
        count += first == count;
    }
    memset(keys + count, 0, (most - count) * sizeof *keys);
    return count;
}

static gboolean is_one_of(Token token, const char *const *words)
{
    for (; *token.start == '_' && token.length > 1; token.length--)
        token.start++;
    for (; *words; words++)
        if ((*token.start | 0x20) == **words && strlen(*words) == token.length &&
            g_ascii_strncasecmp(token.start, *words, token.length) == 0)
            return TRUE;
    return FALSE;
}

guint32 message_code(const char *message)
{
    static const char *const labels[] = {"code", "errno", "error", "returned", "status", NULL};
    const char *end = message ? message + strnlen(message, MAX_TITLE_BYTES) : NULL;
    gboolean is_labelled = FALSE;
    for (Token token = {message, 0}; message && next_token(&token, end);) {
        if (is_labelled && g_ascii_isdigit(*token.start))
            return hash_letters(token.start, token.length);
        is_labelled = is_one_of(token, labels) || (is_labelled && is_stop_word(token));
    }
    return 0;
}

gboolean is_stock_message(const char *message)
{
    static const char *const words[] = {
        "bounds",   "closed",  "denied",  "dereference", "empty",  "idx",  "index",
        "is_empty", "len",     "length",  "memory",      "nil",    "none", "null",
        "pipe",     "range",   "refused", "reset",       "sanity", "size", "space",
        "timed",    "timeout", "unwrap",  NULL,
    };
    const char *end = message ? message + strnlen(message, MAX_TITLE_BYTES) : NULL;
    gboolean is_stock = FALSE;
    for (Token token = {message, 0}; message && next_token(&token, end);) {
        if (token.length >= SPECIFIC_NAME_BYTES && !is_value(token) &&
            entry_class(token_key(token)) == TERM_CODE)
            return FALSE;
        is_stock |= is_one_of(token, words);
    }
    return is_stock;
}

char *term_spelling(const char *text, guint32 key)
{
    if (!text)
        return NULL;
    const char *end = text + strnlen(text, MAX_TEXT_BYTES);
    for (Token token = {text, 0}; next_token(&token, end);)
        if (token_key(token) == key)
            return g_strndup(token.start, token.length);
    for (Token token = {text, 0}; next_token(&token, end);)
        for (Token part = {token.start, 0}; next_part(&part, token);)
            if (word_key(part) == key)
                return g_strndup(part.start, part.length);
    return NULL;
}

Sketch sketch_of(const char *text)
{
    Sketch sketch = {0};
    guint32 window = 0;
    for (gsize i = 0; text && text[i] && i < MAX_TITLE_BYTES; i++) {
        if (!is_token_byte(text[i]))
            continue;
        window = (window << 8 | (guchar)(text[i] | 0x20)) & 0xFFFFFF;
        guint bit = hash_pair(window, 0) % (SKETCH_WORDS * 32);
        if (window >> 16)
            sketch.bits[bit / 32] |= 1U << bit % 32;
    }
    return sketch;
}

VECTORISED float sketch_similarity(const Sketch *first, const Sketch *second)
{
    int in_first = 0;
    int in_second = 0;
    int in_both = 0;
    for (guint i = 0; i < SKETCH_WORDS; i++) {
        in_first += __builtin_popcount(first->bits[i]);
        in_second += __builtin_popcount(second->bits[i]);
        in_both += __builtin_popcount(first->bits[i] & second->bits[i]);
    }
    float by_chance = (float)(in_first * in_second) / (SKETCH_WORDS * 32);
    float room = (float)(in_first + in_second) / 2 - by_chance;
    return room > 0 ? MAX(0, ((float)in_both - by_chance) / room) : 0;
}
