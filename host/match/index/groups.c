#include "match/index/groups.h"

static DuplicateLink *link_at(const Matcher *matcher, guint32 offset)
{
    return offset ? pool_at(matcher->texts, offset) : NULL;
}

static void join(Matcher *matcher, guint32 first, guint32 second)
{
    guint32 kept = group_of(matcher, first);
    guint32 merged = group_of(matcher, second);
    if (kept == merged)
        return;
    guint32 size = group_size(matcher, kept) + group_size(matcher, merged);
    if (group_size(matcher, kept) < group_size(matcher, merged)) {
        merged = kept;
        kept = group_of(matcher, second);
    }
    Record *large = record_at(matcher, kept);
    Record *small = record_at(matcher, merged);
    guint32 after_large = large->group ? large->next : kept;
    large->next = small->group ? small->next : merged;
    small->next = after_large;
    large->group = kept;
    large->group_size = size;
    for (guint32 member = large->next; member != after_large;) {
        record_at(matcher, member)->group = kept;
        member = record_at(matcher, member)->next;
    }
}

/* Links are listed newest first, which breaks a tie in time. */
static gboolean stands(const Matcher *matcher, const Record *record, const DuplicateLink *link)
{
    if (!link->same || link->slot == LINK_SLOT_OUTCOME)
        return (gboolean)link->same;
    gboolean newer = TRUE;
    for (const DuplicateLink *other = link_at(matcher, record->links); other;
         other = link_at(matcher, other->next)) {
        newer = newer && other != link;
        if (other->target == link->target && !other->same && other->time + newer > link->time)
            return FALSE;
    }
    return TRUE;
}

static void apply_links(Matcher *matcher, guint32 number)
{
    Record *record = record_at(matcher, number);
    record->original = 0;
    for (const DuplicateLink *link = link_at(matcher, record->links); link;
         link = link_at(matcher, link->next)) {
        if (!stands(matcher, record, link))
            continue;
        join(matcher, number, link->target);
        if (!record->original || link->slot == LINK_SLOT_OUTCOME)
            record->original = link->target;
    }
}

static void regroup(Matcher *matcher, guint32 number)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 member = number; record_at(matcher, member)->group;) {
        g_array_append_val(members, member);
        record_at(matcher, member)->group = 0;
        member = record_at(matcher, member)->next;
    }
    for (guint i = 0; i < members->len; i++)
        apply_links(matcher, g_array_index(members, guint32, i));
}

static gboolean remove_link(Matcher *matcher, Record *record, guint32 slot)
{
    for (guint32 *at = &record->links; *at; at = &link_at(matcher, *at)->next) {
        if (link_at(matcher, *at)->slot == slot) {
            *at = link_at(matcher, *at)->next;
            return TRUE;
        }
    }
    return FALSE;
}

void groups_set_link(Matcher *matcher, guint32 record, DuplicateLink link)
{
    gboolean may_split = remove_link(matcher, record_at(matcher, record), link.slot);
    if (link.target && link.target != record) {
        guint32 offset = pool_append(matcher->texts, sizeof link / sizeof(guint32));
        link.next = record_at(matcher, record)->links;
        *link_at(matcher, offset) = link;
        record_at(matcher, record)->links = offset;
        may_split |= !link.same;
    }
    if (may_split)
        regroup(matcher, record);
    apply_links(matcher, record);
}
