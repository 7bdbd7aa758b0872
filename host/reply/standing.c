#include "reply/standing.h"

#include "model/versions.h"

char *standing_of(const Report *match, const Report *report, const GPtrArray *signatures)
{
    if (match->kind != REPORT_ISSUE)
        return NULL;
    if (!match->closed_at)
        return g_strdup("open");
    if (match->duplicate_of || match->resolution == RESOLVED_DUPLICATE)
        return g_strdup("closed as a duplicate");
    if (match->resolution == RESOLVED_REJECTED)
        return g_strdup("closed with no fix");
    FixStanding standing = fix_standing(match, report, signatures);
    if (!*standing.fix)
        return g_strdup(match->fixed_by ? "fixed" : "closed");
    if (standing.presence == FIX_UNKNOWN)
        return g_strdup_printf("fixed in %s", standing.fix);
    return g_strdup_printf("fixed in %s; this report is from %s%s", standing.fix, standing.used,
                           standing.presence == FIX_INCLUDED ? ", so possibly a regression" : "");
}
