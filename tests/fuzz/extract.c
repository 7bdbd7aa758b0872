/* Any bytes as a log give well-formed findings, and the same ones however they are cut into blocks.
 * Run it from the project's root, where the rules are. */
#include <stdint.h>

#include "extract/extract.h"
#include "model/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const uint8_t *data;
    size_t left;
    size_t block;
} Blocks;

static gssize read_block(void *context, const void **bytes)
{
    Blocks *blocks = context;
    size_t length = MIN(blocks->left, blocks->block);
    *bytes = blocks->data;
    blocks->data += length;
    blocks->left -= length;
    return (gssize)length;
}

static void check_texts(const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        g_assert_true(g_utf8_validate(texts->pdata[i], -1, NULL));
}

static json_t *checked_signatures(const Rules *rules, const KnownIssues *known, Blocks blocks,
                                  gboolean *whole)
{
    const LogFacts facts = {.failed = blocks.left % 2 == 1, .make_digest = blocks.left % 3 == 0};
    g_autoptr(Findings) findings =
        extract_stream(rules, known, "input", &facts, read_block, &blocks);
    g_assert_true(g_utf8_validate_len(findings->excerpts->str, findings->excerpts->len, NULL));
    check_texts(findings->problems);
    for (guint i = 0; i < findings->signatures->len; i++) {
        const Signature *signature = findings->signatures->pdata[i];
        g_assert_true(signature->format && signature->fingerprint);
        g_assert_true(g_utf8_validate(signature->summary, -1, NULL));
        check_texts(signature->frames);
    }
    *whole &= findings->problems->len == 0;
    return signatures_to_json(findings->signatures);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Rules *rules;
    if (!rules) {
        GError *error = NULL;
        rules = rules_load("config", NULL, &error);
        g_assert_no_error(error);
    }
    g_autofree char *body = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(KnownIssues) known = known_issues_new();
    g_autoptr(GPtrArray) unrelated = names_new();
    if (known_issue_block_present(body))
        known_issues_add(known, "known", body, unrelated, NULL);

    gboolean whole = TRUE;
    json_auto_t *at_once = checked_signatures(rules, known, (Blocks){data, size, size}, &whole);
    json_auto_t *in_blocks =
        checked_signatures(rules, NULL, (Blocks){data, size, 1 + size % 97}, &whole);
    g_assert_true(!whole || json_equal(at_once, in_blocks));
    return 0;
}
