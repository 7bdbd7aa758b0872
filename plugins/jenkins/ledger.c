#include "ledger.h"

#include "common/events.h"
#include "facts.h"

gboolean ledger_has_seen(const json_t *ledger, const json_t *build)
{
    return number_at(build, "number") <= number_at(ledger, "last") &&
           number_at(build, "timestamp") <= number_at(ledger, "started");
}

/* The place of the first owed build with a number above `number`. */
static size_t place_after(const json_t *owed, gint64 number)
{
    size_t place = json_array_size(owed);
    while (place > 0 && number_at(json_array_get(owed, place - 1), "number") > number)
        place--;
    return place;
}

static void add_build(json_t *ledger, const json_t *build)
{
    gint64 number = number_at(build, "number");
    json_t *owed = json_object_get(ledger, "owed");
    if (number <= number_at(ledger, "last")) {
        set_number(ledger, "good", 0);
        for (size_t place = place_after(owed, number - 1); place < json_array_size(owed);)
            json_array_remove(owed, place);
    }
    set_number(ledger, "last", number);
    set_number(ledger, "started", MAX(number_at(ledger, "started"), number_at(build, "timestamp")));
    if (build_passed(build))
        set_number(ledger, "good", number);
    else
        json_array_append_new(owed, json_pack("{sI sI}", "number", (json_int_t)number, "good",
                                              (json_int_t)number_at(ledger, "good")));
}

void ledger_add(json_t *ledger, const json_t *builds, gint64 last_good)
{
    size_t count = json_array_size(builds);
    if (!json_object_get(ledger, "owed"))
        json_object_set_new(ledger, "owed", json_array());
    if (!number_at(ledger, "good") &&
        last_good < number_at(json_array_get(builds, count - 1), "number"))
        set_number(ledger, "good", last_good);
    for (size_t i = count; i > 0; i--)
        add_build(ledger, json_array_get(builds, i - 1));
}

json_t *ledger_owed_after(const json_t *ledger, gint64 number)
{
    const json_t *owed = json_object_get(ledger, "owed");
    return json_array_get(owed, place_after(owed, number));
}

static void note_good(json_t *object, gint64 number)
{
    set_number(object, "good", MAX(number_at(object, "good"), number));
}

void ledger_settle(json_t *ledger, gint64 number, gboolean passed)
{
    json_t *owed = json_object_get(ledger, "owed");
    size_t place = place_after(owed, number - 1);
    json_array_remove(owed, place);
    if (!passed)
        return;
    note_good(ledger, number);
    for (; place < json_array_size(owed); place++)
        note_good(json_array_get(owed, place), number);
}
