/* What extraction asks of the rules. docs/signatures.md describes the files. */
#pragma once

#include "extract/format_table.h"
#include "extract/hints/hints.h"
#include "extract/rules.h"

/* Raised when the same text may get another fingerprint. */
#define FINGERPRINT_VERSION 1

typedef enum {
    RULE_SKIP,           /* a frame that is nobody's */
    RULE_HANDLER,        /* it and every frame above it only report the failure */
    RULE_STOP,           /* it and every frame below it only run the test */
    RULE_GENERIC,        /* a kind or message that says nothing of the bug */
    RULE_IGNORE,         /* a line that starts no failure, whatever it holds */
    RULE_INFRASTRUCTURE, /* words that blame the machine or the network */
    RULE_RENAME,         /* a run-specific part of a name */
    RULE_SUBSYSTEM,      /* a frame, file or module, and its subsystem */
    RULE_KINDS,
} RuleKind;

gboolean rules_match(const Rules *rules, RuleKind kind, const char *text);
/* Takes the name, and returns it or its replacement. */
char *rules_rename(const Rules *rules, char *name);
/* NULL if no rule fits. */
const char *rules_subsystem(const Rules *rules, const char *text);
const FormatTable *rules_formats(const Rules *rules);
const Hints *rules_hints(const Rules *rules);
