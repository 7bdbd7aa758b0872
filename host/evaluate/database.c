#include "evaluate/database.h"

#include "evaluate/scorecard.h"
#include "match/replay.h"
#include "store/inbox.h"
#include "store/store.h"

typedef struct {
    Replay *public_replay;
    Replay *private_replay; /* NULL unless there is a private issue to judge */
    gint64 done, total;
    Progress progress;
    gboolean given_up;
} Evaluation;

static void score_public(Report *report, const Triage *triage, void *scorecard)
{
    scorecard_add(scorecard, report, triage);
}

static void score_private(Report *report, const Triage *triage, void *scorecard)
{
    if (report->private)
        scorecard_add(scorecard, report, triage);
}

static gboolean replay_report(Report *report, void *context)
{
    Evaluation *evaluation = context;
    if (evaluation->private_replay)
        replay_add(evaluation->private_replay, report);
    if (!report->private) {
        report_remove_private_pieces(report);
        replay_add(evaluation->public_replay, report);
    }
    evaluation->given_up =
        !progress_tell(evaluation->progress, ++evaluation->done, evaluation->total);
    return !evaluation->given_up;
}

json_t *evaluate_database(Store *store, Weights *weights, Progress progress, GError **error)
{
    g_autoptr(GPtrArray) projects = store_projects(store);
    g_autoptr(Scorecard) scorecard = scorecard_new();
    g_autoptr(Replay) public_replay = replay_new(weights, projects, score_public, scorecard);
    g_autoptr(Replay) private_replay = inbox_has_private_issue(store)
                                           ? replay_new(weights, projects, score_private, scorecard)
                                           : NULL;
    Evaluation evaluation = {.public_replay = public_replay,
                             .private_replay = private_replay,
                             .total = inbox_report_count(store),
                             .progress = progress};
    store_each_report(store, AUDIENCE_PRIVATE, replay_report, &evaluation);
    return store_check(store, error) && !evaluation.given_up ? scorecard_result(scorecard) : NULL;
}
