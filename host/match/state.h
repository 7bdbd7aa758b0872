/* What a matcher knows. Only host/match/ sees this. */
#pragma once

#include "match/facts/payload.h"
#include "match/failures/catalogue.h"
#include "match/index/arena.h"
#include "match/scoring/network.h"
#include "match/suggestions/codeowners.h"
#include "match/suspects/commit_graph.h"
#include "match/tuning.h"

/* A posting is, from the top: a report's number, its Source, and 5 bits of the term's weight. */
typedef enum { SOURCE_REPORT, SOURCE_PIECE, SOURCE_CHANGE } Source;
enum { IMPACT_LEVELS = 32, SOURCE_SHIFT = 5, RECORD_SHIFT = 7 };

static inline Source posting_source(guint32 posting)
{
    return posting >> SOURCE_SHIFT & 3;
}

/* How many of the newest values the lists keep, but for a term's. */
enum { LIST_DEPTH = 1024, MAX_CLASSES = 4096 };

enum { LENGTH_OF_ONE = 64 };

typedef struct {
    List postings;
    guint32 holders; /* reports and changes; never builds */
    guint32 titled;  /* those that have it in their title */
    float log_holders;
    float salience; /* high for the words of titles, low for chatter and boilerplate */
} Term;

/* A report's head or one of its pieces, in the pool. Its failures follow its entries. */
typedef struct {
    guint32 next;
    guint32 slot;
    guint32 author;
    guint16 term_count;
    guint8 failure_count;
    guint8 source;
    guint32 entries[];
} Passage;

/* What people chose for a report, in the pool: its components, then its assignees. */
typedef struct {
    guint16 counts[CHOICE_TASKS];
    guint32 names[];
} Choices;

/* An issue that a change closed. */
typedef struct {
    guint32 issue; /* 0 once that no longer holds */
    guint32 change;
    guint32 stated; /* the issue's own Choices */
    guint32 next;   /* of the same change */
} Fix;

/* What a person said of a report and another, in the pool. */
typedef struct {
    guint32 next;
    guint32 slot;
    guint32 target;
    guint32 same;
    guint32 time;
} DuplicateLink;

/* A report. One that is only named so far has `order` 0. Times are seconds since the epoch. */
typedef struct {
    guint32 order;
    guint32 project;
    guint32 author;
    guint32 created;
    guint32 outcome;
    guint32 closed;
    guint32 active; /* its latest comment */
    guint32 head;
    guint32 pieces[2]; /* newest first: those with failures, and the rest */
    guint32 links;
    guint32 original;   /* what it is a duplicate of */
    guint32 group;      /* the member that stands for its duplicates, or 0 if it has none */
    guint32 next;       /* in the ring of its group */
    guint32 group_size; /* of the group that it stands for */
    guint16 size;       /* a change's files, or another report's pieces */
    guint8 kind;
    guint8 resolution : 4;
    guint8 rehearsed : 1;
    guint16 lengths[VIEWS]; /* of its head as vectors, in units of LENGTH_OF_ONE */
    Sketch title;
} Record;

/* The first person stands for a reporter whom the matcher has not met. */
enum { PERSON_STRANGER = 1 };

typedef struct {
    List reports;
    List assigned;
    List discussed; /* others' reports, once for each comment */
    guint32 arrived;
    guint32 active;
    guint32 bot;
    float acts; /* as of `active`; each fades with time */
} Person;

typedef struct {
    guint32 words[4]; /* of its name, as keys */
    Sketch letters;
} Component;

/* The most telling first. */
typedef enum {
    NOMINATED_BY_FORM,
    NOMINATED_BY_SUBSYSTEM,
    NOMINATED_BY_FIXES,
    NOMINATED_AS_FIXER,
    NOMINATED_AS_AUTHOR,
    NOMINATION_KINDS,
} NominationKind;

typedef struct {
    guint32 name; /* 0 if there is no nominee */
    NominationKind kind;
    float strength;
    float probability; /* as the network had it */
} Nomination;

/* A kind of nomination in one project, and how many outcomes that rests on. */
typedef struct {
    float share;
    guint32 trials;
} NominationRecord;

/* The first answers of a rehearsal, before calibration. */
typedef struct {
    guint32 record;
    guint32 choices[TASKS];
    float log_odds[TASKS];
    guint32 same_failure;    /* whether the first match was the same failure */
    float interest;          /* the highest of any match, as interest_of gives it */
    float reporter_log_odds; /* that the reporter is assigned, or 0 if they were no candidate */
    Nomination nominations[CHOICE_TASKS];
} Answer;

/* Added to log odds: `shift`, and `stretch` times themselves. */
typedef struct {
    float shift;
    float stretch;
} Correction;

typedef struct {
    guint32 filed;
    List outcomes[CHOICE_TASKS]; /* reports, as they got components or assignees */
    List classes[CHOICE_TASKS];  /* the classifier's names */
    List changes;
    List commenters;
    List answers;
    Correction corrections[TASKS];
    Correction reporter_correction;
    NominationRecord nominations[NOMINATION_KINDS];
    float least_interest; /* that keeps its links to their share of reports, or 0 if unknown */
    Correction same_failure_correction; /* for a first match that is the same failure */
    guint32 linked;                     /* how many of its newest reports people linked */
    guint32 description;                /* its JSON, in `descriptions` */
} Tracker;

/* A project's description, parsed. */
typedef struct {
    Project *project;
    GHashTable *labels; /* by hash_name */
    Codeowners *codeowners;
} ProjectRules;

typedef struct {
    guint32 filed;
    guint32 texts;         /* the reports and changes that `holders` is out of */
    guint32 measured;      /* the record whose lengths were last renewed */
    guint32 posting_depth; /* how many of its newest postings a term keeps */
    guint32 scan_budget;   /* how many postings one triage reads in a small index */
    guint32 linked;        /* the sum of the trackers' */
} Totals;

typedef struct Scratch Scratch;
typedef struct Workspace Workspace;

struct Matcher {
    Totals totals;
    Registry records;
    Registry trackers;
    Registry names[CHOICE_TASKS]; /* Component and Person */
    Registry paths;
    Registry descriptions;
    Table *path_of_file;
    Table *term_numbers;
    Array *terms;
    Array *answers;
    Pool *lists;
    Pool *texts;
    Pool *outcomes;
    Table *classifier_rows;
    Pool *classifier;
    Array *fixes;
    Table *fix_of_issue;
    Table *fix_of_change;
    Array *places; /* a List of changes for each */
    Table *place_numbers;
    Catalogue catalogue;
    CommitGraph graph;

    /* A snapshot leaves out the rest. */
    Weights *weights;
    GHashTable *project_rules; /* by tracker */
    Scratch *scratch;
    Workspace *workspace;
    RankingObserver observe;
    void *observer;
};

/* Every array of a snapshot, in order. The caller unrefs the list. */
GPtrArray *matcher_arrays(const Matcher *matcher);

static inline Record *record_at(const Matcher *matcher, guint32 number)
{
    return &array_index(matcher->records.records, Record, number);
}

static inline guint32 record_number(const Matcher *matcher, const Record *record)
{
    return record - record_at(matcher, 0);
}

static inline Tracker *tracker_at(const Matcher *matcher, guint32 number)
{
    return &array_index(matcher->trackers.records, Tracker, number);
}

static inline Person *person_at(const Matcher *matcher, guint32 number)
{
    return &array_index(matcher->names[TASK_ASSIGNEES].records, Person, number);
}

static inline Component *component_at(const Matcher *matcher, guint32 number)
{
    return &array_index(matcher->names[TASK_COMPONENTS].records, Component, number);
}

static inline Term *term_at(const Matcher *matcher, guint32 number)
{
    return &array_index(matcher->terms, Term, number);
}

static inline float term_rarity(const Term *term, float log_size)
{
    return (log_size - term->log_holders) * (1 + term->salience);
}

static inline Passage *passage_at(const Matcher *matcher, guint32 offset)
{
    return offset ? pool_at(matcher->texts, offset) : NULL;
}

/* Starts to load a record's head, as far as a typical one reaches. */
static inline void prefetch_head(const Matcher *matcher, const Record *record)
{
    enum { LINE_WORDS = 16, TYPICAL_WORDS = 128 };
    guint32 end = MIN(record->head + TYPICAL_WORDS, matcher->texts->len);
    for (guint32 word = record->head; word < end; word += LINE_WORDS)
        __builtin_prefetch(pool_at(matcher->texts, word));
}

static inline const HashedSignature *passage_signatures(const Passage *passage)
{
    return (const HashedSignature *)(passage->entries + passage->term_count);
}

static inline const char *record_id(const Matcher *matcher, guint32 number)
{
    return registry_name(&matcher->records, number);
}

static inline guint32 group_of(const Matcher *matcher, guint32 number)
{
    guint32 group = record_at(matcher, number)->group;
    return group ? group : number;
}

static inline guint32 group_size(const Matcher *matcher, guint32 number)
{
    return record_at(matcher, number)->group
               ? record_at(matcher, group_of(matcher, number))->group_size
               : 1;
}

/* How many values of a list of LIST_DEPTH to read, and each of them, the newest at age 0. */
static inline guint32 recent_count(const List *list, guint32 most)
{
    return MIN(list->count, MIN(most, LIST_DEPTH));
}

static inline guint32 recent_at(const Matcher *matcher, const List *list, guint32 age)
{
    return list_recent(matcher->lists, list, age, LIST_DEPTH);
}

static inline guint32 clock_time(gint64 time)
{
    return (guint32)CLAMP(time, 0, G_MAXUINT32);
}

/* Adds a value to a list of LIST_DEPTH, or takes it off. */
static inline void enlist(Matcher *matcher, List *list, guint32 value, gboolean add)
{
    if (add)
        list_append(matcher->lists, list, value, LIST_DEPTH);
    else
        list_remove(matcher->lists, list, value, G_MAXUINT32, LIST_DEPTH);
}

typedef struct {
    const guint32 *names;
    guint count;
} Chosen;

static inline Chosen record_chosen(const Matcher *matcher, const Record *record, Task task)
{
    if (!record->outcome)
        return (Chosen){NULL, 0};
    const Choices *outcome = pool_at(matcher->outcomes, record->outcome);
    return (Chosen){outcome->names + (task ? outcome->counts[0] : 0), outcome->counts[task]};
}

static inline gboolean chosen_has(Chosen chosen, guint32 name)
{
    for (guint i = 0; i < chosen.count; i++)
        if (chosen.names[i] == name)
            return TRUE;
    return FALSE;
}
