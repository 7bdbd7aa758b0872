/* A signature keeps one stack and one file. The text also has each frame's file, and the stacks
 * that freed or allocated, so it is read too, in a way that needs no knowledge of its format. */
#include "match/suspects/symptoms.h"

#include <string.h>

#include "match/facts/terms.h"

enum {
    SIGNATURES_READ = 3,
    MAX_SYMPTOMS = 2000,
    LONGEST_LINE = 500,
    LINES_BEFORE = 30,
    LINES_READ = 250,
    /* The depths of what is not a frame of the signature's own stack. */
    TEST_DEPTH = 2,
    MESSAGE_DEPTH = 3,
    OTHER_STACK_DEPTH = 2,
};

#define HALF_WEIGHT_DEPTH 6.0F

#define PATH "(?<![\\w./\\\\-])[\\w./\\\\-]*[\\w-]\\.[A-Za-z]\\w{0,5}"
/* A path with a line number, as compilers, Python, .NET and MSVC put it. */
#define LOCATION PATH "(?=:\\d|\", line \\d|:line \\d|\\(\\d+[,)]| line \\d)"
#define FRAME "0x[[:xdigit:]]{4}|^\\W*(?:#\\d+ |\\d+: |at \\S+\\()"
#define FIRST_FRAME "^[\\s=\\d]*?(?:(?<!\\d)#?0:? |at 0x)"
/* The second group is set if the name qualifies another. */
#define NAME "\\b([A-Za-z_]\\w+)(?=(::|\\.|#)?)"

typedef struct {
    Symptoms *symptoms;
    GRegex *location;
    GRegex *frame;
    GRegex *first_frame;
    GRegex *name;
    float share; /* of the failure being read */
    SymptomOrigin origin;
    float weight;
} SymptomReader;

static void symptom_free(Symptom *symptom)
{
    g_free(symptom->spelling);
    g_free(symptom);
}

static Symptoms *symptoms_new(void)
{
    Symptoms *symptoms = g_new0(Symptoms, 1);
    symptoms->all = g_ptr_array_new_with_free_func((GDestroyNotify)symptom_free);
    for (SymptomKind kind = 0; kind < SYMPTOM_KINDS; kind++)
        symptoms->by_key[kind] = g_hash_table_new(NULL, NULL);
    return symptoms;
}

void symptoms_free(Symptoms *symptoms)
{
    for (SymptomKind kind = 0; kind < SYMPTOM_KINDS; kind++)
        g_hash_table_unref(symptoms->by_key[kind]);
    g_ptr_array_unref(symptoms->all);
    g_free(symptoms);
}

static void move_to(SymptomReader *reader, SymptomOrigin origin, guint depth)
{
    reader->origin = origin;
    reader->weight = reader->share / (1 + (float)depth / HALF_WEIGHT_DEPTH);
}

/* A name that comes again keeps its greatest weight, and the most that is known of its file. */
static void add(SymptomReader *reader, SymptomKind kind, guint32 key, FileKey file,
                const char *spelling)
{
    Symptoms *symptoms = reader->symptoms;
    Symptom *symptom = g_hash_table_lookup(symptoms->by_key[kind], GUINT_TO_POINTER(key));
    if (!key || (!symptom && symptoms->all->len == MAX_SYMPTOMS))
        return;
    if (!symptom) {
        symptom = g_new(Symptom, 1);
        *symptom = (Symptom){kind, symptoms->all->len, file, g_strdup(spelling), reader->origin, 0};
        g_ptr_array_add(symptoms->all, symptom);
        g_hash_table_insert(symptoms->by_key[kind], GUINT_TO_POINTER(key), symptom);
    }
    if ((file.extension && !symptom->file.extension) ||
        (file.extension == symptom->file.extension && file.stem == symptom->file.stem &&
         file.folder)) {
        symptom->file = file;
        g_free(symptom->spelling);
        symptom->spelling = g_strdup(spelling);
    }
    if (reader->weight > symptom->weight) {
        symptom->weight = reader->weight;
        symptom->origin = reader->origin;
    }
}

static void add_words(SymptomReader *reader, const char *text)
{
    TermSet words = {0};
    terms_add_words(&words, text);
    for (guint i = 0; i < words.count; i++) {
        guint32 key = entry_key(words.entries[i]);
        if (entry_class(key) != TERM_WORD)
            continue;
        g_autofree char *spelling =
            symptoms_find(reader->symptoms, SYMPTOM_WORD, key) ? NULL : term_spelling(text, key);
        add(reader, SYMPTOM_WORD, key, (FileKey){0}, spelling);
    }
}

static FileKey add_file(SymptomReader *reader, const char *path)
{
    FileKey file = file_key(path);
    const char *name = path_tail(path, 0);
    add(reader, SYMPTOM_FILE, file.stem, file, name);
    const char *tail = path_tail(path, 1);
    g_autofree char *words = g_strndup(tail, strchrnul(name, '.') - tail);
    add_words(reader, words);
    return file;
}

/* A name that qualifies another is a class, which most often has a file of its own. */
static void add_names(SymptomReader *reader, const char *text, FileKey file)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *class = NULL;
    for (g_regex_match(reader->name, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (reader->origin == ORIGIN_TEST) {
            add(reader, SYMPTOM_FILE, file_key(name).stem, file_key(name), name);
            add(reader, SYMPTOM_FILE, tested_stem(name), (FileKey){.stem = tested_stem(name)},
                name);
        }
        if (reader->origin != ORIGIN_MESSAGE || is_compound_name(name)) {
            FileKey own = file;
            if (!file.stem && class) {
                add(reader, SYMPTOM_FILE, file_key(class).stem, file_key(class), class);
                own = is_compound_name(name) ? file : file_key(class);
            }
            /* Where a hunk's header names a class, that says no more than its file does. */
            gboolean qualifies = g_match_info_get_match_count(match) > 2;
            if (!(qualifies && g_ascii_isupper(*name)) && !g_str_equal(name, "main"))
                add(reader, SYMPTOM_FUNCTION, function_key(name), own, name);
        }
        g_clear_pointer(&class, g_free);
        if (g_match_info_get_match_count(match) > 2 && g_ascii_isupper(*name))
            class = g_steal_pointer(&name);
    }
    add_words(reader, text);
}

/* Blanks the line's location. Returns its path, or NULL. */
static char *take_location(const SymptomReader *reader, char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    if (!g_regex_match(reader->location, line, 0, &match))
        return NULL;
    g_match_info_fetch_pos(match, 0, &start, &end);
    char *path = g_strndup(line + start, end - start);
    memset(line + start, ' ', end - start);
    return path;
}

static void add_line(SymptomReader *reader, const char *text)
{
    if (!text)
        return;
    g_autofree char *line = g_strndup(text, strnlen(text, LONGEST_LINE));
    g_autofree char *path = take_location(reader, line);
    add_names(reader, line, path ? add_file(reader, path) : (FileKey){0});
}

/* Whether a line holds a frame's function as a whole name. */
static gboolean holds_frame(const char *line, const char *frame)
{
    const char *name = frame + strlen(frame);
    while (name > frame && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
        name--;
    gsize length = strlen(name);
    for (const char *at = line; length && (at = strstr(at, name)); at += length)
        if ((at == line || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')) &&
            !g_ascii_isalnum(at[length]) && at[length] != '_')
            return TRUE;
    return FALSE;
}

/* The signature knows which end of its stack is the site, and which frames are nobody's. */
static guint depth_in(const Signature *signature, const char *line, guint position)
{
    if (!signature || !signature->frames->len)
        return position;
    for (guint i = 0; i < signature->frames->len; i++)
        if (strstr(line, signature->frames->pdata[i]))
            return i;
    for (guint i = 0; i < signature->frames->len; i++)
        if (holds_frame(line, signature->frames->pdata[i]))
            return MAX(i, 1);
    return position + OTHER_STACK_DEPTH;
}

static const char *start_of_failure(const Signature *signature, const char *text)
{
    if (!signature)
        return text;
    const char *marks[] = {signature->message,
                           signature->frames->len ? signature->frames->pdata[0] : NULL,
                           signature->file, signature->test};
    const char *at = NULL;
    for (gsize i = 0; !at && i < G_N_ELEMENTS(marks); i++)
        at = marks[i] && *marks[i] ? strstr(text, marks[i]) : NULL;
    for (guint lines = 0; at && at > text && lines <= LINES_BEFORE; at--)
        lines += at[-1] == '\n';
    return at ? at : text;
}

static void add_text(SymptomReader *reader, const Signature *signature, const char *text)
{
    guint position = 0;
    g_autofree char *fileless = NULL; /* the line before, if it named no file */
    const char *at = start_of_failure(signature, text);
    for (guint count = 0; *at && count < LINES_READ; count++) {
        const char *end = strchrnul(at, '\n');
        g_autofree char *line = g_strndup(at, MIN(end - at, LONGEST_LINE));
        at = end + (*end != '\0');
        g_autofree char *path = strstr(line, "warning") ? NULL : take_location(reader, line);
        /* Go and Rust put a frame's file on a line of its own. */
        gboolean continues =
            path && fileless && strspn(line, " \tat") >= strlen(path) && strpbrk(fileless, "(:");
        const char *frame = continues ? fileless : line;
        if (path || g_regex_match(reader->frame, line, 0, NULL)) {
            position = g_regex_match(reader->first_frame, line, 0, NULL) ? 0 : position;
            move_to(reader, ORIGIN_STACK, depth_in(signature, frame, position++));
            reader->symptoms->extent += reader->weight;
            add_names(reader, frame, path ? add_file(reader, path) : (FileKey){0});
        } else if (!strchr(line, '(')) {
            position = 0;
        }
        g_free(fileless);
        fileless = path ? NULL : g_steal_pointer(&line);
    }
}

static void add_signature(SymptomReader *reader, const Signature *signature)
{
    move_to(reader, ORIGIN_SITE, 0);
    if (signature->file)
        add_file(reader, signature->file);
    add_words(reader, signature->subsystem);
    for (guint i = 0; i < signature->frames->len; i++) {
        move_to(reader, i ? ORIGIN_STACK : ORIGIN_SITE, i);
        add_line(reader, signature->frames->pdata[i]);
    }
    move_to(reader, ORIGIN_TEST, TEST_DEPTH);
    add_line(reader, signature->test);
    move_to(reader, ORIGIN_MESSAGE, MESSAGE_DEPTH);
    add_line(reader, signature->message);
}

/* Each later failure counts for less. */
static void add_failure(Symptoms *symptoms, const Signature *signature, const char *text,
                        guint place)
{
    g_autoptr(GRegex) location = g_regex_new(LOCATION, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) frame = g_regex_new(FRAME, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) first_frame = g_regex_new(FIRST_FRAME, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) name = g_regex_new(NAME, G_REGEX_RAW, 0, NULL);
    SymptomReader reader = {symptoms,    location, frame,
                            first_frame, name,     .share = 1 / (1 + (float)place)};
    if (signature && !place)
        symptoms->crashed = signature->class == CLASS_CRASH;
    if (signature)
        add_signature(&reader, signature);
    if (text)
        add_text(&reader, signature, text);
}

static const char *text_of(const char *evidence, const char *body)
{
    return evidence ? evidence : body;
}

static const char *text_holding(const Report *report, const Signature *signature)
{
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (g_ptr_array_find(piece->signatures, signature, NULL))
            return text_of(piece->evidence, piece->body);
    }
    return text_of(report->evidence, report->body);
}

Symptoms *symptoms_of_report(const Report *report, const GPtrArray *signatures)
{
    Symptoms *symptoms = symptoms_new();
    if (!signatures->len)
        add_failure(symptoms, NULL, text_of(report->evidence, report->body), 0);
    for (guint i = 0; i < MIN(signatures->len, SIGNATURES_READ); i++)
        add_failure(symptoms, signatures->pdata[i], text_holding(report, signatures->pdata[i]), i);
    return symptoms;
}
