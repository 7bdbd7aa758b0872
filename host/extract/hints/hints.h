/* Rules that say what kind of crash a signature is, and what to send or try. */
#pragma once

#include "extract/hints/details.h"
#include "model/signature.h"

typedef struct Hints Hints;

Hints *hints_new(void);
void hints_free(Hints *hints);
/* Whether the line is one for `hints_read`. */
gboolean hints_know(const RuleLine *line);
gboolean hints_read(Hints *hints, const RuleLine *line, GError **error);
/* Fails if the file's last hint is not whole. */
gboolean hints_end_file(Hints *hints, GError **error);
const DetailRules *hints_detail_rules(const Hints *hints);

/* Gives a finished signature the details of its excerpt, which may be NULL, and its hint. */
void hints_explain(const Hints *hints, Signature *signature, const char *excerpt);
