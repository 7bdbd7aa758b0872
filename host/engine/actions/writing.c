/* What the kinds of action share when they write. */
#include "engine/actions/actions.h"

#include "model/error.h"

const Policy *tracker_policy(Engine *engine, const char *project)
{
    g_autoptr(Project) home = store_project(engine->store, project);
    const Policy *policy = engine_policy(engine, home->source);
    return policy && policy->can_publish ? policy : NULL;
}

gboolean tracker_check_able(const Policy *policy, CmActionType action, const char *project,
                            GError **error)
{
    if (!policy || !policy_offers(policy, action))
        return fail(error, ERROR_INPUT, "no configured source can do that in %s", project);
    return policy->post || fail(error, ERROR_INPUT,
                                "the source %s is on a dry run: set post = true", policy->source);
}

gboolean may_show_in(Engine *engine, const Report *report, const char *project)
{
    g_autoptr(Project) home = store_project(engine->store, project);
    return report->private <= home->private;
}

Venue venue_in(const char *project, const Policy *policy, StoreView *view)
{
    return (Venue){.project = project,
                   .backlinks = policy->backlinks,
                   .lookup = store_lookup,
                   .lookup_context = view};
}

Writer writer_with_marker(Engine *engine, const Policy *policy, Dispatch *dispatch,
                          const char *name)
{
    Writer writer = {g_string_new(NULL), policy->markup, engine->redactor};
    dispatch->action.marker = dispatch_keep(dispatch, markup_named_marker(policy->markup, name));
    write_words(&writer, "%s\n", dispatch->action.marker);
    return writer;
}

void dispatch_set_text(Dispatch *dispatch, Writer *writer)
{
    dispatch->action.text = dispatch_keep(dispatch, g_strchomp(g_string_free(writer->text, FALSE)));
}

Triage *finished_triage(Engine *engine, const char *report)
{
    g_autoptr(Reply) reply = store_reply(engine->store, report);
    return reply->triage && !reply->pending ? triage_deserialise(reply->triage) : NULL;
}

static gboolean leads_with(const Triage *triage, const char *fingerprint)
{
    return triage && triage->signatures->len &&
           g_strcmp0(((const Signature *)triage->signatures->pdata[0])->fingerprint, fingerprint) ==
               0;
}

Triage *triage_of_failure(Store *store, const char *build, const char *fingerprint)
{
    g_autoptr(Reply) reply = store_reply(store, build);
    g_autoptr(Triage) whole = reply->triage ? triage_deserialise(reply->triage) : NULL;
    if (leads_with(whole, fingerprint))
        return g_steal_pointer(&whole);
    g_autoptr(Advice) advice = advice_deserialise(reply->advice);
    for (guint i = 0; i < advice->triages->len; i++)
        if (leads_with(advice->triages->pdata[i], fingerprint))
            return triage_ref(advice->triages->pdata[i]);
    return NULL;
}
