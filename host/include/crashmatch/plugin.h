/* The whole interface between crashmatch and a source plugin. docs/plugins.md lists the events.
 *
 * Threads:   everything runs on the host's loop and must not block, except where a comment says
 *            "off the loop". There, only `log` and `header` may be called.
 * Ownership: the host copies what it is given before a call returns. What it passes to a callback
 *            lasts until that callback returns, unless a comment says otherwise.
 * Versions:  a minor version only appends fields and enum values. The host loads any plugin with
 *            its major version and a minor version no later than its own. "1.1" marks what that
 *            version added. A field that a plugin leaves zero means what it did before.
 */
#ifndef CRASHMATCH_PLUGIN_H
#define CRASHMATCH_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CM_ABI_MAJOR 1
#define CM_ABI_MINOR 1

/* One configuration section. Valid from `start` until `stop` returns. */
typedef struct CmSource CmSource;

/* One piece of work that the host asked for. It lasts until the plugin calls `finish`, or the host
 * cancels it. Either way its timers, requests and extractions end with no further callback, and
 * then what it owns is released. No service calls back before it has returned. */
typedef struct CmTask CmTask;

typedef struct CmHeaders CmHeaders;
typedef struct CmExtraction CmExtraction;

typedef void (*CmCallback)(void *context);

typedef enum { CM_LOG_DEBUG, CM_LOG_INFO, CM_LOG_WARNING, CM_LOG_ERROR } CmLogLevel;

typedef enum {
    CM_DONE,    /* `text` is an action's remote id, a check's finding, or why a webhook
                 * was ignored; it may be NULL */
    CM_MORE,    /* poll again as soon as what was submitted is stored */
    CM_WAIT,    /* the server asked for a pause of `seconds` */
    CM_RETRY,   /* it may work later: the host backs off, for an action at least `seconds` */
    CM_REFUSED, /* it cannot work until a person changes something */
    CM_GONE,    /* the report, comment or file does not exist */
} CmOutcome;

typedef enum {
    CM_ALLOW_ANONYMOUS,   /* requests may go there, without `authorization` */
    CM_ALLOW_CREDENTIALS, /* the source's credentials belong there */
} CmAllowance;

typedef enum {
    CM_CLAIM_REPORTS,  /* `crashmatch triage URL` fetches such an address */
    CM_CLAIM_EVIDENCE, /* a report that links such an address gets what `fetch` finds there */
} CmClaim;

typedef struct {
    size_t size;        /* sizeof(CmRequest); the host reads no further */
    const char *method; /* NULL for GET */
    const char *url;
    const char *const *headers; /* "Name: value", ended by NULL; may be NULL. All but Cookie
                                 * follow a redirect to any allowed origin */
    const char *authorization;  /* dropped when a redirect leaves the first origin */
    const char *body;
    size_t body_length;
    size_t max_bytes;         /* 0 for 64 MiB, or for no limit with a `sink` */
    bool anonymous_redirects; /* drop `authorization` on every redirect */
    CmExtraction *sink;       /* takes a 2xx body; the transfer pauses when it falls behind */
} CmRequest;

typedef struct {
    const char *error; /* why there is no whole answer, or NULL */
    bool permanent;    /* the error is an origin that is not allowed, or a body over `max_bytes` */
    int status;        /* 0 with an error */
    const char *url;   /* after redirects, which the host follows for GET alone */
    const CmHeaders *headers;
    const char *body; /* followed by a NUL; empty when a sink took it */
    size_t body_length;
    int partial_status; /* 1.1: with an error, the status of the answer that had begun, or 0 */
} CmResponse;

typedef void (*CmResponseCallback)(void *context, const CmResponse *response);

/* `evidence` is a JSON object with `body` (the excerpts) and `signatures`. Add `event`, `report`
 * and `id`, and it is an attachment event. `problem`, unless NULL, says what could not be read. */
typedef void (*CmEvidenceCallback)(void *context, const char *evidence, const char *problem);

typedef enum {
    CM_JOB_FAILED, /* the log gets a best guess if no format finds the cause */
    CM_JOB_PASSED, /* the host remembers its lines, which are not the cause when the job fails */
} CmJobResult;

/* A webhook, at /hooks/NAME. */
typedef struct {
    const CmHeaders *headers;
    const char *token; /* the value of the `token` query parameter, or NULL */
    const char *body;  /* followed by a NUL */
    size_t body_length;
} CmDelivery;

typedef enum {
    CM_FIND_COMMENT,   /* the bot's own, holding `marker`: CM_DONE with its id, or with NULL */
    CM_CREATE_COMMENT, /* CM_DONE with its id */
    CM_EDIT_COMMENT,   /* CM_GONE if a person deleted it */
    CM_ADD_LABEL,
    CM_ASSIGN,
    /* 1.1 */
    CM_FIND_ISSUE,   /* the bot's own in `project`, open or closed, whose text holds `marker`:
                      * CM_DONE with its report id, or with NULL */
    CM_CREATE_ISSUE, /* in `project`: CM_DONE with its report id */
    CM_REOPEN_ISSUE,
    CM_CLOSE_AS_DUPLICATE, /* of `duplicate_of` */
    CM_RERUN_FAILED_JOBS,  /* of the run that `report`, a build, is part of. It may be asked
                            * again: CM_DONE at once if that run has been rerun */
} CmActionType;

/* A member of a set of actions. */
#define CM_ACTION(type) ((uint64_t)1 << (type))
#define CM_COMMENT_ACTIONS                                                                         \
    (CM_ACTION(CM_FIND_COMMENT) | CM_ACTION(CM_CREATE_COMMENT) | CM_ACTION(CM_EDIT_COMMENT))
#define CM_ACTIONS_1_0 (CM_COMMENT_ACTIONS | CM_ACTION(CM_ADD_LABEL) | CM_ACTION(CM_ASSIGN))

typedef struct {
    CmActionType type;
    const char *report; /* its id; NULL when an issue is to be found or created */
    const char *url;    /* its address, or NULL */
    const char *comment_id;
    const char *marker; /* the first line of the comment's or the issue's text */
    const char *text;   /* the comment, the issue's body, the label or the login */
    /* 1.1 */
    const char *project;
    const char *title;
    const char *const *labels;    /* of a new issue, ended by NULL; may be NULL */
    const char *const *assignees; /* likewise */
    const char *duplicate_of;     /* a report's id */
    int64_t since; /* the issue to find was not created before this Unix time; 0 if unknown */
} CmAction;

typedef struct {
    uint32_t abi_minor;

    /* Secrets are redacted from the line. */
    void (*log)(CmSource *source, CmLogLevel level, const char *format, ...)
        __attribute__((format(printf, 3, 4)));
    /* Shows a line under `topic` ("backfill", "rate limit") on the dashboard. NULL clears it. */
    void (*status)(CmSource *source, const char *topic, const char *text);

    /* What these return lasts as long as the source. An unset text or secret is NULL, and a list
     * ends with NULL. The options that the host adds to every section can be read too. */
    const char *(*name)(CmSource *source);
    const char *(*option_text)(CmSource *source, const char *name);
    const char *const *(*option_list)(CmSource *source, const char *name);
    int64_t (*option_number)(CmSource *source, const char *name);
    bool (*option_flag)(CmSource *source, const char *name);
    const char *(*secret)(CmSource *source, const char *name);

    /* Lets requests go to the scheme, host and port of `url`. False if it is not an HTTP URL.
     * 1.1: for CM_ALLOW_ANONYMOUS alone, the host may have `*` before its last label. */
    bool (*allow)(CmSource *source, const char *url, CmAllowance allowance);
    /* During `start`: routes the addresses that begin with `prefix` to `fetch`. */
    void (*claim)(CmSource *source, const char *prefix, CmClaim claim);
    /* The stored value of a cursor, or NULL. It lasts until the current callback returns. */
    const char *(*cursor)(CmSource *source, const char *key);
    /* Asks for a poll soon. */
    void (*wake)(CmSource *source);

    /* The task takes `pointer`, and calls `release` on it when it has ended. */
    void (*own)(CmTask *task, void *pointer, CmCallback release);
    /* Ends the task. For a failure, `text` names the cause, and the host logs it. */
    void (*finish)(CmTask *task, CmOutcome outcome, const char *text, int64_t seconds);
    void (*after)(CmTask *task, uint64_t milliseconds, CmCallback callback, void *context);
    /* Calls `work` off the loop, then `done` on it. */
    void (*work)(CmTask *task, CmCallback work, CmCallback done, void *context);
    /* Calls `parse` (which may be NULL) off the loop, then `done` on it, whatever the result. */
    void (*request)(CmTask *task, const CmRequest *request, CmResponseCallback parse,
                    CmResponseCallback done, void *context);
    /* A header's value by its name in any case, or NULL. It lasts as long as `headers`. */
    const char *(*header)(const CmHeaders *headers, const char *name);

    /* Reads a log, or a gzip, zip or tar file of logs, off the loop. The task owns the handle,
     * which `extract_finish` uses up. `name` is for messages. */
    CmExtraction *(*extract_open)(CmTask *task, const char *name);
    void (*extract_feed)(CmExtraction *extraction, const char *bytes, size_t length);
    void (*extract_finish)(CmExtraction *extraction, CmEvidenceCallback done, void *context);

    /* Stores a JSON array of events in one transaction, after those submitted earlier. If that
     * fails, the task's later submissions are dropped and it ends as CM_RETRY. */
    void (*submit)(CmTask *task, const char *events);

    /* 1.1 */
    /* Shows the source as failing under `topic` (an option, a repository) although its polls end
     * well, and logs that once. `text` says what to change, and NULL clears it. */
    void (*problem)(CmSource *source, const char *topic, const char *text);
    /* Before anything is fed: says that this is the main log of a run of `job`, and how that ended.
     * Pass no pull request's log as passed, since its author could hide a later failure. */
    void (*extract_job)(CmExtraction *extraction, const char *job, CmJobResult result);
    /* Logs a line when the task has ended, if all that it submitted was stored. */
    void (*announce)(CmTask *task, const char *line);
} CmHost;

typedef enum {
    CM_OPTION_TEXT,
    CM_OPTION_LIST,
    CM_OPTION_NUMBER,
    CM_OPTION_FLAG,
    CM_OPTION_SECRET,   /* set as NAME_env or NAME_file */
    CM_OPTION_LOCATION, /* text: a URL, or a path from the configuration's folder */
} CmOptionType;

typedef struct {
    const char *name;
    CmOptionType type;
    const char *fallback; /* as a configuration file spells it: 60, false, {"a", "b"}; or NULL */
} CmOption;

typedef enum { CM_MARKUP_PLAIN, CM_MARKUP_MARKDOWN } CmMarkup;

/* Only `start`, `stop` and `poll` are required. `self` is what `start` returned. Each callback
 * that gets a task must see that it is finished; its other arguments last as long as the task. */
typedef struct {
    uint32_t abi_major;
    uint32_t abi_minor;
    const char *name;        /* of the file, less ".so", and of its configuration sections */
    const CmOption *options; /* ended by a NULL name */
    CmMarkup markup;

    /* Reads the options and makes no request. To refuse them, logs why and returns NULL. */
    void *(*start)(const CmHost *host, CmSource *source);
    /* Called when no task is left. */
    void (*stop)(void *self);
    /* Tries the source's access, and submits nothing. */
    void (*check)(void *self, CmTask *task);
    /* Submits a bounded slice of what is new. A source has one poll at a time. */
    void (*poll)(void *self, CmTask *task);
    /* With `linked_from`, submits attachments of that report; without, the report at `url`. */
    void (*fetch)(void *self, CmTask *task, const char *url, const char *linked_from);
    /* A source has one action at a time, and only those in `actions`. */
    void (*publish)(void *self, CmTask *task, const CmAction *action);
    /* Off the loop: is this webhook authentic? If not, it gets 401. */
    bool (*verify)(const void *self, const CmDelivery *delivery);
    /* Handles verified, stored webhooks one at a time. One may come again after a crash. Its
     * Authorization header and `token` are not stored. */
    void (*receive)(void *self, CmTask *task, const CmDelivery *delivery);

    /* 1.1 */
    size_t option_size; /* sizeof(CmOption), so that it can grow */
    uint64_t actions;   /* what `publish` can do, as CM_ACTION bits; 0 for CM_ACTIONS_1_0 */
    /* The header in which `sync --event NAME` hands NAME to `receive`; NULL for X-GitHub-Event. */
    const char *event_header;
} CmPlugin;

/* The one symbol that a plugin exports. */
extern __attribute__((visibility("default"))) const CmPlugin crashmatch_plugin;

#endif
