/* Hides the configured secrets, and whatever looks like a credential. Any thread may use it. */
#pragma once

#include <glib.h>

typedef struct Redactor Redactor;

Redactor *redactor_new(void);
void redactor_free(Redactor *redactor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Redactor, redactor_free)

void redactor_add_secret(Redactor *redactor, const char *secret);
/* Returns valid UTF-8, which the caller frees. Redact a text before splitting or cutting it, since
 * a secret is known by what stands around it. */
char *redact(Redactor *redactor, const char *text);
/* Whether the word's first place in the text, which may be NULL, is within a secret. */
gboolean redactor_hides_word(Redactor *redactor, const char *text, const char *word);
