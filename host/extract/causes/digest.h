/* What a passing log holds, in a few kilobytes: hashes of its failures' fingerprints, of its
 * alarming lines and of its last lines. Words with digits in them do not count. */
#pragma once

#include <glib.h>

typedef struct Digest Digest;

Digest *digest_new(void);
/* A text that `digest_to_text` did not write gives an empty digest. */
Digest *digest_from_text(const char *text);
char *digest_to_text(const Digest *digest);
void digest_free(Digest *digest);

void digest_add_line(Digest *digest, const char *line);
void digest_add_failure(Digest *digest, const char *fingerprint);
/* A NULL digest has nothing. */
gboolean digest_has_line(const Digest *digest, const char *line);
gboolean digest_has_failure(const Digest *digest, const char *fingerprint);
