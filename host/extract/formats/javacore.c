/* OpenJ9's javacore files. One that a person asked for holds no failure. */
#include <string.h>

#include "extract/formats/java.h"
#include "extract/formats/openj9.h"
#include "extract/names.h"

enum { HEADER_LINES = 120, THREAD_LEAD = 12, THREAD_GAP = 4 };

static char *signal_of(const Groups *groups, int group)
{
    g_autofree char *decimal = g_strdup_printf(
        "%" G_GUINT64_FORMAT, g_ascii_strtoull(groups->text + groups->start[group], NULL, 16));
    char *name = name_signal(&(Groups){decimal, {0}, {(int)strlen(decimal)}}, 0);
    return name ? name : name_signal(groups, group);
}

static void read_fault(Lines *lines, Draft *draft)
{
    PATTERN(code, "1XHEXCPCODE (?:Signal_Number|Windows_ExceptionCode): (\\w+)");
    PATTERN(method, "1XHEXCPMODULE Compiled method: (\\S+)");
    PATTERN(module, "1XHEXCPMODULE Module: (.+)");
    PATTERN(state, "1XHFLAGS VM flags: ?(\\w+)");
    Signature *signature = draft->signature;
    Groups groups;
    if (lines_seek(lines, 1, HEADER_LINES, &code, &groups))
        signature->kind = signal_of(&groups, 1);
    if (lines_seek(lines, 1, HEADER_LINES, &module, &groups))
        signature->module = name_module(&groups, 1);
    if (lines_seek(lines, 1, HEADER_LINES, &method, &groups)) {
        draft_add_frame(draft, name_java(&groups, 1));
        signature->subsystem = g_strdup("jit");
        draft->sited = TRUE;
        draft->open = FALSE;
    }
    if (lines_seek(lines, 1, HEADER_LINES, &state, &groups))
        openj9_set_state(signature, &groups, 1);
}

static Draft *read_event(Lines *lines, const Groups *event)
{
    PATTERN(runtime, "1CIJAVAVERSION JRE (\\d[\\d.]*) (.*?)(?:\\(build (\\d[\\d._]*)|$)");
    g_autofree char *name = group_text(event, 1);
    Draft *draft = draft_new("openj9", NULL, RANK_CRASH);
    Signature *signature = draft->signature;
    draft->open = TRUE;
    draft->brief = !group_is_set(event, 2);
    if (g_str_equal(name, "gpf"))
        read_fault(lines, draft);
    else if (group_is_set(event, 2))
        signature->kind = name_java(event, 2);
    else
        signature->kind = g_strdup(g_str_equal(name, "abort") ? "SIGABRT" : "assert");
    signature->message = group_text(event, 3);
    Groups groups;
    if (lines_seek(lines, 1, HEADER_LINES, &runtime, &groups)) {
        g_autofree char *platform = group_text(&groups, 2);
        signature->platform = name_platform(platform);
        signature->version = group_text(&groups, group_is_set(&groups, 3) ? 3 : 1);
    }
    return draft;
}

PATTERN(next_thread, "^(?:NULL|1XM|1XE)");

static StackLine read_java_line(const char *line, Draft *draft)
{
    return pattern_find(&next_thread, line, NULL) ? LINE_ENDING
           : java_read_frame(line, draft)         ? LINE_STACK
                                                  : LINE_OTHER;
}

static StackLine read_native_line(const char *line, Draft *draft)
{
    return pattern_find(&next_thread, line, NULL) ? LINE_ENDING : openj9_read_frame(line, draft);
}

static Draft *read_javacore(Lines *lines)
{
    PATTERN(event, "1TISIGINFO Dump Event \"(gpf|abort|traceassert|systhrow|throw"
                   "|uncaught)\"(?:.* Detail \"([\\w/$]+)\"(?: \"(.*)\")?)?");
    PATTERN(current_thread, "1XMCURTHDINFO");
    Groups groups;
    if (pattern_find(&event, lines_get(lines, 0), &groups))
        return read_event(lines, &groups);
    if (!pattern_find(&current_thread, lines_get(lines, 0), NULL))
        return NULL;
    g_autoptr(Draft) java = draft_new("openj9", NULL, RANK_STACK);
    Draft *thread = draft_new("openj9", NULL, RANK_STACK);
    thread->sequel = TRUE;
    int after = draft_read_stack(java, lines, 2, THREAD_LEAD, THREAD_GAP, read_java_line);
    draft_read_stack(thread, lines, after, THREAD_LEAD, THREAD_GAP, read_native_line);
    draft_add_frames_of(thread, java);
    return thread;
}

const Format javacore_format = {(const char *const[]){"1TISIGINFO", "1XMCURTHDINFO", NULL},
                                read_javacore};
