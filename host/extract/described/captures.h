/* What the named groups of some patterns have matched. The first capture of a name wins. */
#pragma once

#include "extract/pattern.h"

enum { MAX_CAPTURES = 32 };

typedef struct {
    const char *name;
    const char *text; /* lasts as long as the line that was matched */
    int length;
    int offset; /* of that line */
} Capture;

typedef struct {
    guint count;
    Capture list[MAX_CAPTURES];
} Captures;

void captures_add(Captures *captures, Pattern *pattern, const Groups *groups, int offset);
/* These return NULL if nothing has that name. The caller frees a string. */
const Capture *captures_find(const Captures *captures, const char *name);
char *captures_text(const Captures *captures, const char *name);
/* What a function of names.h makes of the capture. */
char *captures_name(const Captures *captures, const char *name,
                    char *(*spell)(const Groups *groups, int group));
/* 0 if nothing has that name. */
int captures_number(const Captures *captures, const char *name);

/* A template's next `$name`, or NULL. Sets `length` to that of the name. */
const char *template_variable(const char *template, gsize *length);
/* The template with each `$name` replaced, or NULL if one has no capture. */
char *template_fill(const char *template, const Captures *captures);
