#include "github/tracker/ledger.h"

enum { SHEET_SIZE = 100 };

static char *decimal(gint64 number)
{
    return g_strdup_printf("%" G_GINT64_FORMAT, number);
}

json_t *ledger_sheet(Flow *flow, gint64 index)
{
    g_autofree char *topic = g_strdup_printf("ledger %" G_GINT64_FORMAT, index);
    return repository_cursor(flow, topic);
}

gint64 ledger_next_sheet(Flow *flow, gint64 index)
{
    gint64 next = -1;
    const char *key;
    json_t *value;
    json_object_foreach (repository_cursor(flow, "ledger"), key, value) {
        gint64 used = json_integer_value(value);
        if (used >= index && (next < 0 || used < next))
            next = used;
    }
    return next;
}

json_t *ledger_find(Flow *flow, gint64 number)
{
    g_autofree char *key = decimal(number);
    return json_object_get(ledger_sheet(flow, number / SHEET_SIZE), key);
}

json_t *ledger_mark(Flow *flow, gint64 number)
{
    gint64 index = number / SHEET_SIZE;
    g_autofree char *key = decimal(number);
    g_autofree char *sheet_key = decimal(index);
    set_number(repository_cursor(flow, "ledger"), sheet_key, index);
    json_t *entry = object_at(ledger_sheet(flow, index), key);
    set_number(entry, "audit", number_at(repository_cursor(flow, "audit"), "number"));
    return entry;
}

void ledger_remove(Flow *flow, gint64 number)
{
    g_autofree char *key = decimal(number);
    if (flow->polling)
        json_object_del(ledger_sheet(flow, number / SHEET_SIZE), key);
}

void ledger_add_comment(Flow *flow, gint64 number, gint64 id)
{
    if (!flow->polling)
        return;
    json_t *entry = ledger_mark(flow, number);
    if (!json_object_get(entry, "comments"))
        json_object_set_new(entry, "comments", json_array());
    json_t *ids = json_object_get(entry, "comments");
    size_t i;
    json_t *known;
    json_array_foreach (ids, i, known)
        if (json_integer_value(known) == id)
            return;
    json_array_append_new(ids, json_integer(id));
}
