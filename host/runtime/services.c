#include "runtime/services.h"

#include "model/text.h"
#include "runtime/extraction.h"
#include "runtime/headers.h"
#include "runtime/source.h"
#include "runtime/task.h"
#include "runtime/transfer.h"

G_GNUC_PRINTF(3, 4)
static void log_line(CmSource *source, CmLogLevel level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (level == CM_LOG_ERROR && source->starting && !source->complaint)
        source->complaint = g_steal_pointer(&line);
    else
        g_log(NULL,
              level == CM_LOG_DEBUG  ? G_LOG_LEVEL_DEBUG
              : level == CM_LOG_INFO ? G_LOG_LEVEL_MESSAGE
                                     : G_LOG_LEVEL_WARNING,
              "%s: %s", source_name(source), line);
}

static void set_status(CmSource *source, const char *topic, const char *text)
{
    if (text)
        g_tree_insert(source->status, g_strdup(topic), redact(source->facilities->redactor, text));
    else
        g_tree_remove(source->status, topic);
}

static void set_problem(CmSource *source, const char *topic, const char *text)
{
    g_autofree char *shown = text ? redact(source->facilities->redactor, text) : NULL;
    if (health_set_problem(&source->health, topic, shown) && shown)
        g_warning("%s: %s", source_name(source), shown);
}

static const char *name(CmSource *source)
{
    return source_name(source);
}

static const char *secret(CmSource *source, const char *option)
{
    return g_hash_table_lookup(source->values, option);
}

static const char *option_text(CmSource *source, const char *option)
{
    const char *location = g_hash_table_lookup(source->values, option);
    return location ? location : cfg_getstr(source->section->options, option);
}

static const char *const *option_list(CmSource *source, const char *option)
{
    if (!g_hash_table_contains(source->lists, option)) {
        GPtrArray *names = g_ptr_array_new();
        config_list(source->section->options, option, names);
        g_ptr_array_add(names, NULL);
        g_hash_table_insert(source->lists, g_strdup(option), g_ptr_array_free(names, FALSE));
    }
    return g_hash_table_lookup(source->lists, option);
}

static int64_t option_number(CmSource *source, const char *option)
{
    return cfg_getint(source->section->options, option);
}

static bool option_flag(CmSource *source, const char *option)
{
    return cfg_getbool(source->section->options, option);
}

static bool allow(CmSource *source, const char *url, CmAllowance allowance)
{
    return allow_list_add(source->allow_list, url, allowance);
}

static void claim(CmSource *source, const char *prefix, CmClaim kind)
{
    if (source->starting && source->section->plugin->fetch && *prefix)
        names_add(kind == CM_CLAIM_REPORTS ? source->report_prefixes
                                           : source->policy->evidence_prefixes,
                  prefix);
}

static const char *cursor(CmSource *source, const char *key)
{
    return g_hash_table_lookup(source->cursors, key);
}

static void wake(CmSource *source)
{
    if (source->wake)
        source->wake(source->wake_context);
}

const CmHost *plugin_services(void)
{
    static const CmHost services = {
        .abi_minor = CM_ABI_MINOR,
        .log = log_line,
        .status = set_status,
        .name = name,
        .option_text = option_text,
        .option_list = option_list,
        .option_number = option_number,
        .option_flag = option_flag,
        .secret = secret,
        .allow = allow,
        .claim = claim,
        .cursor = cursor,
        .wake = wake,
        .own = task_own,
        .finish = task_finish,
        .after = task_after,
        .work = task_work,
        .request = transfer_start,
        .header = headers_get,
        .extract_open = extraction_open,
        .extract_feed = extraction_feed,
        .extract_finish = extraction_finish,
        .submit = task_submit,
        .problem = set_problem,
        .extract_job = extraction_set_job,
        .announce = task_announce,
    };
    return &services;
}
