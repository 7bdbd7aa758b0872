/* A CODEOWNERS file. */
#pragma once

#include <glib.h>

typedef struct Codeowners Codeowners;

/* Skips lines that it cannot read, as GitHub does. */
Codeowners *codeowners_parse(const char *text);
void codeowners_free(Codeowners *codeowners);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Codeowners, codeowners_free)

/* The logins on the last line that matches `path`, less teams and mail addresses, or NULL if no
 * line does. The list stays the file's. */
const GPtrArray *codeowners_of(const Codeowners *codeowners, const char *path);
