#include "extract/format_table.h"

#include "extract/causes/marks.h"
#include "extract/context.h"
#include "extract/described/description.h"
#include "extract/format.h"
#include "extract/formats/apple_ips.h"

extern const Format dotnet_format;
extern const Format dotnet_runtime_format;
extern const Format go_format;
extern const Format hotspot_format;
extern const Format java_format;
extern const Format javacore_format;
extern const Format native_format;
extern const Format openj9_format;
extern const Format pytest_format;
extern const Format python_format;
extern const Format rust_format;

/* A test's verdict may quote an exception, so tests have their turn before exceptions. */
typedef enum {
    TURN_OWN,
    TURN_CRASHES,
    TURN_TESTS,
    TURN_EXCEPTIONS,
    TURN_OUTAGES,
    TURN_REST,
    TURNS
} Turn;

static const struct {
    Turn turn;
    const Format *format;
} coded[] = {
    {TURN_CRASHES, &hotspot_format},   {TURN_CRASHES, &javacore_format},
    {TURN_CRASHES, &openj9_format},    {TURN_CRASHES, &dotnet_runtime_format},
    {TURN_CRASHES, &rust_format},      {TURN_CRASHES, &go_format},
    {TURN_CRASHES, &python_format},    {TURN_CRASHES, &native_format},
    {TURN_TESTS, &pytest_format},      {TURN_EXCEPTIONS, &java_format},
    {TURN_EXCEPTIONS, &dotnet_format},
};

typedef struct {
    const Format *coded;
    const Description *described;
} Row;

struct FormatTable {
    GArray *rows;
    Triggers *triggers;
};

static Turn turn_of(const Description *description)
{
    if (description->own)
        return TURN_OWN;
    switch (description->rank) {
    case RANK_CRASH:
        return TURN_CRASHES;
    case RANK_EXCEPTION:
        return TURN_EXCEPTIONS;
    case RANK_TEST:
    case RANK_VERDICT:
    case RANK_WRAPPER:
        return TURN_TESTS;
    default:
        return description->class == CLASS_INFRASTRUCTURE ? TURN_OUTAGES : TURN_REST;
    }
}

static void add_described(FormatTable *table, const Description *description)
{
    for (guint i = 0; i < description->triggers->len; i++)
        triggers_add(table->triggers, description->triggers->pdata[i], table->rows->len);
    g_array_append_vals(table->rows, &(Row){.described = description}, 1);
}

static void add_coded(FormatTable *table, const Format *format, const char *const *literals)
{
    for (; *literals; literals++)
        triggers_add(table->triggers, *literals, table->rows->len);
    g_array_append_vals(table->rows, &(Row){.coded = format}, 1);
}

FormatTable *format_table_new(const GPtrArray *descriptions, const GPtrArray *detail_triggers)
{
    FormatTable *table = g_new(FormatTable, 1);
    *table = (FormatTable){g_array_new(FALSE, FALSE, sizeof(Row)), triggers_new()};
    add_coded(table, NULL, context_triggers);
    add_coded(table, NULL, mark_triggers);
    for (guint i = 0; i < detail_triggers->len; i++)
        triggers_add(table->triggers, detail_triggers->pdata[i], DETAIL_TRIGGER);
    g_array_append_vals(table->rows, &(Row){0}, 1);
    add_coded(table, NULL, (const char *const[]){APPLE_IPS_TRIGGER, NULL});
    for (Turn turn = 0; turn < TURNS; turn++) {
        for (guint i = 0; i < descriptions->len; i++)
            if (turn_of(descriptions->pdata[i]) == turn)
                add_described(table, descriptions->pdata[i]);
        for (gsize i = 0; i < G_N_ELEMENTS(coded); i++)
            if (coded[i].turn == turn)
                add_coded(table, coded[i].format, coded[i].format->triggers);
    }
    return table;
}

void format_table_free(FormatTable *table)
{
    g_array_unref(table->rows);
    triggers_free(table->triggers);
    g_free(table);
}

const Triggers *format_table_triggers(const FormatTable *table)
{
    return table->triggers;
}

Draft *format_table_read(const FormatTable *table, guint place, Lines *lines)
{
    const Row *row = &g_array_index(table->rows, Row, place);
    return row->coded ? row->coded->read(lines) : description_read(row->described, lines);
}
