/* A digest for a terminal, or as Markdown. */
#pragma once

#include <jansson.h>

#include "reply/redact.h"

typedef enum {
    DIGEST_REGRESSED,
    DIGEST_NEW,
    DIGEST_KNOWN,
    DIGEST_INFRASTRUCTURE,
    DIGEST_PULL_REQUEST,
    DIGEST_UNEXPLAINED,
    DIGEST_GROUPS,
} DigestGroup;

/* As the JSON spells them. */
extern const char *const digest_group_names[DIGEST_GROUPS];

/* The caller frees the text. */
char *digest_write(const json_t *digest, gboolean markdown, Redactor *redactor);
