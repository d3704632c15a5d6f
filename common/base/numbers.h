/* Small arithmetic that host code needs everywhere. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* How many groups of `size` it takes to cover `count` items. */
static inline size_t ceil_div(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

/* The first multiple of `size` that is at least `count`. A size of 0 counts as 1. */
static inline size_t round_up(size_t count, size_t size)
{
    return size ? ceil_div(count, size) * size : count;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Random numbers by index: any thread can ask for any of them, in any order. */
static inline uint32_t scramble(uint32_t bits)
{
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU; /* the multipliers of MurmurHash3's finaliser */
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return bits ^ (bits >> 16);
}

static inline uint32_t random_bits(uint32_t seed, uint64_t index)
{
    return scramble((uint32_t)index + scramble(seed + 0x9e3779b9U * (uint32_t)((index >> 32) + 1)));
}

/* Uniform in [0, 1). */
static inline float random_unit(uint32_t seed, uint64_t index)
{
    return (float)(int32_t)(random_bits(seed, index) >> 8) / 16777216.0F;
}

#endif
