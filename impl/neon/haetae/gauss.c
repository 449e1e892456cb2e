/* The hyperball sampler's arithmetic on AArch64: the table scan in vectors, and the wide products
 * on the 64-bit multiplier. */
#include <arm_neon.h>

#include "common/bytes.h"
#include "haetae/wide.h"

#define INLINE static inline __attribute__((always_inline))
typedef unsigned __int128 u128;

/* The table as a square of 8 by 8. Its last column gives the row, and a look-up in registers then
 * fetches that row for each lane. */
INLINE void scan(uint16_t *values, size_t count, const uint16_t cdt[64])
{
    const uint16x8x4_t low = vld4q_u16(cdt), high = vld4q_u16(cdt + 32);
    uint16x8_t columns[8], ends[7];
#pragma GCC unroll 8
    for (size_t j = 0; j < 8; j++)
        columns[j] = j < 4 ? vuzp1q_u16(low.val[j % 4], high.val[j % 4])
                           : vuzp2q_u16(low.val[j % 4], high.val[j % 4]);
#pragma GCC unroll 8
    for (size_t j = 0; j < 7; j++)
        ends[j] = vld1q_dup_u16(cdt + 8 * j + 7);
    for (size_t i = 0; i < count; i += 8) {
        // [scan
        uint16x8_t v = vld1q_u16(values + i), row = vdupq_n_u16(0);
#pragma GCC unroll 8
        for (size_t j = 0; j < 7; j++)
            row -= vcltq_u16(ends[j], v);
        uint16x8_t x = row * 8, bytes = row * 0x202 + 0x100;
#pragma GCC unroll 8
        for (size_t j = 0; j < 8; j++)
            x -= vcltq_u16((uint16x8_t)vqtbl1q_u8((uint8x16_t)columns[j], (uint8x16_t)bytes), v);
        // scan]
        vst1q_u16(values + i, x);
    }
}

/* Both of a step's roundings fold into its constant, once the product keeps one more bit. */
INLINE int64_t exponential(uint64_t e)
{
    int64_t value = exp_coefficients[0], scaled = (int64_t)(e << 16);
#pragma GCC unroll 7
    for (size_t i = 0; i < 7; i++) {
        int64_t s = exp_shifts[i],
                constant = exp_coefficients[i + 1] * (2 << s) + 1 + (s ? 1 << s : 0);
        value = ((int64_t)((__int128)(2 * value) * scaled >> 64) + constant) >> (s + 1);
    }
    return value;
}

/* (high 2^64 + low)^2 / 2^76, for a small `high`. */
INLINE u128 square(uint64_t high, uint64_t low, int rounds)
{
    uint64_t bottom = (uint64_t)(((u128)low * low + ((uint64_t)rounds << 47)) >> 64);
    return ((u128)(2 * high) * low + ((u128)(high * high) << 64 | bottom) + (rounds << 11)) >> 12;
}

INLINE void trials(uint64_t *restrict magnitudes, uint8_t *restrict successes, haetae_wide *sum,
                   const uint8_t *records, const uint16_t *steps, size_t count, int version)
{
    u128 total = (u128)sum->high << 64 | sum->low;
    for (size_t start = 0; start < count; start += 64) {
        size_t part = count - start < 64 ? count - start : 64;
        uint64_t bits = 0;
        for (size_t i = start; i < start + part; i++, records += HAETAE_RECORD) {
            uint64_t x = steps[i], low = load_le64(records + 8), top = records[16];
            uint64_t high = x << 8 | top, t = load_le64(records) >> 16;
            u128 squared = square(high, low, version == 1),
                 excess = squared - ((u128)(x * x) << 68);
            if (version == 1)
                excess = square(top, low, 1) + ((((u128)top << 64 | low) * x + 4) >> 3);
            uint64_t g = magnitudes[i] = (uint64_t)((((u128)high << 64 | low) + 32768) >> 16);
            int64_t below =
                (int64_t)(t & ~UINT64_C(1)) - exponential((uint64_t)((excess + (1 << 28)) >> 29));
            uint64_t success = (uint64_t)((below & -(int64_t)(g | (t & 1))) >> 63);
            __asm__("" : "+r"(success));
            total +=
                (u128)((uint64_t)(squared >> 64) & success) << 64 | ((uint64_t)squared & success);
            bits = bits >> 1 | success << 63;
        }
        bits >>= 64 - part;
        for (size_t i = 0; i < part; i += 8)
            *successes++ = (uint8_t)(bits >> i);
    }
    *sum = (haetae_wide){(uint64_t)total, (uint64_t)(total >> 64)};
}

void haetae_trials(uint64_t *magnitudes, uint8_t *successes, haetae_wide *sum,
                   const uint8_t *records, size_t count, const haetae_params *p)
{
    HAETAE_ALIGNED uint16_t steps[264];
    vst1q_u16(steps + count / 8 * 8, vdupq_n_u16(0));
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        steps[i] = load_le16(records + HAETAE_RECORD * i);
    scan(steps, count, p->cdt);
    if (p->version == 1)
        trials(magnitudes, successes, sum, records, steps, count, 1);
    else
        trials(magnitudes, successes, sum, records, steps, count, 2);
}

/* The scheme's three roundings are one here. */
void haetae_scale(int32_t out[256], const uint64_t magnitudes[256], const uint8_t signs[32],
                  const haetae_wide *factor)
{
    const uint64_t low = factor->low, high = factor->high;
    const u128 rounding = (u128)1 << 122 | (u128)1 << 59 | (u128)1 << 31;
#pragma GCC unroll 4
    for (size_t i = 0; i < 256; i++) {
        uint64_t bottom = (uint64_t)(((u128)magnitudes[i] * low + rounding) >> 64);
        out[i] = (int32_t)(((u128)magnitudes[i] * high + bottom) >> 59);
    }
    for (size_t i = 0; i < 256; i += 4) {
        const uint32x4_t bits = {1, 2, 4, 8};
        int32x4_t negative = (int32x4_t)vtstq_u32(vdupq_n_u32(signs[i / 8] >> i % 8), bits);
        vst1q_s32(out + i, (vld1q_s32(out + i) ^ negative) - negative);
    }
}
