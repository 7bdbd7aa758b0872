#include "extract/causes/distinct.h"

#include <string.h>

#include "extract/causes/fold.h"
#include "extract/causes/test_names.h"
#include "extract/pattern.h"

/* What a signature says of why its build failed, the most telling first. */
typedef enum {
    TELLS_CRASH,
    TELLS_WHY_A_TEST_FAILED,
    TELLS_BUILD_ERROR,
    TELLS_TEST_TIMED_OUT,
    TELLS_TEST_FAILED,
    TELLS_INFRASTRUCTURE,
    TELLS_PERHAPS, /* a guess, a build tool's summary, an exception that may have been caught */
    TELLS_LITTLE,
    TELLS_NOTHING,
} Telling;

static gboolean is_exception(const Signature *signature)
{
    return !g_str_has_prefix(signature->kind, "SIG") &&
           strpbrk(signature->kind, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static gboolean is_guess(const Signature *signature)
{
    return g_str_equal(signature->format, "guess");
}

static Telling telling_of(const Signature *signature)
{
    if (g_str_equal(signature->format, "prose"))
        return TELLS_NOTHING;
    if (signature->class == CLASS_INFRASTRUCTURE)
        return TELLS_INFRASTRUCTURE;
    if (!signature->kind)
        return TELLS_LITTLE;
    if (is_guess(signature) ||
        (signature->class == CLASS_CRASH && is_exception(signature) && !signature->test))
        return signature->generic ? TELLS_LITTLE : TELLS_PERHAPS;
    if (signature->class == CLASS_BUILD)
        return signature->generic ? TELLS_PERHAPS : TELLS_BUILD_ERROR;
    if (signature->class == CLASS_CRASH && !is_exception(signature))
        return TELLS_CRASH;
    if (!signature->generic)
        return TELLS_WHY_A_TEST_FAILED;
    return g_str_equal(signature->kind, "timeout") ? TELLS_TEST_TIMED_OUT : TELLS_TEST_FAILED;
}

static int compare_telling(const void *first, const void *second)
{
    return (int)telling_of(*(Signature *const *)first) -
           (int)telling_of(*(Signature *const *)second);
}

/* A console names a crash's test and its first frame, and the crash file has the other frames. */
static void complete_from(Signature *failure, const Signature *twin)
{
    if (!failure->test)
        failure->test = g_strdup(twin->test);
    if (twin->frames->len > failure->frames->len) {
        g_ptr_array_unref(failure->frames);
        failure->frames = g_ptr_array_ref(twin->frames);
    }
}

/* Every text of a failed build gets a guess. The console's stands furthest down in its text. */
static const Signature *best_guess(const GPtrArray *signatures)
{
    const Signature *best = NULL;
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *signature = signatures->pdata[i];
        if (is_guess(signature) && (!best || signature->log_line > best->log_line))
            best = signature;
    }
    return best;
}

static GPtrArray *copy_each_once(const GPtrArray *signatures)
{
    GPtrArray *copies = signatures_new();
    g_autoptr(GHashTable) by_fingerprint = g_hash_table_new(g_str_hash, g_str_equal);
    const Signature *guess = best_guess(signatures);
    for (guint i = 0; i < signatures->len; i++) {
        const Signature *signature = signatures->pdata[i];
        if (is_guess(signature) && signature != guess)
            continue;
        Signature *copy = g_hash_table_lookup(by_fingerprint, signature->fingerprint);
        if (copy) {
            complete_from(copy, signature);
        } else {
            g_ptr_array_add(copies, copy = signature_copy(signature));
            g_hash_table_insert(by_fingerprint, copy->fingerprint, copy);
        }
    }
    return copies;
}

/* What the failures kept so far account for. */
typedef struct {
    const Signature *first;
    TestNames *tests;
    gboolean classes[CLASS_INFRASTRUCTURE + 1];
} Account;

static gboolean is_explained(const Account *account, const Signature *signature)
{
    Telling telling = telling_of(signature);
    if (telling == TELLS_NOTHING || !account->first)
        return telling == TELLS_NOTHING;
    if (telling == TELLS_CRASH)
        return signature->generic && test_names_find(account->tests, signature->test);
    if (telling == TELLS_BUILD_ERROR || telling == TELLS_INFRASTRUCTURE)
        return account->classes[signature->class];
    if (telling == TELLS_PERHAPS && telling_of(account->first) == TELLS_PERHAPS)
        return !is_exception(signature) || !is_exception(account->first);
    /* An outage in one step or text does not account for an exception that ends another. */
    if (telling == TELLS_PERHAPS && signature->class == CLASS_CRASH &&
        telling_of(account->first) == TELLS_INFRASTRUCTURE)
        return may_tell_of_outage(signature);
    return telling >= TELLS_PERHAPS || test_names_find(account->tests, signature->test);
}

/* A crash file does not name its test. It is the only one that failed, if that gives no other
 * reason. */
static void give_crash_its_test(GPtrArray *failures)
{
    PATTERN(died, "(?i)crash|abort|seg(?:mentation )?fault|signal|exit code|exit value");
    if (failures->len != 2)
        return;
    Signature *crash = failures->pdata[0], *verdict = failures->pdata[1];
    if (telling_of(crash) != TELLS_CRASH || crash->test ||
        telling_of(verdict) != TELLS_TEST_FAILED ||
        (verdict->message && !pattern_find(&died, verdict->message, NULL)))
        return;
    crash->test = g_steal_pointer(&verdict->test);
    g_ptr_array_remove_index(failures, 1);
}

GPtrArray *distinct_failures(const GPtrArray *signatures)
{
    g_autoptr(GPtrArray) candidates = copy_each_once(signatures);
    g_ptr_array_sort(candidates, compare_telling);
    g_autoptr(TestNames) tests = test_names_new();
    Account account = {.tests = tests};
    GPtrArray *failures = signatures_new();
    for (guint i = 0; i < candidates->len; i++) {
        Signature *signature = candidates->pdata[i];
        if (is_explained(&account, signature))
            continue;
        g_ptr_array_add(failures, g_steal_pointer(&candidates->pdata[i]));
        account.first = failures->pdata[0];
        account.classes[signature->class] = TRUE;
        test_names_add(tests, signature->test, signature);
    }
    give_crash_its_test(failures);
    return failures;
}

GPtrArray *report_failures(const Report *report)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, report->signatures, NULL, NULL);
    for (guint i = 0; i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (!piece->bot)
            g_ptr_array_extend(all, piece->signatures, NULL, NULL);
    }
    return distinct_failures(all);
}
