#include "web/pages/stacks.h"

#include "model/text.h"

/* Extraction keeps fewer, but a plugin's own signature may have any number. */
enum { MOST_FRAMES = 100 };

/* [i][j] is the longest common subsequence of the frames from i and from j. */
typedef guint8 Lengths[MOST_FRAMES + 1][MOST_FRAMES + 1];

static guint depth(const Signature *signature)
{
    return signature ? MIN(signature->frames->len, MOST_FRAMES) : 0;
}

static gboolean has_frame(const Signature *signature, const char *frame)
{
    return signature &&
           g_ptr_array_find_with_equal_func(signature->frames, frame, g_str_equal, NULL);
}

static gboolean are_same(const Signature *left, guint i, const Signature *right, guint j)
{
    return i < depth(left) && j < depth(right) &&
           g_str_equal(left->frames->pdata[i], right->frames->pdata[j]);
}

static void measure(const Signature *left, const Signature *right, Lengths lengths)
{
    for (guint i = depth(left); i-- > 0;)
        for (guint j = depth(right); j-- > 0;)
            lengths[i][j] = are_same(left, i, right, j) ? lengths[i + 1][j + 1] + 1
                                                        : MAX(lengths[i + 1][j], lengths[i][j + 1]);
}

guint stacks_shared_frames(const Signature *left, const Signature *right)
{
    Lengths lengths = {{0}};
    measure(left, right, lengths);
    return lengths[0][0];
}

static json_t *side(const Signature *signature, guint place, const Signature *other, gboolean same)
{
    const char *frame = signature->frames->pdata[place];
    return json_pack("{so si sb}", "name", text_to_json(frame), "place", place + 1, "elsewhere",
                     !same && has_frame(other, frame));
}

json_t *stacks_align(const Signature *left, const Signature *right)
{
    Lengths lengths = {{0}};
    measure(left, right, lengths);
    json_t *rows = json_array();
    for (guint i = 0, j = 0; i < depth(left) || j < depth(right);) {
        gboolean same = are_same(left, i, right, j);
        /* Two frames that differ share a row if that costs no later match. */
        gboolean both =
            i < depth(left) && j < depth(right) && (same || lengths[i + 1][j + 1] == lengths[i][j]);
        gboolean left_alone =
            !both && i < depth(left) && (j == depth(right) || lengths[i + 1][j] == lengths[i][j]);
        json_t *first = both || left_alone ? side(left, i++, right, same) : NULL;
        json_t *second = left_alone ? NULL : side(right, j++, left, same);
        json_array_append_new(
            rows, json_pack("{so? so? sb}", "left", first, "right", second, "same", same));
    }
    return rows;
}

json_t *stacks_frames(const Signature *signature, const Signature *other)
{
    json_t *frames = json_array();
    for (guint i = 0; i < depth(signature); i++) {
        const char *frame = signature->frames->pdata[i];
        json_array_append_new(frames, json_pack("{so sb}", "name", text_to_json(frame), "shared",
                                                has_frame(other, frame)));
    }
    return frames;
}
