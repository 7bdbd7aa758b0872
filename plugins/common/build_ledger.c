#include "common/build_ledger.h"

enum { STRICT_TRIES = 3 };

gboolean build_ledger_has_seen(const json_t *ledger, gint64 number, gint64 started)
{
    return number <= number_at(ledger, "last") && started <= number_at(ledger, "started");
}

/* The place of the first owed build with a number above `number`. */
static size_t place_after(const json_t *owed, gint64 number)
{
    size_t low = 0;
    for (size_t high = json_array_size(owed); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (number_at(json_array_get(owed, middle), "number") > number)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

json_t *build_ledger_owe(json_t *ledger, gint64 number, gint64 started)
{
    set_number(ledger, "last", MAX(number_at(ledger, "last"), number));
    set_number(ledger, "started", MAX(number_at(ledger, "started"), started));
    json_t *owed = list_at(ledger, "owed");
    size_t place = place_after(owed, number - 1);
    if (number_at(json_array_get(owed, place), "number") != number)
        json_array_insert_new(owed, place, json_pack("{sI}", "number", (json_int_t)number));
    return json_array_get(owed, place);
}

json_t *build_ledger_owed_after(const json_t *ledger, gint64 number)
{
    const json_t *owed = json_object_get(ledger, "owed");
    return json_array_get(owed, place_after(owed, number));
}

void build_ledger_remove(json_t *ledger, gint64 number)
{
    json_t *owed = json_object_get(ledger, "owed");
    size_t place = place_after(owed, number - 1);
    if (number_at(json_array_get(owed, place), "number") == number)
        json_array_remove(owed, place);
}

void build_ledger_rewind(json_t *ledger, gint64 number)
{
    json_t *owed = json_object_get(ledger, "owed");
    for (size_t kept = place_after(owed, number - 1); json_array_size(owed) > kept;)
        json_array_remove(owed, json_array_size(owed) - 1);
    set_number(ledger, "last", number - 1);
}

void owed_build_note_failure(json_t *owed)
{
    set_number(owed, "tries", MIN(number_at(owed, "tries") + 1, STRICT_TRIES));
}

gboolean owed_build_is_overdue(const json_t *owed)
{
    return number_at(owed, "tries") >= STRICT_TRIES;
}
