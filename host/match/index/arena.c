#include "match/index/arena.h"

#include <string.h>

/* A pool starts with the head of a list of free blocks for each power of two. */
enum { SIZE_CLASSES = 32, FIRST_SLOTS = 64 };

Pool *pool_new(void)
{
    return array_new(sizeof(guint32), SIZE_CLASSES);
}

guint32 pool_append(Pool *pool, guint32 count)
{
    guint32 offset = pool->len;
    array_resize(pool, offset + count);
    return offset;
}

guint32 pool_double(Pool *pool, guint32 offset, guint32 used)
{
    guint size_class = used ? g_bit_storage(used) : 1;
    guint32 *words = pool_at(pool, 0);
    guint32 block = words[size_class];
    if (block)
        words[size_class] = words[block];
    else
        block = pool_append(pool, 1U << size_class);
    words = pool_at(pool, 0);
    if (used) {
        memcpy(words + block, words + offset, used * sizeof *words);
        words[offset] = words[size_class - 1];
        words[size_class - 1] = offset;
    }
    return block;
}

void list_append(Pool *pool, List *list, guint32 value, guint32 depth)
{
    guint32 count = list->count++;
    if (count == 0) {
        list->where = value;
        return;
    }
    if (count == 1) {
        guint32 block = pool_double(pool, 0, 0);
        *(guint32 *)pool_at(pool, block) = list->where;
        list->where = block;
    } else if (count < depth && (count & (count - 1)) == 0) {
        list->where = pool_double(pool, list->where, count);
    }
    *(guint32 *)pool_at(pool, list->where + (count & (depth - 1))) = value;
}

void list_remove(Pool *pool, List *list, guint32 value, guint32 mask, guint32 depth)
{
    guint32 *values = list->count < 2 ? &list->where : pool_at(pool, list->where);
    for (guint32 age = 0; age < MIN(list->count, depth); age++) {
        guint32 *held = &values[(list->count - 1 - age) & (depth - 1)];
        if (((*held ^ value) & mask) == 0) {
            *held = 0;
            return;
        }
    }
}

Table *table_new(void)
{
    return array_new(sizeof(Slot), FIRST_SLOTS + 1);
}

/* By a third, so that a large table is never half empty. */
static void grow(Table *table)
{
    Table *larger = array_new(sizeof(Slot), table->len + table->len / 3);
    const Slot *slots = &array_index(table, Slot, 0);
    array_index(larger, Slot, 0) = slots[0];
    for (guint i = 1; i < table->len; i++)
        if (slots[i].value)
            *table_slot(larger, slots[i].key) = slots[i];
    Table smaller = *table;
    *table = *larger;
    *larger = smaller;
    array_free(larger);
}

void table_set(Table *table, guint32 key, guint32 value)
{
    Slot *slot = table_slot(table, key);
    guint32 *count = &array_index(table, Slot, 0).value;
    *count += !slot->value;
    *slot = (Slot){key, value};
    if (*count > table->len / 4 * 3)
        grow(table);
}

static guint32 hash_string(const char *text, gboolean fold_case, guint32 seed)
{
    guint64 hash = 0xCBF29CE484222325U + seed;
    for (const guchar *at = (const guchar *)text; *at; at++)
        hash = (hash ^ (fold_case && g_ascii_isupper(*at) ? *at | 0x20 : *at)) * 0x100000001B3U;
    return hash_pair(hash >> 32, (guint32)hash);
}

guint32 hash_name(const char *name)
{
    return name && *name ? hash_string(name, TRUE, 0) | 1 : 0;
}

void registry_init(Registry *registry, guint record_size, gboolean fold_case)
{
    *registry = (Registry){table_new(), array_new(sizeof(guint32), 1), array_new(1, 1),
                           array_new(record_size, 1), fold_case};
}

void registry_arrays(const Registry *registry, GPtrArray *arrays)
{
    g_ptr_array_add(arrays, registry->numbers);
    g_ptr_array_add(arrays, registry->starts);
    g_ptr_array_add(arrays, registry->text);
    g_ptr_array_add(arrays, registry->records);
}

/* When two names share a key, the later one takes the next seed. */
static guint32 probe(const Registry *registry, const char *name, guint32 *key)
{
    for (guint32 seed = 0;; seed++) {
        *key = hash_string(name, registry->fold_case, seed);
        guint32 number = table_get(registry->numbers, *key);
        const char *held = registry_name(registry, number);
        if (!number || (registry->fold_case ? g_ascii_strcasecmp : strcmp)(held, name) == 0)
            return number;
    }
}

guint32 registry_find(const Registry *registry, const char *name)
{
    guint32 key = 0;
    return name && *name ? probe(registry, name, &key) : 0;
}

guint32 registry_add(Registry *registry, const char *name)
{
    if (!name || !*name)
        return 0;
    guint32 key = 0;
    guint32 number = probe(registry, name, &key);
    if (number)
        return number;
    number = registry->starts->len;
    array_append(registry->starts, &registry->text->len, 1);
    array_append(registry->text, name, strlen(name) + 1);
    array_resize(registry->records, number + 1);
    table_set(registry->numbers, key, number);
    return number;
}
