#include "extract/sighting.h"

#include "extract/collector.h"

Sighting sighting_of(Draft *draft, Lines *lines, const Rules *rules)
{
    if (!draft || rules_match(rules, RULE_IGNORE, lines_get(lines, 0))) {
        draft_free(draft);
        lines_drop_claims(lines);
        return (Sighting){0};
    }
    lines_claim(lines, 0);
    GString *excerpt = g_string_sized_new(MAX_EXCERPT_BYTES / 2);
    lines_commit(lines, excerpt, MAX_EXCERPT_BYTES);
    for (Draft *part = draft; part; part = part->cause) {
        part->position = lines_raw_at(lines, part->log_offset);
        draft_prepare(part, rules);
    }
    return (Sighting){draft, g_string_free(excerpt, FALSE)};
}
