#include "web/actions.h"

#include "engine/decisions.h"
#include "engine/requests.h"
#include "model/error.h"
#include "model/text.h"
#include "model/timestamp.h"
#include "store/failures.h"
#include "store/tracker_requests.h"
#include "store/trends.h"
#include "web/form.h"
#include "web/pages/parts.h"
#include "web/search/named_reports.h"

/* A report, and one of its failures if the action is about one. */
typedef struct {
    char *report;
    char *fingerprint;
} Subject;

static void subject_clear(Subject *subject)
{
    g_free(subject->report);
    g_free(subject->fingerprint);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static gboolean find_failure(Store *store, const char *id, Subject *subject, GError **error)
{
    g_autoptr(Failure) failure = store_failure(store, AUDIENCE_PRIVATE, id);
    if (!failure)
        return fail(error, ERROR_INPUT, "%s is not a stored failure", id);
    if (subject->report)
        subject->fingerprint = trends_fingerprint_in(store, failure->id, subject->report);
    else
        subject->report =
            store_failure_anchor(store, AUDIENCE_PRIVATE, failure->id, &subject->fingerprint);
    return subject->fingerprint || fail(error, ERROR_INPUT, "%s does not show the failure %s",
                                        subject->report ? subject->report : "what is stored", id);
}

static gboolean read_subject(Store *store, const GString *form, Subject *subject, GError **error)
{
    g_autofree char *report = form_text(form, "report");
    g_autofree char *failure = form_text(form, "failure");
    if (!report && !failure)
        return fail(error, ERROR_INPUT, "\"report\" or \"failure\" is needed");
    subject->report = report ? only_report_named_by(store, report, NULL, error) : NULL;
    return (!report || subject->report) &&
           (!failure || find_failure(store, failure, subject, error));
}

/* It is a failure's id or its page's address, or what names a report. */
static gboolean read_target(Store *store, const GString *form, const Subject *subject,
                            Subject *target, GError **error)
{
    g_autofree char *text = form_text(form, "target");
    if (!text)
        return fail(error, ERROR_INPUT, "\"target\" is needed");
    g_auto(GStrv) address = g_regex_split_simple("/failure\\?id=([\\w-]+)", g_strstrip(text), 0, 0);
    g_autoptr(Failure) failure =
        store_failure(store, AUDIENCE_PRIVATE, address[0] && address[1] ? address[1] : text);
    if (failure)
        return find_failure(store, failure->id, target, error);
    g_autoptr(Report) head = store_head(store, subject->report);
    target->report = only_report_named_by(store, text, head ? head->project : NULL, error);
    return target->report != NULL;
}

/* The id of the subject's failure, which by default is its report's first. */
static char *failure_of(Store *store, const Subject *subject, GError **error)
{
    if (subject->fingerprint)
        return trends_failure_in(store, subject->report, subject->fingerprint);
    g_autoptr(GPtrArray) failures =
        store_failures_of_report(store, AUDIENCE_PRIVATE, subject->report);
    if (failures->len)
        return g_strdup(((Failure *)failures->pdata[0])->id);
    fail(error, ERROR_INPUT, "%s shows no failure", subject->report);
    return NULL;
}

/* A decision that could have no effect is a slip. */
static gboolean check_failures(Store *store, DecisionType type, const Subject *subject,
                               const Subject *target, GError **error)
{
    if (type == DECISION_SAME || type == DECISION_DIFFERENT)
        return TRUE;
    g_autofree char *own = failure_of(store, subject, error);
    if (!own || type != DECISION_MERGE)
        return own != NULL;
    g_autofree char *other = failure_of(store, target, error);
    return other && (!g_str_equal(own, other) ||
                     fail(error, ERROR_INPUT, "those two failures are already one"));
}

static json_t *outcome(const char *action, const char *report, const char *key)
{
    return json_pack("{ss so so}", "action", action, "report", part_text(report), "key",
                     part_text(key));
}

static json_t *decide(Engine *engine, DecisionType type, const GString *form, const char *by,
                      GError **error)
{
    Store *store = engine_store(engine);
    g_auto(Subject) subject = {0};
    g_auto(Subject) target = {0};
    gboolean has_target = type != DECISION_SPLIT && type != DECISION_MUTE;
    if (!read_subject(store, form, &subject, error) ||
        (has_target && !read_target(store, form, &subject, &target, error)) ||
        !check_failures(store, type, &subject, &target, error))
        return NULL;
    const Decision decision = {.type = type,
                               .fingerprint = subject.fingerprint,
                               .target = target.report,
                               .target_fingerprint = target.fingerprint,
                               .by = (char *)by,
                               .time = timestamp_now()};
    g_autofree char *key = decision_key(&decision);
    return engine_decide(engine, subject.report, &decision, error)
               ? outcome(decision_names[type], subject.report, key)
               : NULL;
}

static json_t *file_issue(Engine *engine, const GString *form, const char *by, GError **error)
{
    g_autofree char *failure = form_text(form, "failure");
    if (!failure) {
        fail(error, ERROR_INPUT, "\"failure\" is needed");
        return NULL;
    }
    return engine_request_issue(engine, failure, by, error)
               ? outcome(REQUEST_FILE, NULL, REQUEST_FILE)
               : NULL;
}

/* The bot learns from the decision, whatever the tracker keeps of the closing. */
static json_t *close_duplicate(Engine *engine, const GString *form, const char *by, GError **error)
{
    Store *store = engine_store(engine);
    g_auto(Subject) subject = {0};
    g_auto(Subject) target = {0};
    if (!read_subject(store, form, &subject, error) ||
        !read_target(store, form, &subject, &target, error) ||
        !engine_request_closing_as_duplicate(engine, subject.report, target.report, by, error))
        return NULL;
    json_t *decided = decide(engine, DECISION_SAME, form, by, error);
    json_object_set_new(decided, "action", json_string(REQUEST_CLOSE));
    return decided;
}

static gboolean undo_closing(Engine *engine, const char *report, const char *key, GError **error)
{
    json_auto_t *closing = tracker_requests_find(engine_store(engine), REQUEST_CLOSE, report);
    g_autofree char *target = text_from_json(json_object_get(closing, "target"));
    g_autofree char *closing_key =
        target ? decision_key(&(Decision){.type = DECISION_SAME, .target = target}) : NULL;
    return g_strcmp0(key, closing_key) != 0 ||
           engine_withdraw_closing(engine, report, target, error);
}

static gboolean undo(Engine *engine, const GString *form, GError **error)
{
    g_autofree char *key = form_text(form, "key");
    gboolean filing = g_strcmp0(key, REQUEST_FILE) == 0;
    g_autofree char *subject = form_text(form, filing ? "failure" : "report");
    if (!subject || !key)
        return fail(error, ERROR_INPUT, "\"key\" and \"%s\" are needed",
                    filing ? "failure" : "report");
    if (filing)
        return engine_withdraw_issue(engine, subject, error);
    g_autofree char *report = only_report_named_by(engine_store(engine), subject, NULL, error);
    return report && undo_closing(engine, report, key, error) &&
           engine_undo_decision(engine, report, key, error);
}

json_t *action_perform(Engine *engine, const GString *form, const char *by, GError **error)
{
    g_autofree char *action = form_text(form, "action");
    for (DecisionType type = 0; decision_names[type]; type++)
        if (g_strcmp0(action, decision_names[type]) == 0)
            return decide(engine, type, form, by, error);
    if (g_strcmp0(action, REQUEST_FILE) == 0)
        return file_issue(engine, form, by, error);
    if (g_strcmp0(action, REQUEST_CLOSE) == 0)
        return close_duplicate(engine, form, by, error);
    if (g_strcmp0(action, "undo") == 0)
        return undo(engine, form, error) ? outcome("undo", NULL, NULL) : NULL;
    fail(error, ERROR_INPUT,
         "\"action\" must be same, different, merge, split, tie, mute, file, close or undo");
    return NULL;
}
