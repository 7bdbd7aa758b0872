#include "match/index/arena.h"

#include <string.h>

/* A pool starts with the head of a list of free blocks for each power of two. */
enum { SIZE_CLASSES = 32, FIRST_SLOTS = 64 };

/* The first slot's value counts the keys in the rest. */
typedef struct {
    guint32 key;
    guint32 value;
} Slot;

static GArray *zeroed_array(guint element_size, guint length)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, element_size), length);
}

Pool *pool_new(void)
{
    return zeroed_array(sizeof(guint32), SIZE_CLASSES);
}

guint32 pool_append(Pool *pool, guint32 count)
{
    guint32 offset = pool->len;
    g_array_set_size(pool, offset + count);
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
    return zeroed_array(sizeof(Slot), FIRST_SLOTS + 1);
}

static guint32 home_of(const Table *table, guint32 key)
{
    return (guint32)((guint64)(key * 0x9E3779B1U) * (table->len - 1) >> 32);
}

static Slot *find_slot(const Table *table, guint32 key)
{
    Slot *slots = &g_array_index(table, Slot, 1);
    guint32 at = home_of(table, key);
    while (slots[at].value && slots[at].key != key)
        at = at + 2 < table->len ? at + 1 : 0;
    return &slots[at];
}

guint32 table_get(const Table *table, guint32 key)
{
    return find_slot(table, key)->value;
}

void table_prefetch(const Table *table, guint32 key)
{
    __builtin_prefetch(&g_array_index(table, Slot, 1 + home_of(table, key)));
}

/* By a third, so that a large table is never half empty. */
static void grow(Table *table)
{
    gsize length = 0;
    g_autofree Slot *old = g_array_steal(table, &length);
    g_array_set_size(table, length + length / 3);
    g_array_index(table, Slot, 0) = old[0];
    for (gsize i = 1; i < length; i++)
        if (old[i].value)
            *find_slot(table, old[i].key) = old[i];
}

void table_set(Table *table, guint32 key, guint32 value)
{
    Slot *slot = find_slot(table, key);
    guint32 *count = &g_array_index(table, Slot, 0).value;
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
    *registry = (Registry){table_new(), zeroed_array(sizeof(guint32), 1), zeroed_array(1, 1),
                           zeroed_array(record_size, 1), fold_case};
}

void registry_arrays(const Registry *registry, GPtrArray *arrays)
{
    g_ptr_array_add(arrays, registry->numbers);
    g_ptr_array_add(arrays, registry->starts);
    g_ptr_array_add(arrays, registry->text);
    g_ptr_array_add(arrays, registry->records);
}

const char *registry_name(const Registry *registry, guint32 number)
{
    return registry->text->data + g_array_index(registry->starts, guint32, number);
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
    g_array_append_val(registry->starts, registry->text->len);
    g_array_append_vals(registry->text, name, strlen(name) + 1);
    g_array_set_size(registry->records, number + 1);
    table_set(registry->numbers, key, number);
    return number;
}
