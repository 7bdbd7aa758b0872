#include "extract/clues.h"

#include <string.h>

enum { MAX_DEPTH = 32, NO_BYTE = -1 };

static const double commonest_useful = 0.1;

typedef struct {
    const char *at;
    gboolean caseless;
    gboolean quoting;
    gboolean lost; /* in syntax that is not known */
    int depth;
} Reader;

/* Clues, and the chance that one starts at any place of a text. With no list, the chance is 1. */
typedef struct {
    GArray *list;
    double chance;
} Choice;

/* The last bytes that a branch is sure to match in a row. */
typedef struct {
    Clue clue;
    double chances[CLUE_BYTES];
} Tail;

static void add_range(ByteSet *set, int first, int last)
{
    for (int byte = first; byte <= last; byte++)
        set->bits[byte / 64] |= (guint64)1 << byte % 64;
}

static void add_set(ByteSet *set, const ByteSet *other, gboolean negated)
{
    for (gsize i = 0; i < G_N_ELEMENTS(set->bits); i++)
        set->bits[i] |= negated ? ~other->bits[i] : other->bits[i];
}

static void add_other_case(ByteSet *set)
{
    const guint64 capitals = (((guint64)1 << 26) - 1) << ('A' - 64);
    guint64 letters = (set->bits[1] | set->bits[1] >> ('a' - 'A')) & capitals;
    set->bits[1] |= letters | letters << ('a' - 'A');
}

/* A rough share of a log's bytes. */
static double chance_of(const ByteSet *set)
{
    static const char common_first[] = " etaoinsr0.lcdu/pm1:h2-_gfbywkv";
    const double rare = 0.003;
    double chance = rare * (__builtin_popcountll(set->bits[0] >> ' ') +
                            __builtin_popcountll(set->bits[1]) + 0.1);
    for (int i = 0; common_first[i]; i++)
        if (set->bits[common_first[i] / 64] >> common_first[i] % 64 & 1)
            chance += 0.3 / (i + 4);
    return MIN(chance, 1);
}

static inline gboolean take(Reader *reader, const char *text)
{
    gsize length = strlen(text);
    gboolean there = *reader->at == *text && strncmp(reader->at, text, length) == 0;
    reader->at += there ? length : 0;
    return there;
}

/* Returns the byte that follows a backslash, or adds a class such as \d and returns NO_BYTE. */
static int read_escape(Reader *reader, ByteSet *set)
{
    static const char *const classes[] = {"d09", "w09AZ__az", "s\t\r  "};
    char letter = *reader->at;
    reader->at += letter != '\0';
    for (gsize i = 0; i < G_N_ELEMENTS(classes); i++) {
        if (g_ascii_tolower(letter) != *classes[i])
            continue;
        ByteSet class = {0};
        for (const char *range = classes[i] + 1; *range; range += 2)
            add_range(&class, range[0], range[1]);
        add_set(set, &class, g_ascii_isupper(letter));
        return NO_BYTE;
    }
    if (letter == 'x' && g_ascii_isxdigit(reader->at[0]) && g_ascii_isxdigit(reader->at[1])) {
        reader->at += 2;
        return 16 * g_ascii_xdigit_value(reader->at[-2]) + g_ascii_xdigit_value(reader->at[-1]);
    }
    if (letter == 'n' || letter == 'r' || letter == 't')
        return letter == 'n' ? '\n' : letter == 'r' ? '\r' : '\t';
    reader->lost |= !g_ascii_ispunct(letter) && letter != ' ';
    return (guchar)letter;
}

static int read_member(Reader *reader, ByteSet *set)
{
    reader->lost |= !*reader->at || g_str_has_prefix(reader->at, "[:");
    if (reader->lost)
        return NO_BYTE;
    return take(reader, "\\") ? read_escape(reader, set) : (guchar)*reader->at++;
}

static void read_class(Reader *reader, ByteSet *set)
{
    gboolean negated = take(reader, "^");
    ByteSet members = {0};
    do {
        int first = read_member(reader, &members), last = first;
        if (first != NO_BYTE && reader->at[0] == '-' && reader->at[1] != ']' && take(reader, "-"))
            last = read_member(reader, &members);
        if (first != NO_BYTE)
            add_range(&members, first, last);
    } while (!reader->lost && !take(reader, "]"));
    add_set(set, &members, negated);
}

/* Reads what matches one byte. */
static ByteSet read_atom(Reader *reader)
{
    ByteSet set = {0};
    int byte = (guchar)*reader->at++;
    if (reader->quoting || !strchr(".[\\", byte) ||
        (byte == '\\' && (byte = read_escape(reader, &set)) != NO_BYTE))
        add_range(&set, byte, byte);
    else if (byte == '.')
        add_set(&set, &(ByteSet){0}, TRUE);
    else if (byte == '[')
        read_class(reader, &set);
    if (reader->quoting && take(reader, "\\E"))
        reader->quoting = FALSE;
    if (reader->caseless)
        add_other_case(&set);
    return set;
}

/* Returns the fewest times that the last item matches, and says whether that is also the most. */
static int read_repeat(Reader *reader, gboolean *fixed)
{
    *fixed = TRUE;
    char sign = *reader->at;
    if (reader->quoting || !sign || !strchr("?*+{", sign))
        return 1;
    int least = sign == '+';
    if (sign == '{') {
        gsize length = strspn(reader->at + 1, "0123456789,");
        if (!length)
            return 1;
        reader->lost |= reader->at[1] == ',' || reader->at[length + 1] != '}';
        if (reader->lost)
            return 0;
        least = (int)MIN(g_ascii_strtoull(reader->at + 1, NULL, 10), CLUE_BYTES + 1);
        *fixed = !memchr(reader->at, ',', length + 1);
        reader->at += length + 1;
    } else {
        *fixed = FALSE;
    }
    reader->at++;
    reader->at += *reader->at == '?' || *reader->at == '+';
    return least;
}

static void choice_clear(Choice *choice)
{
    g_clear_pointer(&choice->list, g_array_unref);
    choice->chance = 1;
}

static void extend(Tail *tail, const ByteSet *set, int times, Choice *best)
{
    Clue *clue = &tail->clue;
    for (int i = 0; i < times; i++) {
        if (clue->length == CLUE_BYTES) {
            clue->length--;
            memmove(clue->places, clue->places + 1, clue->length * sizeof *set);
            memmove(tail->chances, tail->chances + 1, clue->length * sizeof(double));
        }
        tail->chances[clue->length] = chance_of(set);
        clue->places[clue->length++] = *set;
        double chance = 1;
        for (int place = 0; place < clue->length; place++)
            chance *= tail->chances[place];
        if (chance >= best->chance)
            continue;
        if (!best->list)
            best->list = g_array_new(FALSE, FALSE, sizeof(Clue));
        g_array_append_vals(g_array_set_size(best->list, 0), clue, 1);
        best->chance = chance;
    }
}

static Choice read_branches(Reader *reader);

/* Reads what follows an opening bracket. What a look ahead or behind sees is no part of a match. */
static Choice read_group(Reader *reader)
{
    gboolean was_caseless = reader->caseless;
    gboolean looks =
        take(reader, "?=") || take(reader, "?!") || take(reader, "?<=") || take(reader, "?<!");
    if (!looks && take(reader, "?<")) {
        reader->at += strspn(reader->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        reader->lost |= !take(reader, ">");
    } else if (!looks && !take(reader, "?|") && !take(reader, "?>") && take(reader, "?")) {
        for (; *reader->at && strchr("imnsJ", *reader->at); reader->at++)
            reader->caseless |= *reader->at == 'i';
        if (take(reader, ")"))
            return (Choice){NULL, 1};
        reader->lost |= !take(reader, ":");
    }
    reader->lost |= *reader->at == '*' || ++reader->depth > MAX_DEPTH;
    Choice choice = read_branches(reader);
    reader->lost |= !take(reader, ")");
    reader->depth--;
    reader->caseless = was_caseless;
    if (looks)
        choice_clear(&choice);
    return choice;
}

/* Chooses the rarest of the things that a branch is sure to match. */
static Choice read_branch(Reader *reader)
{
    Choice best = {NULL, 1};
    Tail tail = {0};
    gboolean fixed = FALSE;
    while (!reader->lost && *reader->at && (reader->quoting || !strchr("|)", *reader->at))) {
        if (!reader->quoting && take(reader, "(")) {
            Choice inner = read_group(reader);
            gboolean better = read_repeat(reader, &fixed) > 0 && inner.chance < best.chance;
            choice_clear(better ? &best : &inner);
            best = better ? inner : best;
            tail.clue.length = 0;
        } else if (!reader->quoting && take(reader, "\\Q")) {
            reader->quoting = TRUE;
            reader->lost |= take(reader, "\\E");
        } else if (reader->quoting ||
                   !(take(reader, "^") || take(reader, "$") || take(reader, "\\b"))) {
            ByteSet set = read_atom(reader);
            int least = read_repeat(reader, &fixed);
            extend(&tail, &set, least, &best);
            if (!fixed) {
                tail.clue.length = 0;
                extend(&tail, &set, least, &best);
            }
        }
    }
    return best;
}

static Choice read_branches(Reader *reader)
{
    Choice all = read_branch(reader);
    while (!reader->lost && take(reader, "|")) {
        Choice next = read_branch(reader);
        all.chance += next.chance;
        if (all.list && next.list)
            g_array_append_vals(all.list, next.list->data, next.list->len);
        else
            choice_clear(&all);
        choice_clear(&next);
    }
    return all;
}

GArray *clues_of(const char *source)
{
    Reader reader = {.at = source};
    Choice choice = read_branches(&reader);
    if (reader.lost || *reader.at || choice.chance > commonest_useful)
        choice_clear(&choice);
    return choice.list;
}
