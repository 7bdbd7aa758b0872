/* From a report to its advice and the text of its comment. */
#include "engine/state.h"

#include "extract/causes/distinct.h"
#include "model/text.h"
#include "reply/comment.h"

Triage *advise_triage(Adviser *adviser, const Report *report)
{
    Triage *triage = matcher_triage(adviser->matcher, report, adviser->now);
    matcher_explain(adviser->matcher, triage, report, adviser->now, store_lookup, &adviser->view);
    return triage;
}

/* The build as if it had only this failure. A log's Known Issues go with its first failure. */
static Report *with_one_failure(const Report *build, const Signature *signature)
{
    Report *alone = report_copy(build);
    Piece *log = piece_new();
    log->id = g_strdup("failure");
    log->attachment = TRUE;
    g_ptr_array_add(log->signatures, signature_copy(signature));
    for (guint i = 0; i < build->pieces->len; i++) {
        const Piece *piece = build->pieces->pdata[i];
        const Signature *first = piece->signatures->len ? piece->signatures->pdata[0] : signature;
        for (guint j = 0;
             g_str_equal(first->fingerprint, signature->fingerprint) && j < piece->claims->len; j++)
            names_add(log->claims, piece->claims->pdata[j]);
    }
    g_ptr_array_set_size(alone->signatures, 0);
    g_ptr_array_set_size(alone->pieces, 0);
    g_ptr_array_add(alone->pieces, log);
    return alone;
}

static void advise_failures(Adviser *adviser, const Report *build, Advice *advice)
{
    g_autoptr(GPtrArray) signatures = report_failures(build);
    for (guint i = 0; i < MIN(signatures->len, ADVICE_MAX_FAILURES); i++) {
        g_autoptr(Report) alone = with_one_failure(build, signatures->pdata[i]);
        g_ptr_array_add(advice->triages, advise_triage(adviser, alone));
    }
}

Advice *advise(Adviser *adviser, const Report *report, const Triage *triage)
{
    Advice *advice = advice_new();
    if (report->kind == REPORT_BUILD)
        advise_failures(adviser, report, advice);
    if (advice->triages->len == 0) {
        g_autofree char *stored = triage_serialise(triage);
        g_ptr_array_add(advice->triages, triage_deserialise(stored));
    }
    if (report->kind == REPORT_ISSUE)
        advice->wanted_file = g_strdup(missing_crash_file(report));
    g_autoptr(Reply) reply = store_reply(adviser->view.store, report->id);
    advice->help = reply->wants_help;
    return advice;
}

char *advise_write(Engine *engine, const Policy *policy, const Report *report, const char *project,
                   const Advice *advice, const Recurrences *recurrences)
{
    StoreView view = {engine->store, audience_of(report)};
    g_autoptr(Project) home = store_project(engine->store, report->project);
    g_autoptr(Policy) fallback = policy ? NULL : policy_new(NULL);
    const CommentParts draft = {.report = report,
                                .advice = advice,
                                .recurrences = recurrences,
                                .project = project,
                                .new_issue_url =
                                    home->private <= report->private ? home->new_issue_url : NULL,
                                .policy = policy ? policy : fallback,
                                .redactor = engine->redactor,
                                .lookup = store_lookup,
                                .lookup_context = &view};
    return comment_write(&draft);
}
