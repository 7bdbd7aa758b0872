/* Which of a build's signatures are failures of their own. */
#include "extract/causes/distinct.h"

#include "model/text.h"

/* A signature's fingerprint here is its name. */
#define CRASH(name, test_name)                                                                     \
    {                                                                                              \
        .fingerprint = (name), .format = "hotspot", .kind = "SIGSEGV", .test = (test_name)         \
    }
#define THROWN(name, test_name)                                                                    \
    {                                                                                              \
        .fingerprint = (name), .format = "java", .kind = "java.io.EOFException",                   \
        .test = (test_name)                                                                        \
    }
#define VERDICT(name, how, test_name)                                                              \
    {                                                                                              \
        .fingerprint = (name), .format = "test", .class = CLASS_TEST, .kind = (how),               \
        .test = (test_name), .generic = TRUE                                                       \
    }
#define OTHER(name, format_name, failure_class)                                                    \
    {                                                                                              \
        .fingerprint = (name), .format = (format_name), .class = (failure_class),                  \
        .kind = "failure"                                                                          \
    }

static const struct {
    Signature signatures[4];
    const char *failures;
} builds[] = {
    {{VERDICT("verdict", "failure", "CartTest.total"), THROWN("why", "org.shop.CartTest#total")},
     "why"},
    {{VERDICT("other", "failure", "CartTest.subtotal"), THROWN("why", "total")}, "why other"},
    {{VERDICT("failed", "failure", "slow"),
      VERDICT("late", "timeout", "slow"),
      {.fingerprint = "idle", .format = "java"}},
     "late"},
    {{THROWN("logged", NULL), VERDICT("verdict", "failure", "total")}, "verdict"},
    {{THROWN("one", NULL), THROWN("two", NULL), OTHER("guess", "guess", CLASS_BUILD)}, "one two"},
    {{OTHER("guess", "guess", CLASS_BUILD), THROWN("logged", NULL)}, "guess"},
    {{OTHER("guess", "guess", CLASS_BUILD), CRASH("crash", NULL)}, "crash"},
    {{OTHER("first", "build", CLASS_BUILD), OTHER("second", "build", CLASS_BUILD)}, "first"},
    {{OTHER("lost", "agent", CLASS_INFRASTRUCTURE), VERDICT("verdict", "failure", "total")},
     "verdict lost"},
    {{VERDICT("verdict", "failure", "total"), CRASH("crash", NULL)}, "crash"},
    {{VERDICT("a", "failure", "a"), VERDICT("b", "failure", "b"), CRASH("crash", NULL)},
     "crash a b"},
    {{OTHER("title", "prose", CLASS_CRASH)}, ""},
};

static GPtrArray *failures_of(const Signature *signatures)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) none = names_new();
    for (; signatures->fingerprint; signatures++) {
        Signature *signature = g_memdup2(signatures, sizeof *signatures);
        signature->frames = signature->frames ? signature->frames : none;
        signature->references = none;
        g_ptr_array_add(list, signature);
    }
    return distinct_failures(list);
}

static void test_one_failure_for_each_cause(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autoptr(GPtrArray) failures = failures_of(builds[i].signatures);
        g_autoptr(GString) names = g_string_new(NULL);
        for (guint j = 0; j < failures->len; j++)
            g_string_append_printf(names, j ? " %s" : "%s",
                                   ((Signature *)failures->pdata[j])->fingerprint);
        g_assert_cmpstr(names->str, ==, builds[i].failures);
    }
}

static void test_console_and_crash_file_complete_each_other(void)
{
    g_autoptr(GPtrArray) frames = names_new();
    names_add(frames, "weigh");
    Signature twins[] = {CRASH("crash", "total"), CRASH("crash", NULL), {0}};
    twins[1].frames = frames;
    g_autoptr(GPtrArray) failures = failures_of(twins);
    g_assert_cmpuint(failures->len, ==, 1);
    const Signature *crash = failures->pdata[0];
    g_assert_cmpstr(crash->test, ==, "total");
    g_assert_cmpuint(crash->frames->len, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/distinct/one-for-each-cause", test_one_failure_for_each_cause);
    g_test_add_func("/distinct/twins", test_console_and_crash_file_complete_each_other);
    return g_test_run();
}
