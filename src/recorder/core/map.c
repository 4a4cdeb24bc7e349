#include "recorder/core/map.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static size_t home(const struct map *map, uint64_t key) {
    return hash_word(0, key) & (map->capacity - 1);
}

/* Returns the slot that holds the key, or the empty one where it belongs. */
static struct map_slot *probe(const struct map *map, uint64_t key) {
    size_t i = home(map, key);
    while (map->slots[i].key != key && map->slots[i].key != 0)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

static bool grow(struct map *map) {
    struct map larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 64};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key != 0)
            *probe(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
    return true;
}

/* Moves later keys into the hole where a probe would otherwise stop short of them. */
static void vacate(struct map *map, size_t hole) {
    size_t mask = map->capacity - 1;
    for (size_t i = (hole + 1) & mask; map->slots[i].key != 0; i = (i + 1) & mask) {
        if (((i - home(map, map->slots[i].key)) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole] = (struct map_slot){0};
    map->count--;
}

uint64_t map_get(const struct map *map, uint64_t key) {
    return map->count ? probe(map, key)->value : 0;
}

void map_set(struct map *map, uint64_t key, uint64_t value) {
    struct map_slot *slot = map->count ? probe(map, key) : NULL;
    if (slot && slot->key != 0) {
        if (value != 0)
            slot->value = value;
        else
            vacate(map, slot - map->slots);
    } else if (key != 0 && value != 0 && (map->count < map->capacity / 4 * 3 || grow(map))) {
        *probe(map, key) = (struct map_slot){key, value};
        map->count++;
    }
}

void map_clear(struct map *map) {
    free(map->slots);
    *map = (struct map){0};
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const char *next = bytes;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_word(hash, word);
    }
    for (word = size; size > 0; size--)
        word = word << 8 | (uint8_t)*next++;
    return hash_word(hash, word);
}
