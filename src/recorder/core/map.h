/* A hash table from numbers to numbers, neither of which may be 0. A zeroed map is empty. */
#ifndef CURE_RECORDER_CORE_MAP_H
#define CURE_RECORDER_CORE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct map {
    struct map_slot {
        uint64_t key, value;
    } * slots;
    size_t count, capacity;
};

/* Returns the key's value, or 0. */
uint64_t map_get(const struct map *map, uint64_t key);

/* Sets the key's value, or removes it for 0. Does nothing for key 0, or without memory. */
void map_set(struct map *map, uint64_t key, uint64_t value);

void map_clear(struct map *map);

/* Adds a word to a hash, all of whose bits are then well mixed. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    __uint128_t product =
        (__uint128_t)((hash * 0xff51afd7ed558ccd) ^ word ^ 0x2545f4914f6cdd1d) * 0x9e3779b97f4a7c15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
