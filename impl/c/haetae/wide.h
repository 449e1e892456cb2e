/* 128-bit arithmetic in standard C, without a branch, and the sampler's constants. */
#ifndef HAETAE_WIDE_H
#define HAETAE_WIDE_H

#include "haetae/kernels.h"

/* 2^48 exp(-e / 2^48) by Horner's rule. Each product is cut by 48 bits, and then by its shift. */
static const int64_t exp_coefficients[8] = {-200962392794542, 198725149938215,  -150080962466274,
                                            187648802848397,  -187649964997094, 281474976394874,
                                            -281474976708703, 281474976710652};
static const unsigned exp_shifts[7] = {3, 3, 2, 2, 1, 1, 0};

static inline haetae_wide wide(uint64_t low)
{
    return (haetae_wide){low, 0};
}

static inline haetae_wide wide_add(haetae_wide a, haetae_wide b)
{
    uint64_t low = a.low + b.low;
    return (haetae_wide){low, a.high + b.high + (low < a.low)};
}

static inline haetae_wide wide_subtract(haetae_wide a, haetae_wide b)
{
    return (haetae_wide){a.low - b.low, a.high - b.high - (a.low < b.low)};
}

/* `bits` is from 1 to 63. */
static inline haetae_wide wide_shifted(haetae_wide a, unsigned bits)
{
    return (haetae_wide){a.low >> bits | a.high << (64 - bits), a.high >> bits};
}

static inline haetae_wide wide_rounded(haetae_wide a, unsigned bits)
{
    return wide_shifted(wide_add(a, wide((uint64_t)1 << (bits - 1))), bits);
}

static inline haetae_wide wide_product(uint64_t a, uint64_t b)
{
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (uint32_t)first;
    return (haetae_wide){a * b, a1 * b1 + (first >> 32) + (second >> 32)};
}

/* a b / 2^76. It rounds as the designers' code does, which is twice, or else it truncates. */
static inline haetae_wide wide_times(haetae_wide a, haetae_wide b, int rounds)
{
    uint64_t bottom = wide_add(wide_product(a.low, b.low), wide((uint64_t)rounds << 47)).high;
    haetae_wide sum = {bottom, a.high * b.high};
    sum = wide_add(wide_add(sum, wide_product(a.low, b.high)), wide_product(a.high, b.low));
    return wide_shifted(wide_add(sum, wide((uint64_t)rounds << 11)), 12);
}

#endif
