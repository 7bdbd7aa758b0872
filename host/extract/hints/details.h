/* What a crash file says of its surroundings, such as the vendor or the heap's size. */
#pragma once

#include "extract/rule_files.h"

typedef struct DetailRules DetailRules;

DetailRules *detail_rules_new(void);
void detail_rules_free(DetailRules *rules);
/* Reads a line whose keyword is "detail". */
gboolean detail_rules_add(DetailRules *rules, const RuleLine *line, GError **error);
gboolean detail_rules_define(const DetailRules *rules, const char *name);
/* The literals of all the rules. */
const GPtrArray *detail_rules_triggers(const DetailRules *rules);

/* What to add to a crash's excerpt for a later line, or NULL if it adds no detail. */
char *details_worth_keeping(const DetailRules *rules, const char *line, const char *excerpt);
/* An excerpt's details by name. Of two rules for a name, the earlier wins. */
GHashTable *details_read(const DetailRules *rules, const char *excerpt);
