#include "match/failures/issues.h"

#include "model/text.h"

enum { LONGEST_CHAIN = 8 };

static gboolean is_visible_issue(const Matcher *matcher, guint32 number, guint32 asker)
{
    const Record *record = record_at(matcher, number);
    const Record *own = record_at(matcher, asker);
    if (!record->order || record->kind != REPORT_ISSUE)
        return FALSE;
    if (!own->order || own->kind != REPORT_ISSUE)
        return TRUE;
    return record->created != own->created ? record->created < own->created
                                           : record->order < own->order;
}

static guint32 visible_original(const Matcher *matcher, guint32 number, guint32 asker)
{
    for (guint step = 0; step < LONGEST_CHAIN; step++) {
        const Record *record = record_at(matcher, number);
        if (asker && record->original == asker)
            return 0;
        if (!is_visible_issue(matcher, record->original, asker))
            break;
        number = record->original;
    }
    return number;
}

/* The oldest open issue comes first, and then the last to be closed on its merits. */
static gint64 precedence(const Record *issue)
{
    if (!issue->closed)
        return (3LL << 32) - issue->created;
    return (issue->resolution == RESOLVED_DUPLICATE ? 0 : 1LL << 32) + issue->closed;
}

typedef struct {
    const Matcher *matcher;
    guint32 asker;
    guint32 *issues;
    guint count;
    guint tied;
} Gathering;

static void gather(Gathering *gathering, guint32 number)
{
    const Matcher *matcher = gathering->matcher;
    guint32 issue = is_visible_issue(matcher, number, gathering->asker)
                        ? visible_original(matcher, number, gathering->asker)
                        : 0;
    if (!issue || gathering->count == MAX_FAILURE_ISSUES ||
        chosen_has((Chosen){gathering->issues, gathering->count}, issue))
        return;
    guint place = gathering->count++;
    for (; place > gathering->tied; place--) {
        guint32 above = gathering->issues[place - 1];
        if (precedence(record_at(matcher, above)) >= precedence(record_at(matcher, issue)))
            break;
        gathering->issues[place] = above;
    }
    gathering->issues[place] = issue;
}

static void gather_shown(Gathering *gathering, guint32 number, guint32 cluster)
{
    const Occurrence *occurrence = occurrence_at(&gathering->matcher->catalogue, number);
    if (occurrence->cluster == cluster)
        gather(gathering, occurrence->issue);
}

guint failure_issues(const Matcher *matcher, guint32 failure, guint32 asker, guint32 *issues)
{
    const Catalogue *catalogue = &matcher->catalogue;
    Gathering gathering = {matcher, asker, NULL, 0, 0};
    gathering.issues = issues;
    for (guint32 each = failure; each; each = cluster_at(catalogue, each)->next_merged)
        gather(&gathering, cluster_at(catalogue, each)->tied_issue);
    /* A person's choice stands first while it is open. */
    gathering.tied = gathering.count && !record_at(matcher, issues[0])->closed;
    for (guint32 each = failure; each; each = cluster_at(catalogue, each)->next_merged) {
        const Cluster *cluster = cluster_at(catalogue, each);
        gather_shown(&gathering, cluster->first_issue, each);
        for (guint32 age = 0; age < MIN(cluster->issues.count, ISSUE_LIST_DEPTH); age++)
            gather_shown(&gathering,
                         list_recent(matcher->lists, &cluster->issues, age, ISSUE_LIST_DEPTH),
                         each);
    }
    return gathering.count;
}

guint32 failure_issue(const Matcher *matcher, guint32 failure, guint32 asker)
{
    guint32 issues[MAX_FAILURE_ISSUES];
    return failure_issues(matcher, failure, asker, issues) ? issues[0] : 0;
}

static gboolean has_fix(const Record *issue)
{
    return issue->closed && issue->resolution <= RESOLVED_FIXED && !issue->original;
}

FixPresence fix_in_run(const Matcher *matcher, guint32 number, const Run *run)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Record *issue = record_at(matcher, number);
    if (!has_fix(issue) || !run->line || record_at(matcher, run->record)->project != issue->project)
        return FIX_UNKNOWN;
    guint32 fix = entry_of(catalogue, entry_of(catalogue, number).fixed_by).commit;
    guint32 landed = fix ? commit_at(catalogue, fix)->first_seen : issue->closed + 1;
    if (run->time <= issue->closed || run_age(catalogue, run) < landed)
        return FIX_LACKED;
    /* A pull request may have been branched before the fix. */
    if (!run_is_on_branch(run))
        return FIX_UNKNOWN;
    guint32 branch = commit_at(catalogue, fix)->branch;
    gboolean landed_here =
        branch ? branch == line_at(catalogue, run->line)->branch : run_is_on_main(catalogue, run);
    return landed_here ? FIX_INCLUDED : FIX_LACKED;
}

FixPresence fix_in_report(const Matcher *matcher, guint32 number, const Report *report,
                          const GPtrArray *signatures)
{
    const Catalogue *catalogue = &matcher->catalogue;
    const Record *record = record_at(matcher, number);
    guint32 fixes = entry_of(catalogue, number).fixes;
    if (fixes && has_fix(record)) {
        g_autoptr(Report) issue = report_new();
        issue->id = g_strdup(record_id(matcher, number));
        issue->project = g_strdup(registry_name(&matcher->trackers, record->project));
        fixes_unpack(issue, registry_name(&catalogue->names, fixes));
        FixPresence presence = fix_standing(issue, report, signatures).presence;
        if (presence != FIX_UNKNOWN)
            return presence;
    }
    return fix_in_run(matcher, number,
                      run_of_record(catalogue, registry_find(&matcher->records, report->id)));
}
