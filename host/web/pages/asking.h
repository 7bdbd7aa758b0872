/* What a query and a pasted log share: the matcher is asked about a text that is not stored. */
#pragma once

#include "web/pages/visit.h"
#include "web/question.h"

void asking_extract(const Visit *visit, Report *report);
/* Waits for the answer, and sets `matcher_busy`, `area`, `project`, `triage` and `comment`. */
void asking_add_answer(json_t *json, const Visit *visit, Question *question, Patience patience,
                       GError **error);
