#include "store/announce.h"

#include <stdio.h>

static void log_message(const char *text)
{
    g_message("%s", text);
}

static void log_warning(const char *text)
{
    g_warning("%s", text);
}

static void print(const char *text)
{
    fputs(text, stdout);
    fflush(stdout);
}

void announce(Store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_after_commit(store, log_message, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void announce_warning(Store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_after_commit(store, log_warning, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void announce_output(Store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_after_commit(store, print, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
