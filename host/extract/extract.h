/* Text to signatures. Nothing here does I/O, and any thread may call it. `known` may be NULL. */
#pragma once

#include "extract/known_issues.h"
#include "extract/rules.h"
#include "model/report.h"

typedef struct {
    GPtrArray *signatures; /* most important first */
    GString *excerpts;     /* bounded, valid UTF-8; extracting them gives the same failures */
    GPtrArray *claims;     /* ids of the Known Issues that match */
    GPtrArray *problems;   /* what could not be read, and limits reached: a message each */
    gboolean unreadable;   /* one of the problems is a binary file or a damaged archive */
    char *digest;          /* if one was asked for: at most 22 KB of ASCII */
} Findings;

/* What a log's source knows of it. */
typedef struct {
    gboolean failed;            /* so it gets a guess if no format finds the cause */
    const char *passing_digest; /* of the job's last passing log, whose lines are not the cause */
    gboolean make_digest;
    gboolean pasted; /* a person wrote the text, so where it stops says nothing */
} LogFacts;

void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* Points `bytes` at the next block, which lasts until the next call. Returns its length, 0 at the
 * end, or -1 on failure. */
typedef gssize (*ReadBlock)(void *context, const void **bytes);

/* Reads a log, or a gzip, zip or tar file of logs, in bounded memory. `name` is for messages, and
 * `facts` may be NULL. */
Findings *extract_stream(const Rules *rules, const KnownIssues *known, const char *name,
                         const LogFacts *facts, ReadBlock read, void *context);

/* Replaces the signatures and claims of a report's title and body, keeping a plugin's own. */
void extract_head(const Rules *rules, const KnownIssues *known, Report *report);
/* The same for a comment, or for an attachment's excerpts. `report` may be NULL. */
void extract_piece_of(const Rules *rules, const KnownIssues *known, const Report *report,
                      Piece *piece);
/* The head and every piece. */
void extract_report(const Rules *rules, const KnownIssues *known, Report *report);

/* When a report says that a VM crashed and holds no usable trace, the name of the file that would
 * settle it, such as "hs_err_pid*.log". Otherwise NULL. */
const char *missing_crash_file(const Report *report);
