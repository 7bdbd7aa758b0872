/* A failure as a format reads it, before the rules have their say. */
#pragma once

#include "extract/lines.h"
#include "model/signature.h"

/* Failures are listed in this order, and within a rank as the text has them. */
typedef enum {
    RANK_CRASH,     /* a signal, a native assertion, a panic */
    RANK_EXCEPTION, /* it may have been caught and logged */
    RANK_TEST,      /* why a test failed */
    RANK_STACK,     /* frames with no header */
    RANK_BUILD,
    RANK_VERDICT, /* only that a test failed */
    RANK_WRAPPER, /* only that a command failed */
    RANK_GUESS,   /* the likeliest line of a failed step */
    RANK_PROSE,
} Rank;

enum { MAX_FRAMES_READ = 96, MAX_FRAMES_KEPT = 40 };

/* Where a frame is, as far as its stack says. */
typedef struct {
    char *frame;
    char *module;
    char *file;
    int line;
} Place;

void place_free(Place *place);

typedef struct Draft Draft;
struct Draft {
    Signature *signature;
    Rank rank;
    gboolean sited;   /* the runtime itself named the first frame as the crash site, so it stays */
    gboolean brief;   /* often pasted with only that frame, so the fingerprint uses no other */
    gboolean leads;   /* a verdict that stands above the details of its test's failure */
    gboolean open;    /* the rest of it lies far ahead, in what its format reads next */
    gboolean sequel;  /* counts only as the rest of an open draft */
    gboolean outer;   /* the managed callers of a crash in native code */
    gboolean wraps;   /* it has a cause, which says more */
    gboolean handled; /* set by the rules: the stack holds a signal handler, so its thread failed */
    gboolean generic; /* its format says that nothing in it is particular to one bug */
    gboolean stock;   /* its header is that of many bugs, so only its callers tell which */
    int log_offset;   /* of the line that says most, from the one being read */
    const char *position; /* of that line in the raw text */
    gboolean prepared;    /* only what its context adds is still to be settled */
    guint depth;          /* frames in the text, kept or not */
    GPtrArray *places;    /* until the rules have chosen the top frame */
    Place *top;   /* the site, if the text names no other; it is no part of the fingerprint */
    Draft *cause; /* owned, and listed before this one */
};

/* `kind` is copied, and may be NULL. */
Draft *draft_new(const char *format, const char *kind, Rank rank);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Takes a name from names.h, and ignores NULL. */
void draft_add_frame(Draft *draft, char *name);
/* Also takes `module`. Groups 1 and 2 of `source` are a path and a line. Either may be NULL. */
void draft_add_placed_frame(Draft *draft, char *name, char *module, const Groups *source);
/* Takes the place. */
void draft_add_place(Draft *draft, Place *place);
void draft_add_frames_of(Draft *draft, const Draft *other);
/* Sets the file's base name, and the line from `line_group`, unless the draft has a file. */
void draft_set_site(Draft *draft, const Groups *groups, int path_group, int line_group);
/* Takes the kind. */
void draft_set_kind(Draft *draft, char *kind);

typedef enum {
    LINE_OTHER,  /* no part of the stack, though that may go on after it */
    LINE_STACK,  /* a frame, or something else that belongs to the stack */
    LINE_ENDING, /* the start of something new */
} StackLine;

typedef StackLine (*ReadStackLine)(const char *line, Draft *draft);

/* Reads and claims a stack that starts within `lead` lines of `from`, and that no more than `gap`
 * other lines in a row interrupt. Returns the offset after its last line, or `from` if it has none.
 */
int draft_read_stack(Draft *draft, Lines *lines, int from, int lead, int gap, ReadStackLine read);
/* The same for a stack that the current line may be in the middle of. Returns its first offset. */
int draft_read_whole_stack(Draft *draft, Lines *lines, int gap, ReadStackLine read);

typedef Draft *(*ReadDraft)(Lines *lines);

/* What the first of `readers` to know the current line reads. They end with NULL. */
Draft *draft_read_first(const ReadDraft *readers, Lines *lines);
