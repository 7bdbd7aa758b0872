#include "engine/failure_table.h"

#include "engine/state.h"
#include "match/failures/changes.h"
#include "model/timestamp.h"
#include "reply/recurrences.h"
#include "store/corrections.h"
#include "store/failures.h"
#include "store/occurrences.h"

enum { CHANGES_PER_SLICE = 256 };

typedef struct {
    const StoreView *view;
    gboolean ids_may_change;
} Slice;

static void place(const char *report, guint32 fingerprint, const char *id, void *context)
{
    const Slice *slice = context;
    g_autofree char *lost =
        store_place_occurrence(slice->view, report, fingerprint, id, slice->ids_may_change);
    if (lost)
        store_drop_empty_failure(slice->view->store, slice->view->audience, lost);
}

/* Earlier builds learn that their failure has an issue now, or is flaky. */
static void change(const Failure *failure, void *context)
{
    const StoreView *view = ((const Slice *)context)->view;
    if (!failure->occurrences)
        store_drop_empty_failure(view->store, view->audience, failure->id);
    else if (store_put_failure(view->store, view->audience, failure))
        store_pend_builds_of_failure(view->store, view->audience, failure->id,
                                     timestamp_now() - RECURRENCE_DAYS * SECONDS_PER_DAY);
}

guint failure_table_advance(const StoreView *view, Matcher *matcher)
{
    /* While text is extracted again, old and new signatures of one failure may not meet. The
     * rebuild that follows sorts them by the ids that they kept. */
    Slice slice = {view, !renewal_is_under_way(view->store)};
    return matcher_visit_changes(matcher, CHANGES_PER_SLICE,
                                 &(ChangeVisitor){place, change, &slice});
}
