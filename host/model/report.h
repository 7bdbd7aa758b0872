/* An issue, mail thread, failed build or merged change. docs/history.md describes each field.
 * Unknown strings are NULL, unknown times are 0, and lists are never NULL. */
#pragma once

#include "model/decision.h"
#include "model/signature.h"

/* The first line of all that the bot writes begins so. Its comments are never evidence. */
#define MARKER_START "<!-- crashmatch "
#define COMMENT_MARKER MARKER_START "-->"

typedef enum { REPORT_ISSUE, REPORT_THREAD, REPORT_BUILD, REPORT_CHANGE } ReportKind;
typedef enum { ROLE_UNKNOWN, ROLE_NONE, ROLE_MEMBER, ROLE_WRITE } Role;
typedef enum { UNRESOLVED, RESOLVED_FIXED, RESOLVED_DUPLICATE, RESOLVED_REJECTED } Resolution;

typedef enum { RESULT_UNSTATED, RESULT_FAILED, RESULT_PASSED } RunResult;

/* A comment or an attachment. */
typedef struct {
    char *id; /* unique within its report, and never NULL */
    gboolean attachment;
    char *name;
    char *url;
    char *link; /* the address in the report's text that it was fetched for */
    char *author;
    Role role;
    gboolean bot;
    gboolean private;
    gint64 created_at;
    gint64 updated_at;
    char *body;
    char *evidence;
    GPtrArray *signatures;
    GPtrArray *claims; /* ids of the issues whose Known Issue block matches it */
} Piece;

typedef struct {
    ReportKind kind;
    char *id;
    char *project;
    char *source; /* the configuration section that submitted it */
    char *url;
    char *title;
    char *body;
    char *evidence;
    char *author;
    Role role;
    gboolean bot;
    gboolean private;
    gint64 created_at;
    gint64 updated_at;
    gint64 triaged_at;
    gint64 closed_at;

    GPtrArray *labels;
    GPtrArray *components;
    GPtrArray *assignees;
    Resolution resolution;
    char *duplicate_of;
    GPtrArray *references;
    GPtrArray *versions;
    GPtrArray *fix_versions;
    char *version_line;
    char *fixed_by; /* the id of the change that closed it */

    GPtrArray *files;
    GPtrArray *functions;
    char *commit;
    char *parent;

    RunResult result; /* a build that does not say has failed */
    char *branch;     /* for a pull request, its base */
    int attempt;
    gboolean fork; /* built from a stranger's code */
    char *job;
    char *machine;
    char *platform;
    char *commit_range;
    char *pull_request;

    GPtrArray *decisions;

    /* What the bot did to it, which learning and scoring must not take for people's work. */
    gboolean bot_commented;
    GPtrArray *bot_components;
    GPtrArray *bot_assignees;

    char *rules;           /* in an export, the digest of the rules that made its signatures */
    json_t *failure_ids;   /* and the ids of their failures; else NULL */
    GPtrArray *signatures; /* of the title and body */
    GPtrArray *claims;
    GPtrArray *pieces; /* oldest first */
} Report;

/* Finds a report as its audience may see it, or returns NULL. The caller unrefs it. */
typedef Report *(*ReportLookup)(const char *id, void *context);

Piece *piece_new(void);
void piece_free(Piece *piece);
/* Sets the fields whose keys `object` has. */
gboolean piece_read(Piece *piece, const json_t *object, GError **error);
json_t *piece_to_json(const Piece *piece);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Piece, piece_free)

Report *report_new(void);
Report *report_ref(Report *report);
void report_unref(Report *report);
Report *report_copy(const Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_unref)

/* Sets the fields whose keys `object` has, and merges its comments and attachments by id. */
gboolean report_read(Report *report, const json_t *object, GError **error);
/* Reads one history line. */
Report *report_from_line(const char *line, gsize length, GError **error);
json_t *report_to_json(const Report *report);
/* The same, less the body, the comments and the attachments. */
json_t *report_head_to_json(const Report *report);

/* Whether projects commonly give that name to the branch that they develop on. */
gboolean is_usual_main_branch(const char *name);

Piece *report_find_piece(const Report *report, const char *id);
/* Takes the piece, in place of any with its id. */
void report_put_piece(Report *report, Piece *piece);
void report_remove_private_pieces(Report *report);
/* The distinct signatures of the report and its pieces, less bots' comments. They stay the
 * report's; the caller unrefs the list. */
GPtrArray *report_all_signatures(const Report *report);
const char *report_kind_name(ReportKind kind);

/* Replaces `*id`, which may be NULL, if it is a number in that project. Returns whether it was. */
gboolean id_rename_project(char **id, const char *project, const char *to);
