/* A format as a file describes it. docs/formats.md has the syntax. */
#pragma once

#include "extract/draft.h"

typedef enum { NAMES_PLAIN, NAMES_NATIVE, NAMES_JAVA, NAMES_DOTNET } NameStyle;

/* Reads a stack that starts within `lead` lines of `from`, and returns the offset after it. */
typedef int (*ReadStack)(Draft *draft, Lines *lines, int from, int lead);

typedef struct {
    ReadStack read;    /* set for a stack that is written in C, which has nothing else */
    GPtrArray *frames; /* of Pattern */
    GPtrArray *places;
    char *function; /* a template, for a name that is in several groups */
    NameStyle names;
    gboolean innermost_last;
    int gap;
} StackShape;

typedef enum { STEP_FIND, STEP_GOTO, STEP_UNLESS, STEP_CAUSE, STEP_TAKE, STEP_FRAMES } StepKind;

typedef struct {
    StepKind kind;
    gboolean needed;
    int reach; /* in lines, and negative for those before */
    Pattern *pattern;
    const StackShape *stack;
} Step;

typedef enum { TEMPLATE_KIND, TEMPLATE_MESSAGE, TEMPLATE_TEST, TEMPLATE_FIELDS } TemplateField;

typedef struct {
    char *name;
    gboolean own; /* the user's, and not shipped */
    GPtrArray *triggers;
    GPtrArray *headers; /* of Pattern */
    GPtrArray *ends;
    GArray *steps;
    GPtrArray *templates[TEMPLATE_FIELDS];
    StackShape stack;
    Rank rank;
    int class; /* a FailureClass, or -1 for its rank's */
    gboolean generic;
    gboolean stock;
    gboolean leads;
} Description;

/* Reads the failure that starts on the current line, claiming its lines, or returns NULL. */
Draft *description_read(const Description *description, Lines *lines);

/* The stack of that name among those written in C, or NULL. */
const StackShape *coded_stack(const char *name);
