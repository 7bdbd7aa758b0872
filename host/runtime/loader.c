#include "runtime/loader.h"

#include <dlfcn.h>
#include <string.h>

#include "model/error.h"
#include "runtime/paths.h"
#include "runtime/submit_source.h"

#define PLUGIN_SIZE_1_0 offsetof(CmPlugin, option_size)
#define OPTION_SIZE_1_0 (offsetof(CmOption, fallback) + sizeof(const char *))

typedef struct {
    CmPlugin plugin;
    CmOption options[];
} Descriptor;

static char *find_plugin(const char *name, const char *folder, GError **error)
{
    g_autofree char *added = folder ? g_strdup_printf("%s/%s.so", folder, name) : NULL;
    if (added && g_file_test(added, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&added);
    g_autofree char *shipped = paths_plugin(name);
    if (g_file_test(shipped, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&shipped);
    fail(error, ERROR_INPUT, "unknown section \"%s\": there is no plugin %s", name,
         added ? added : shipped);
    return NULL;
}

static gboolean accept_plugin(const CmPlugin *plugin, const char *name, GError **error)
{
    if (!plugin)
        return fail(error, ERROR_INPUT, "it does not export crashmatch_plugin");
    if (plugin->abi_major != CM_ABI_MAJOR || plugin->abi_minor > CM_ABI_MINOR)
        return fail(error, ERROR_INPUT, "it was built for ABI %u.%u, and this host has %d.%d",
                    plugin->abi_major, plugin->abi_minor, CM_ABI_MAJOR, CM_ABI_MINOR);
    if (g_strcmp0(plugin->name, name) != 0)
        return fail(error, ERROR_INPUT, "its descriptor does not bear the name \"%s\"", name);
    if (!plugin->start || !plugin->stop || !plugin->poll)
        return fail(error, ERROR_INPUT, "it lacks one of start, stop and poll");
    if (!plugin->verify != !plugin->receive)
        return fail(error, ERROR_INPUT, "it has only one of verify and receive");
    if (plugin->abi_minor && plugin->option_size && plugin->option_size < OPTION_SIZE_1_0)
        return fail(error, ERROR_INPUT, "its option_size is not sizeof(CmOption)");
    return TRUE;
}

static const CmOption *option_at(const CmPlugin *plugin, size_t index)
{
    return (const void *)((const char *)plugin->options + index * plugin->option_size);
}

/* Reads no more of the plugin's structures than its version of the header had. */
static CmPlugin *in_current_layout(const CmPlugin *exported)
{
    CmPlugin plugin = {0};
    memcpy(&plugin, exported, exported->abi_minor ? sizeof plugin : PLUGIN_SIZE_1_0);
    if (!plugin.option_size)
        plugin.option_size = OPTION_SIZE_1_0;
    if (!plugin.actions)
        plugin.actions = CM_ACTIONS_1_0;
    if (!plugin.event_header)
        plugin.event_header = "X-GitHub-Event";
    if (!plugin.publish)
        plugin.actions = 0;

    size_t count = 0;
    while (plugin.options && option_at(&plugin, count)->name)
        count++;
    Descriptor *copy = g_malloc0(sizeof *copy + (count + 1) * sizeof(CmOption));
    for (size_t i = 0; i < count; i++)
        memcpy(&copy->options[i], option_at(&plugin, i), MIN(plugin.option_size, sizeof(CmOption)));
    copy->plugin = plugin;
    copy->plugin.options = copy->options;
    copy->plugin.option_size = sizeof(CmOption);
    return &copy->plugin;
}

CmPlugin *plugin_load(const char *name, const char *folder, GError **error)
{
    gboolean built_in = g_str_equal(name, submit_plugin.name);
    g_autofree char *path = find_plugin(name, folder, built_in ? NULL : error);
    if (!path)
        return built_in ? in_current_layout(&submit_plugin) : NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const CmPlugin *plugin = library ? dlsym(library, "crashmatch_plugin") : NULL;
    if (library ? accept_plugin(plugin, name, error) : fail(error, ERROR_INPUT, "%s", dlerror()))
        return in_current_layout(plugin);
    if (library)
        dlclose(library);
    g_prefix_error(error, "the plugin %s is refused: ", path);
    return NULL;
}
