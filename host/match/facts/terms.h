/* Text as a bounded set of hashed terms. */
#pragma once

#include <glib.h>

/* An entry is a term and how one text uses it. From the top: 26 bits of hash (in the index, the
 * term's number), 2 of class, 2 of frequency, MARK_OPENING and MARK_TITLE. */
enum { MARK_TITLE = 1, MARK_OPENING = 2, FREQUENCY_SHIFT = 2, CLASS_SHIFT = 4, TERM_SHIFT = 6 };

typedef enum {
    TERM_WORD,    /* stemmed; also each part of an identifier */
    TERM_CODE,    /* a whole identifier of several parts */
    TERM_PHRASE,  /* neighbouring words */
    TERM_FAILURE, /* a part of a signature */
} TermClass;

enum { MAX_TERMS = 320, SKETCH_WORDS = 8 };

typedef struct {
    guint32 entries[MAX_TERMS];
    guint8 uses[MAX_TERMS];
    guint count;
    guint16 slots[1024];
} TermSet;

/* The letter triples of a short text, as bits. */
typedef struct {
    guint32 bits[SKETCH_WORDS];
} Sketch;

static inline guint32 term_key(guint32 hash, TermClass class)
{
    return hash >> TERM_SHIFT << TERM_SHIFT | (guint32) class << CLASS_SHIFT;
}

static inline guint32 entry_key(guint32 entry)
{
    return entry >> CLASS_SHIFT << CLASS_SHIFT;
}

static inline TermClass entry_class(guint32 entry)
{
    return (TermClass)(entry >> CLASS_SHIFT & 3);
}

/* How much the text makes of the term, whatever its rarity. */
static inline float entry_weight(guint32 entry)
{
    static const float by_use[16] = {1.0F, 2.6F, 1.3F, 2.6F, 1.4F, 3.0F, 1.7F, 3.0F,
                                     1.7F, 3.3F, 2.0F, 3.3F, 2.0F, 3.6F, 2.3F, 3.6F};
    static const float by_class[4] = {1.0F, 1.0F, 0.5F, 1.0F};
    return by_use[entry & 15] * by_class[entry_class(entry)];
}

/* The parts of a text that are compared. The first are by TermClass. */
enum { VIEW_ALL = TERM_FAILURE + 1, VIEW_TITLE, VIEW_OPENING, VIEWS };

/* Adds to each view's sum the product of two entries for one term. In the title and the opening a
 * term counts once, however often it is used. */
static inline void views_add(float *sums, guint32 first, guint32 second, float rarity)
{
    float square = rarity * rarity;
    float product = entry_weight(first) * entry_weight(second) * square;
    float once = entry_class(first) == TERM_PHRASE ? square / 4 : square;
    sums[VIEW_ALL] += product;
    sums[entry_class(first)] += product;
    sums[VIEW_TITLE] += once * (float)(first & second & MARK_TITLE);
    sums[VIEW_OPENING] += once * (float)((first & second & MARK_OPENING) != 0);
}

/* A set starts zeroed, and drops new terms once it is full. The texts may be NULL. */
void terms_add_key(TermSet *terms, guint32 key, guint marks);
void terms_add_title(TermSet *terms, const char *title);
void terms_add_body(TermSet *terms, const char *body);
void terms_add_words(TermSet *terms, const char *text);
gboolean terms_contain(const TermSet *terms, guint32 key);

/* Lists the keys of a message's first distinct words and identifiers, less what differs between
 * runs: numbers, addresses and the folders of paths. Returns how many. */
guint message_keys(const char *message, guint32 *keys, guint most);
/* A hash of the number that follows a word such as "error" or "status", or 0. */
guint32 message_code(const char *message);
/* Whether it speaks of a bound, a null, a wait or a lost connection, as any program's may,
 * and names nothing of its own. */
gboolean is_stock_message(const char *message);

/* The first word, identifier or part of one in `text` that has this key, or NULL. The caller frees
 * it. */
char *term_spelling(const char *text, guint32 key);

Sketch sketch_of(const char *text);
/* From 0 to 1. */
float sketch_similarity(const Sketch *first, const Sketch *second);
