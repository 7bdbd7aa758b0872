#include "patch_functions.h"

static char *functions_in(const char *patch)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    patch_add_functions(names, patch);
    return g_strjoinv(" ", (char **)names->pdata);
}

static void test_definitions(void)
{
    static const char *const cases[][2] = {
        {"static int seal(Ledger *ledger)", "seal"},
        {"seal_all(struct ledger *ledger,", "seal_all"},
        {"const char *ledger_name(void) {", "ledger_name"},
        {"std::vector<int> Ledger::entries(int from) const {", "entries"},
        {"Ledger::~Ledger()", "Ledger"},
        {"    public Map<String, Long> totals(int year) throws IOException {", "totals"},
        {"    internal async Task<int> SealAsync(CancellationToken token)", "SealAsync"},
        {"    async def seal(self):", "seal"},
        {"  def self.sealed?", "sealed"},
        {"    pub(crate) unsafe fn seal<T: Entry>(&self) -> bool {", "seal"},
        {"func (l *Ledger) Seal(at time.Time) error {", "Seal"},
        {"export default async function seal(ledger) {", "seal"},
        {"const seal = async (ledger) => {", "seal"},
        {"  seal(ledger: Ledger): void {", "seal"},
        {"    return seal(ledger)", ""},
        {"    else if (seal(ledger)) {", ""},
        {"    if (sealed) {", ""},
        {"    int total = sum(entries,", ""},
        {"    seal(ledger);", ""},
        {"    ledger.seal(now)", ""},
        {"        first, second(third),", ""},
        {"int seal(Ledger *ledger);", ""},
        {" * Calls seal() at the end.", ""},
        {"# the function seal (see above)", ""},
        {"    throw new SealedException(name +", ""},
        {"    go func() {", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *patch = g_strdup_printf("@@ -1,0 +1 @@\r\n+%s\r\n", cases[i][0]);
        g_autofree char *found = functions_in(patch);
        g_test_message("%s", cases[i][0]);
        g_assert_cmpstr(found, ==, cases[i][1]);
    }
}

static void test_hunks(void)
{
    static const char *const cases[][2] = {
        {"@@ -3,2 +3,2 @@ int seal(void)\n     a();\n-    b();\n+    c();", "seal"},
        {"@@ -3 +3 @@ int seal(void)\n }\n \n int reopen(void)\n {\n+    c();\n", "reopen"},
        {"@@ -3 +3 @@ int seal(void)\n }\n+\n+/* New. */\n+int audit(void)\n+{\n", "audit"},
        {"@@ -3 +3 @@ public final class Ledger {\n-        total = 0;\n", "Ledger"},
        {"@@ -3 +3 @@ def seal():\n-    a\n@@ -9 +9 @@ def seal():\n-    b\n", "seal"},
        {"@@ -3 +3 @@ def seal():\n     a\ndiff --git a/b b/b\n--- a/b\n+++ b/b\n", ""},
        {"@@ \n+\n@@", ""},
        {NULL, ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = functions_in(cases[i][0]);
        g_assert_cmpstr(found, ==, cases[i][1]);
    }
}

static void test_limit(void)
{
    g_autoptr(GString) patch = g_string_new("@@ -0,0 +1,2000 @@\n");
    for (int i = 0; i < 2000; i++)
        g_string_append_printf(patch, "+int step_%d(void)\n", i);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    patch_add_functions(names, patch->str);
    g_assert_cmpuint(names->len, ==, PATCH_MAX_FUNCTIONS);
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add_func("/patch/definitions", test_definitions);
    g_test_add_func("/patch/hunks", test_hunks);
    g_test_add_func("/patch/limit", test_limit);
    return g_test_run();
}
