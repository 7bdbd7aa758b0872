/* What a writer says in their own words. */
#pragma once

/* A copy of `text` less its code, quotations and struck-out words, in Markdown, Jira's markup or
 * plain mail. The caller frees it. */
char *prose_of(const char *text);
