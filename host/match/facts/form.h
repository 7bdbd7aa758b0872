/* Tells what a reporter wrote from what an issue template gave them. */
#pragma once

#include "match/facts/payload.h"

typedef struct {
    /* The start of the text, less headings, unticked boxes, comments and empty answers. */
    char *written;
    char *component; /* the answer to a field that asks for it, or NULL */
} Form;

/* `text` may be NULL. */
Form form_read(const char *text);
/* Adds the answer about the component to a filing, straight after the title's terms. */
void form_describe(const Form *form, GByteArray *payload, TermSet *terms);
void form_clear(Form *form);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Form, form_clear)
