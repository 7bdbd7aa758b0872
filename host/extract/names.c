#include "extract/names.h"

#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MANGLED_NAME = 1024 };

static char *unless_empty(GString *name)
{
    return g_string_free(name, name->len == 0);
}

static const char *skip_brackets(const char *at, char open, char close)
{
    for (int depth = 0; *at;) {
        depth += *at == open ? 1 : *at == close && at[-1] != '-' ? -1 : 0;
        at++;
        if (depth == 0)
            break;
    }
    return at;
}

static char *demangled(char *symbol)
{
    const char *start = symbol + (g_str_has_prefix(symbol, "__Z") ? 1 : 0);
    if (!g_str_has_prefix(start, "_Z") && !g_str_has_prefix(start, "_R"))
        return symbol;
    g_autofree char *mangled = g_strndup(start, MIN(strcspn(start, " +@("), LONGEST_MANGLED_NAME));
    char *plain = cplus_demangle(mangled, DMGL_AUTO);
    if (!plain)
        return symbol;
    g_free(symbol);
    symbol = g_strdup(plain);
    free(plain);
    return symbol;
}

/* Rust names a method `<Type as Trait>::method`, and old tools leave its escapes in. */
static char *plain_rust(char *symbol)
{
    static const char *const escapes[][2] = {
        {"_$LT$", "<"}, {"$LT$", "<"},  {"$GT$", ">"},  {"$u20$", " "}, {"$RF$", "&"},
        {"$C$", ","},   {"$u27$", "'"}, {"$u7b$", "{"}, {"$u7d$", "}"}, {"..", "::"}};
    PATTERN(qualified,
            "^<&?(?:'\\w+ )?(?:mut |dyn )?([\\w:]+).*?(?: as .*?)?>(?=::[^<>]*(?:::<.*)?$)");
    PATTERN(crate_hash, "(?<=\\w)\\[[0-9a-f]+\\](?=::)");
    GString *name = g_string_new(symbol);
    if (strstr(symbol, "$LT$") || strstr(symbol, "$u7b$"))
        for (gsize i = 0; i < G_N_ELEMENTS(escapes); i++)
            g_string_replace(name, escapes[i][0], escapes[i][1], 0);
    g_free(symbol);
    char *plain = pattern_replace(&crate_hash, g_string_free(name, FALSE), "");
    return pattern_replace(&qualified, plain, "$1");
}

static const char *append_operator(GString *name, const char *at)
{
    PATTERN(symbol, "^(?:\\(\\)|\\[\\]| (?:new|delete)(?: ?\\[\\])?|[-+*/%^&|~!=<>,]{1,3}(?!0x))");
    Groups groups;
    int length = pattern_find(&symbol, at, &groups) ? groups.end[0] : 0;
    g_string_append_len(name, at, length);
    return at + length;
}

char *name_native(const Groups *groups, int group)
{
    PATTERN(tail, "^ ?(?:const|volatile|\\[clone|\\+|at |from |in )");
    PATTERN(suffix, "(?:\\.(?:part|isra|constprop|cold|lto_priv|localalias|llvm)\\b[.\\w]*"
                    "|::h[0-9a-f]{16}\\w*|::)$");
    static const char anonymous[] = "(anonymous namespace)::";
    g_autofree char *symbol = group_text(groups, group);
    if (!symbol)
        return NULL;
    symbol = demangled(symbol);
    if ((*symbol == '-' || *symbol == '+') && symbol[1] == '[')
        return g_strndup(symbol, skip_brackets(symbol + 1, '[', ']') - symbol);
    if (*symbol == '<' || strchr(symbol, '$'))
        symbol = plain_rust(symbol);
    /* Swift's closure goes by the function that holds it. */
    PATTERN(closure, "#\\d+ (?:.* )?in (?=[A-Za-z_])");
    Groups found;
    const char *start =
        symbol + (strchr(symbol, '#') && pattern_find(&closure, symbol, &found) ? found.end[0] : 0);
    GString *name = g_string_new(NULL);
    for (const char *at = start; *at && *at != '+' && *at != '@';) {
        if (g_ascii_isalnum(*at) || *at == '_') {
            g_string_append_c(name, *at++);
        } else if (g_str_has_suffix(name->str, "operator")) {
            gsize before = name->len;
            at = append_operator(name, at);
            if (name->len == before)
                break;
        } else if (g_str_has_prefix(at, anonymous)) {
            at += strlen(anonymous);
        } else if (*at == '<' || *at == '[') {
            at = skip_brackets(at, *at, *at == '<' ? '>' : ']');
            at += g_str_has_suffix(name->str, "::") && g_str_has_prefix(at, "::") ? 2 : 0;
        } else if (*at == '(') {
            at = skip_brackets(at, '(', ')');
            if (!g_str_has_prefix(at, "::"))
                break;
        } else if (*at == ' ') {
            if (!at[1] || at[1] == '(' || pattern_find(&tail, at, NULL))
                break;
            g_string_truncate(name, 0);
            at += 1 + strspn(at + 1, "*&");
        } else if (*at == '*' || *at == '&') {
            g_string_truncate(name, 0);
            at++;
        } else {
            g_string_append_c(name, *at++);
        }
    }
    if (g_str_has_prefix(name->str, "::"))
        g_string_erase(name, 0, 2);
    if (pattern_find(&suffix, name->str, &found))
        g_string_truncate(name, found.start[0]);
    if (!strcspn(name->str, "?") || g_str_has_prefix(name->str, "0x"))
        g_string_truncate(name, 0);
    return unless_empty(name);
}

char *name_java(const Groups *groups, int group)
{
    /* In a stack a module comes before a slash, and the class after it has dots. */
    PATTERN(module,
            "^(?:[^/]*//|[^/$]*[.@][^/$]*/(?=[a-zA-Z])|\\w+/(?=[a-z]\\w*\\.[^/]+\\.[^/]+$))");
    PATTERN(hidden_class, "[/.](?:0x[0-9a-f]+|[0-9a-f]{8,16}|\\d+)(?=\\.[^.]*$)");
    g_autofree char *text = group_text(groups, group);
    if (!text)
        return NULL;
    text[strcspn(text, "( ")] = '\0';
    if (*text && !strpbrk(text, "/:"))
        return g_steal_pointer(&text);
    Groups found;
    char *start = text + (pattern_find(&module, text, &found) ? found.end[0] : 0);
    GString *name = g_string_new(start);
    if (strchr(start, '/') && pattern_find(&hidden_class, start, &found))
        g_string_erase(name, found.start[0], found.end[0] - found.start[0]);
    g_string_replace(name, "::", ".", 0);
    g_string_replace(name, "/", ".", 0);
    return unless_empty(name);
}

char *name_managed(const Groups *groups, int group)
{
    PATTERN(state_machine, "[.+/]<((?:<[^<>]+>)?[^<>]+)>(?:d"
                           "|c__(?:async|Async|Iterator)[0-9A-F]*)(?:__\\d+)?[^.]*\\.MoveNext$");
    g_autofree char *text = group_text(groups, group);
    if (!text)
        return NULL;
    GString *name = g_string_sized_new(strlen(text));
    for (const char *at = text; *at && *at != '(' && *at != ' ';) {
        gboolean generic = *at == '<' && at > text && (g_ascii_isalnum(at[-1]) || at[-1] == '_');
        if (*at == '[' || generic)
            at = skip_brackets(at, *at, generic ? '>' : ']');
        else if (*at == '`')
            at += 1 + strspn(at + 1, "0123456789");
        else if (*at == '+' || *at == '/' || *at == ':')
            at += (g_string_append_c(name, '.'), at[1] == ':' ? 2 : 1);
        else
            g_string_append_c(name, *at++);
    }
    if (!g_str_has_suffix(name->str, ".MoveNext"))
        return unless_empty(name);
    return pattern_replace(&state_machine, g_string_free(name, FALSE), ".$1");
}

char *name_file(const Groups *groups, int group)
{
    if (!group_is_set(groups, group))
        return NULL;
    const char *end = groups->text + groups->end[group];
    const char *start = end;
    while (start > groups->text + groups->start[group] && start[-1] != '/' && start[-1] != '\\')
        start--;
    return start < end ? g_strndup(start, end - start) : NULL;
}

char *name_module(const Groups *groups, int group)
{
    PATTERN(extension, "(?i)(?:-\\d[\\d.]*|(?:\\.\\d+)+)?\\.(?:so|dll|dylib|jnilib|node|exe"
                       "|a)(?:[.(][\\w.()-]*)?$");
    char *name = name_file(groups, group);
    Groups found;
    if (pattern_find(&extension, name, &found) && found.start[0] > 0)
        name[found.start[0]] = '\0';
    return name;
}

char *name_in_module(const char *module, const char *offset)
{
    return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", module,
                           g_ascii_strtoull(offset, NULL, 16));
}

char *name_unsymbolised(const Groups *groups, int module_group, int offset_group)
{
    g_autofree char *module = name_module(groups, module_group);
    return module && group_is_set(groups, offset_group)
               ? name_in_module(module, groups->text + groups->start[offset_group])
               : NULL;
}

char *name_signal(const Groups *groups, int group)
{
    static const char *const signals[][2] = {{"segmentation", "SIGSEGV"},
                                             {"segfault", "SIGSEGV"},
                                             {"segv", "SIGSEGV"},
                                             {"access_violation", "SIGSEGV"},
                                             {"access violation", "SIGSEGV"},
                                             {"bad_access", "SIGSEGV"},
                                             {"stack_overflow", "SIGSEGV"},
                                             {"c0000005", "SIGSEGV"},
                                             {"c00000fd", "SIGSEGV"},
                                             {"illegal", "SIGILL"},
                                             {"priv_instruction", "SIGILL"},
                                             {"bad_instruction", "SIGILL"},
                                             {"c000001d", "SIGILL"},
                                             {"bus error", "SIGBUS"},
                                             {"in_page_error", "SIGBUS"},
                                             {"misalignment", "SIGBUS"},
                                             {"floating", "SIGFPE"},
                                             {"arithmetic", "SIGFPE"},
                                             {"divide", "SIGFPE"},
                                             {"exception_flt", "SIGFPE"},
                                             {"int_overflow", "SIGFPE"},
                                             {"abort", "SIGABRT"},
                                             {"trap", "SIGTRAP"},
                                             {"breakpoint", "SIGTRAP"},
                                             {"single_step", "SIGTRAP"},
                                             {"80000003", "SIGTRAP"},
                                             {"bad pointer", "SIGSEGV"},
                                             {"c0000094", "SIGFPE"},
                                             {"c0000409", "SIGABRT"},
                                             {"c0000374", "SIGABRT"},
                                             {"40000015", "SIGABRT"}};
    /* 7 is Linux's number for a bus error, and 10 is macOS's. */
    static const char *const numbered[] = {
        [4] = "SIGILL", [5] = "SIGTRAP", [6] = "SIGABRT", [7] = "SIGBUS",
        [8] = "SIGFPE", [10] = "SIGBUS", [11] = "SIGSEGV"};
    enum { EXIT_STATUS_OF_SIGNALS = 128 };
    PATTERN(posix, "\\bSIG[A-Z]{3,6}\\b");
    g_autofree char *text = group_text(groups, group);
    Groups found;
    if (pattern_find(&posix, text, &found))
        return group_text(&found, 0);
    guint64 number = 0;
    if (text && g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT8, &number, NULL)) {
        number %= EXIT_STATUS_OF_SIGNALS;
        return number < G_N_ELEMENTS(numbered) ? g_strdup(numbered[number]) : NULL;
    }
    for (gsize i = 0; text && i < G_N_ELEMENTS(signals); i++)
        if (strcasestr(text, signals[i][0]))
            return g_strdup(signals[i][1]);
    return NULL;
}

static const char *first_spelled(const char *text, const char *const (*spellings)[2])
{
    for (; (*spellings)[0]; spellings++)
        if (strstr(text, (*spellings)[0]))
            return (*spellings)[1];
    return NULL;
}

char *name_platform(const char *text)
{
    static const char *const systems[][2] = {
        {"linux", "linux"},  {"windows", "windows"}, {"mac", "macos"},       {"osx", "macos"},
        {"darwin", "macos"}, {"freebsd", "freebsd"}, {"bsd", "macos"},       {"aix", "aix"},
        {"z/os", "zos"},     {"zos", "zos"},         {"solaris", "solaris"}, {NULL}};
    static const char *const processors[][2] = {{"amd64", "amd64"},
                                                {"x86-64", "amd64"},
                                                {"x86_64", "amd64"},
                                                {"x64", "amd64"},
                                                {"aarch64", "aarch64"},
                                                {"arm64", "aarch64"},
                                                {"ppc64le", "ppc64le"},
                                                {"ppc64", "ppc64"},
                                                {"ppc", "ppc"},
                                                {"s390x", "s390x"},
                                                {"s390", "s390"},
                                                {"riscv64", "riscv64"},
                                                {"loongarch64", "loongarch64"},
                                                {"sparc", "sparc"},
                                                {"x86", "x86"},
                                                {"arm", "arm"},
                                                {NULL}};
    if (!text)
        return NULL;
    g_autofree char *lower = g_ascii_strdown(text, -1);
    const char *system = first_spelled(lower, systems);
    const char *processor = first_spelled(lower, processors);
    return system && processor ? g_strjoin("-", system, processor, NULL)
                               : g_strdup(system ? system : processor);
}
