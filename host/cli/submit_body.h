/* Files as one tar stream, which is made as it is read. */
#pragma once

#include <glib.h>

typedef struct SubmitBody SubmitBody;

/* Checks that each path is readable. "-" is standard input. */
SubmitBody *submit_body_new(char **paths, GError **error);
void submit_body_free(SubmitBody *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SubmitBody, submit_body_free)

/* Returns how many bytes it gave: 0 at the end, or -1 with `error` set. */
gssize submit_body_read(SubmitBody *body, char *bytes, gsize room, GError **error);
