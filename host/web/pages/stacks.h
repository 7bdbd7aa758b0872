/* Two stacks, side by side. The caller owns the results. */
#pragma once

#include "model/signature.h"

/* How many of the two signatures' frames line up. Either may be NULL. */
guint stacks_shared_frames(const Signature *left, const Signature *right);
/* Rows of {"left", "right", "same"}, as in a diff. A side is null, or has a frame's `name`, its
 * `place` from 1, and whether the other stack has it `elsewhere`. */
json_t *stacks_align(const Signature *left, const Signature *right);
/* A list of {"name", "shared"}, which says whether `other` has each frame anywhere. */
json_t *stacks_frames(const Signature *signature, const Signature *other);
