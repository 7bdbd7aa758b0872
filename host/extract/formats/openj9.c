/* OpenJ9's "Unhandled exception" blocks and its assertions. */
#include "extract/formats/openj9.h"

#include <string.h>

#include "extract/names.h"

enum { BLOCK_LINES = 120, BLOCK_GAP = 70, STACK_GAP = 2, ASSERTION_LINES = 4 };

#define ADDRESS "(?:0x[0-9A-Fa-f]+|<hex>)"

PATTERN(type_line, "(?:Type=([A-Za-z ]+?)|((?:Segmentation|Bus|Floating point) error"
                   "|Illegal instruction|Unhandled trap|Abort))"
                   "(?: vmState=(?:0x([0-9A-Fa-f]{1,16})|<hex>)|(?= Compiled_method=))");
PATTERN(trace_assertion,
        "\\*\\* ASSERTION FAILED \\*\\*.*? at ((?:[A-Za-z]:)?[^:]+):(\\d+):? ?(.*)");
PATTERN(jit_assertion, "Assertion failed at ((?:[A-Za-z]:)?[^: ]+):(\\d+): ?(.*)");
PATTERN(return_address, "Invalid JIT return address");

StackLine openj9_read_frame(const char *line, Draft *draft)
{
    PATTERN(frame,
            "(?:(?<![^ `])((?:[A-Za-z_~][^ ]*?)(?:\\+" ADDRESS
            ")?) )?\\((?:[\\w.]+:\\d+, )?" ADDRESS " \\[([^\\]]+?)\\+(?:(0x\\w+)|<hex>)\\]\\)");
    PATTERN(end, "-{20}|JVMDUMP|Unhandled exception");
    Groups groups;
    if (!pattern_find(&frame, line, &groups))
        return pattern_find(&end, line, NULL) ? LINE_ENDING : LINE_OTHER;
    /* A word with no offset is the end of the line's prefix. */
    g_autofree char *symbol = group_text(&groups, 1);
    if (symbol &&
        (strstr(symbol, "+0x") || strstr(symbol, "+<hex>") || g_str_has_prefix(symbol, "_Z")))
        draft_add_frame(draft, name_native(&groups, 1));
    else if (line[groups.start[2]] != '<')
        draft_add_frame(draft, name_unsymbolised(&groups, 2, 3));
    return LINE_STACK;
}

void openj9_set_state(Signature *signature, const Groups *groups, int group)
{
    static const char *const subsystems[] = {NULL, "vm", "gc", "vm", "vm", "jit", "vm", "vm", "vm"};
    if (!group_is_set(groups, group) || signature->vm_state)
        return;
    guint32 state = (guint32)g_ascii_strtoull(groups->text + groups->start[group], NULL, 16);
    guint32 part = state >> 16;
    signature->vm_state = g_strdup_printf("0x%08x", state);
    if (!signature->subsystem)
        signature->subsystem = g_strdup(part < G_N_ELEMENTS(subsystems) ? subsystems[part]
                                        : part == 0x20 || part == 0x40  ? "criu"
                                                                        : NULL);
}

static void set_jit(Signature *signature)
{
    g_free(signature->subsystem);
    signature->subsystem = g_strdup("jit");
}

/* The lines between the signal's type and its backtrace. */
typedef struct {
    char *compiling;
    char *symbol;
    char *system;
    guint64 counter;
    guint64 base;
} Block;

static guint64 hexadecimal(const Groups *groups, int group)
{
    return g_ascii_strtoull(groups->text + groups->start[group], NULL, 16);
}

static gboolean read_block_line(const char *line, Block *block, Draft *draft)
{
    PATTERN(field,
            "\\b(Compiled_method|Method_being_compiled|Module|Module_base_address|Symbol|Target"
            "|CPU|RIP|EIP|PC|NIP|IAR|psw|ExceptionAddress)=(\\S*)");
    Signature *signature = draft->signature;
    Groups groups = {0};
    gboolean found = FALSE;
    for (gsize length = strlen(line); pattern_find_in(&field, line, length, groups.end[0], &groups);
         found = TRUE) {
        g_autofree char *key = group_text(&groups, 1);
        if (!group_is_set(&groups, 2))
            continue;
        if (g_str_equal(key, "Compiled_method") && !draft->sited) {
            draft_add_frame(draft, name_java(&groups, 2));
            draft->sited = TRUE;
            set_jit(signature);
        } else if (g_str_equal(key, "Method_being_compiled") && !block->compiling) {
            block->compiling = name_java(&groups, 2);
            set_jit(signature);
        } else if (g_str_equal(key, "Module") && !signature->module) {
            groups.end[2] = (int)length;
            signature->module = name_module(&groups, 2);
        } else if (g_str_equal(key, "Module_base_address") && !block->base) {
            block->base = hexadecimal(&groups, 2);
        } else if (g_str_equal(key, "Symbol") && !block->symbol) {
            block->symbol = name_native(&groups, 2);
        } else if (g_str_equal(key, "Target") && !block->system) {
            block->system = g_strndup(line + groups.end[2], 16);
        } else if (g_str_equal(key, "CPU") && !signature->platform) {
            g_autofree char *both =
                g_strjoin(" ", block->system ? block->system : "", line + groups.start[2], NULL);
            signature->platform = name_platform(both);
        } else if (!block->counter && (strlen(key) <= 3 || *key == 'E') &&
                   !g_str_equal(key, "CPU")) {
            block->counter = hexadecimal(&groups, 2);
        }
    }
    return found;
}

static void read_block(Lines *lines, Draft *draft)
{
    PATTERN(backtrace, "Stack Backtrace");
    Signature *signature = draft->signature;
    Block block = {0};
    for (int offset = 0, last = 0; offset < BLOCK_LINES && offset - last < BLOCK_GAP; offset++) {
        const char *line = lines_get(lines, offset);
        if (!line || g_str_equal(line, EXCERPT_BREAK) ||
            (offset && pattern_find(&type_line, line, NULL)))
            break;
        if (lines_take(lines, offset, &backtrace, NULL)) {
            draft_read_stack(draft, lines, offset + 1, STACK_GAP, STACK_GAP, openj9_read_frame);
            break;
        }
        if (read_block_line(line, &block, draft)) {
            lines_claim(lines, offset);
            last = offset;
        }
    }
    if (!signature->frames->len)
        draft_add_frame(draft, g_steal_pointer(&block.symbol));
    if (!signature->frames->len && signature->module && block.base && block.counter > block.base)
        draft_add_frame(draft, g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", signature->module,
                                               block.counter - block.base));
    draft_add_frame(draft, block.compiling);
    g_free(block.symbol);
    g_free(block.system);
}

static void read_assertion(Draft *draft, const Groups *groups)
{
    PATTERN(tracepoint, "((?:j9|omr)[a-z]+)(?:\\(\\w*)?\\.\\d+ ");
    draft_set_kind(draft, g_strdup("assert"));
    draft_set_site(draft, groups, 1, 2);
    group_fill(groups, 3, &draft->signature->message);
    Groups found;
    if (pattern_find(&tracepoint, groups->text, &found))
        group_fill(&found, 1, &draft->signature->module);
}

/* The JIT says why its assertion failed on the line before the method that it was compiling. */
static void add_detail(Lines *lines, const Groups *header, Signature *signature)
{
    PATTERN(compiling, "(?:^| )compiling \\S+ at level");
    for (int offset = 1; offset < ASSERTION_LINES && signature->message; offset++) {
        const char *detail = lines_unprefixed(lines, offset, header);
        if (detail && !strstr(detail, "VMState: ") &&
            lines_take(lines, offset + 1, &compiling, NULL)) {
            g_autofree char *condition = signature->message;
            signature->message = g_strconcat(condition, ": ", detail, NULL);
            lines_claim(lines, offset);
            return;
        }
    }
}

static Draft *read_openj9(Lines *lines)
{
    PATTERN(state, "VMState: 0x([0-9A-Fa-f]+)");
    PATTERN(method, "(?:Compiled_method|Method_being_compiled)=\\w");
    const char *line = lines_get(lines, 0);
    g_autoptr(Draft) draft = draft_new("openj9", NULL, RANK_CRASH);
    Signature *signature = draft->signature;
    draft->brief = TRUE;
    Groups groups;
    if (pattern_find(&type_line, line, &groups)) {
        int type = group_is_set(&groups, 1) ? 1 : 2;
        signature->kind = name_signal(&groups, type);
        group_fill(&groups, type, &signature->kind);
        openj9_set_state(signature, &groups, 3);
        read_block(lines, draft);
    } else if (pattern_find(&trace_assertion, line, &groups)) {
        read_assertion(draft, &groups);
    } else if (pattern_find(&jit_assertion, line, &groups)) {
        read_assertion(draft, &groups);
        set_jit(signature);
        add_detail(lines, &groups, signature);
        if (lines_seek(lines, 1, ASSERTION_LINES, &state, &groups))
            openj9_set_state(signature, &groups, 1);
    } else if (pattern_find(&return_address, line, &groups)) {
        signature->kind = g_strdup("assert");
        signature->message = group_text(&groups, 0);
        set_jit(signature);
        if (lines_seek(lines, 1, ASSERTION_LINES, &trace_assertion, &groups))
            read_assertion(draft, &groups);
    } else if (pattern_find(&method, line, NULL)) {
        read_block(lines, draft);
    } else {
        draft->rank = RANK_STACK;
        draft_read_whole_stack(draft, lines, STACK_GAP, openj9_read_frame);
    }
    return signature->kind || signature->frames->len ? g_steal_pointer(&draft) : NULL;
}

const Format openj9_format = {
    (const char *const[]){"vmState=", "ASSERTION FAILED", "Assertion failed at",
                          "Invalid JIT return", "ompiled_method=", "being_compiled=", " [libj9",
                          " [j9vm", " [j9jit", " [j9gc", NULL},
    read_openj9,
};
