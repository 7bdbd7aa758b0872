#include "extract/draft.h"

#include "extract/names.h"

void place_free(Place *place)
{
    g_free(place->frame);
    g_free(place->module);
    g_free(place->file);
    g_free(place);
}

Draft *draft_new(const char *format, const char *kind, Rank rank)
{
    Draft *draft = g_new0(Draft, 1);
    draft->signature = signature_new();
    draft->signature->format = g_strdup(format);
    draft->signature->kind = g_strdup(kind);
    draft->signature->class = rank == RANK_TEST || rank == RANK_VERDICT    ? CLASS_TEST
                              : rank == RANK_BUILD || rank == RANK_WRAPPER ? CLASS_BUILD
                                                                           : CLASS_CRASH;
    draft->rank = rank;
    return draft;
}

void draft_free(Draft *draft)
{
    while (draft) {
        Draft *cause = draft->cause;
        signature_free(draft->signature);
        g_clear_pointer(&draft->places, g_ptr_array_unref);
        g_clear_pointer(&draft->top, place_free);
        g_free(draft);
        draft = cause;
    }
}

void draft_add_frame(Draft *draft, char *name)
{
    GPtrArray *frames = draft->signature->frames;
    draft->depth++;
    /* Recursion counts once, since its depth varies from run to run. */
    gboolean again = frames->len && g_strcmp0(name, frames->pdata[frames->len - 1]) == 0;
    if (name && !again && frames->len < MAX_FRAMES_READ)
        g_ptr_array_add(frames, name);
    else
        g_free(name);
}

void draft_add_place(Draft *draft, Place *place)
{
    if (!draft->places)
        draft->places = g_ptr_array_new_with_free_func((GDestroyNotify)place_free);
    g_ptr_array_add(draft->places, place);
    draft_add_frame(draft, g_strdup(place->frame));
}

void draft_add_placed_frame(Draft *draft, char *name, char *module, const Groups *source)
{
    Place *place = g_new(Place, 1);
    *place = (Place){name, module, source ? name_file(source, 1) : NULL,
                     source ? group_number(source, 2) : 0};
    draft_add_place(draft, place);
}

void draft_add_frames_of(Draft *draft, const Draft *other)
{
    for (guint i = 0; i < other->signature->frames->len; i++)
        draft_add_frame(draft, g_strdup(other->signature->frames->pdata[i]));
}

void draft_set_site(Draft *draft, const Groups *groups, int path_group, int line_group)
{
    if (draft->signature->file || !group_is_set(groups, path_group))
        return;
    draft->signature->file = name_file(groups, path_group);
    draft->signature->line = group_number(groups, line_group);
}

void draft_set_kind(Draft *draft, char *kind)
{
    g_free(draft->signature->kind);
    draft->signature->kind = kind;
}

int draft_read_stack(Draft *draft, Lines *lines, int from, int lead, int gap, ReadStackLine read)
{
    int after = from;
    guint known = draft->signature->frames->len;
    for (int offset = from; offset - after <= (after == from ? lead : gap) ||
                            (draft->signature->frames->len == known && offset - from <= lead);
         offset++) {
        const char *line = lines_get(lines, offset);
        StackLine what =
            line && !g_str_equal(line, EXCERPT_BREAK) ? read(line, draft) : LINE_ENDING;
        if (what == LINE_ENDING)
            break;
        if (what == LINE_STACK) {
            lines_claim(lines, offset);
            after = offset + 1;
        }
    }
    return after;
}

int draft_read_whole_stack(Draft *draft, Lines *lines, int gap, ReadStackLine read)
{
    g_autoptr(Draft) trial = draft_new("", NULL, RANK_STACK);
    int start = 0;
    if (read(lines_get(lines, 0), trial) != LINE_STACK)
        return 0;
    while (start > -MAX_FRAMES_READ && lines_get(lines, start - 1) &&
           read(lines_get(lines, start - 1), trial) == LINE_STACK)
        start--;
    draft_read_stack(draft, lines, start, 0, gap, read);
    return start;
}

Draft *draft_read_first(const ReadDraft *readers, Lines *lines)
{
    for (; *readers; readers++) {
        Draft *draft = (*readers)(lines);
        if (draft)
            return draft;
        lines_drop_claims(lines);
    }
    return NULL;
}
