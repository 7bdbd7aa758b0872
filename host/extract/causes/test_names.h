/* Finds a test under another spelling: runners leave out its package or file, and differ in what
 * they put between the parts. */
#pragma once

#include <glib.h>

typedef struct TestNames TestNames;

TestNames *test_names_new(void);
void test_names_free(TestNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestNames, test_names_free)

/* The first value of a name stays. A NULL test is ignored. */
void test_names_add(TestNames *names, const char *test, void *value);
/* The value of a name that ends with `test`, or that `test` ends with, or else NULL. */
void *test_names_find(const TestNames *names, const char *test);
