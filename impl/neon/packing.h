/* Fields of a width that is known when compiling, to and from a little-endian string of bits. Every
 * look-up is within registers, so all of it is constant time. */
#ifndef NEON_PACKING_H
#define NEON_PACKING_H

#include <arm_neon.h>
#include <string.h>

#define PACKING_INLINE static inline __attribute__((always_inline))

#define PACKING_BYTES(f, ...)                                                                      \
    ((uint8x16_t){f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__),      \
                  f(4, __VA_ARGS__), f(5, __VA_ARGS__), f(6, __VA_ARGS__), f(7, __VA_ARGS__),      \
                  f(8, __VA_ARGS__), f(9, __VA_ARGS__), f(10, __VA_ARGS__), f(11, __VA_ARGS__),    \
                  f(12, __VA_ARGS__), f(13, __VA_ARGS__), f(14, __VA_ARGS__), f(15, __VA_ARGS__)})

/* Each half of x has 4 `bytes` bits at its bottom. Puts them end to end, as so many bytes. */
#define FROM_FIRST(i, bytes)  ((i) < ((bytes) + 1) / 2 ? (i) : 255)
#define FROM_SECOND(i, bytes) ((i) >= (bytes) / 2 ? 8 + (i) - (bytes) / 2 : 255)
#define FROM_EITHER(i, bytes) ((i) < (bytes) / 2 ? (i) : 8 + (i) - (bytes) / 2)

PACKING_INLINE uint8x16_t join_halves(uint64x2_t x, unsigned bytes)
{
    if (bytes % 2 == 0)
        return vqtbl1q_u8((uint8x16_t)x, PACKING_BYTES(FROM_EITHER, bytes));
    /* The halves share a byte. */
    const uint64x2_t clean = x & ((UINT64_C(1) << 4 * bytes) - 1);
    const uint8x16_t moved = (uint8x16_t)vshlq_u64(clean, (int64x2_t){0, 4});
    return vqtbl1q_u8(moved, PACKING_BYTES(FROM_FIRST, bytes)) |
           vqtbl1q_u8(moved, PACKING_BYTES(FROM_SECOND, bytes));
}

/* The low `width` bits of four words, as `width` / 2 bytes. `width` must be a literal. */
#define JOIN_WORDS(x, width)                                                                       \
    join_halves(vsliq_n_u64((uint64x2_t)(x), (uint64x2_t)vrev64q_u32(x), width), (width) / 2)

/* Neighbouring halfwords, as words of twice `width` bits for the above. */
#define PAIR_HALFWORDS(x, width) vsliq_n_u32((uint32x4_t)(x), (uint32x4_t)vrev32q_u16(x), width)

/* A string is written and read in steps of `step` bytes, but 16 at a time. This many steps can do
 * that within its `total` bytes. */
PACKING_INLINE size_t whole_steps(size_t total, size_t step)
{
    return (total - 16) / step + 1;
}

/* For each of `count` steps, stores the `step` bytes that the expression `bytes` gives for `i`. */
#define STORE_STEPS(out, count, step, i, bytes)                                                    \
    do {                                                                                           \
        const size_t whole_ = whole_steps((count) * (step), step);                                 \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < whole_; i++)                                \
            vst1q_u8((out) + (step) * i, bytes);                                                   \
        for (size_t i = whole_; i < (count); i++) {                                                \
            const uint8x16_t last_ = bytes;                                                        \
            memcpy((out) + (step) * i, &last_, step);                                              \
        }                                                                                          \
    } while (0)

/* The 16 bytes from `at` on, of a string that ends at `end`. Any beyond its end are junk. */
PACKING_INLINE uint8x16_t load_near_end(const uint8_t *at, const uint8_t *end)
{
    const uint8x16_t places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vqtbl1q_u8(vld1q_u8(end - 16), places + (uint8_t)(at - (end - 16)));
}

/* For each of `count` steps, runs `work` with `i` and with that step's `bytes`. */
#define LOAD_STEPS(in, count, step, i, bytes, work)                                                \
    do {                                                                                           \
        const size_t whole_ = whole_steps((count) * (step), step);                                 \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < whole_; i++)                                \
        {                                                                                          \
            const uint8x16_t bytes = vld1q_u8((in) + (step) * i);                                  \
            work;                                                                                  \
        }                                                                                          \
        for (size_t i = whole_; i < (count); i++) {                                                \
            const uint8x16_t bytes = load_near_end((in) + (step) * i, (in) + (count) * (step));    \
            work;                                                                                  \
        }                                                                                          \
    } while (0)

/* Byte i of a register whose lanes have `lane` bytes, and start with field `first`. */
#define FIELD_BYTE(i, lane, first, width) (((first) + (i) / (lane)) * (width) / 8 + (i) % (lane))

/* Four fields of up to 24 bits, from number `first` on. */
PACKING_INLINE uint32x4_t word_fields(uint8x16_t bytes, unsigned first, unsigned width)
{
    const int32x4_t skipped = ((int32x4_t){0, 1, 2, 3} + (int32_t)first) * (int32_t)width & 7;
    const uint8x16_t spread = vqtbl1q_u8(bytes, PACKING_BYTES(FIELD_BYTE, 4, first, width));
    const uint32x4_t words = (uint32x4_t)spread;
    return (width % 8 ? vshlq_u32(words, -skipped) : words) & ((1u << width) - 1);
}

/* Eight fields, each shifted left by `up`. */
PACKING_INLINE uint16x8_t halfword_fields(uint8x16_t bytes, unsigned width, unsigned up)
{
    if (width == 11) { /* Only these can reach into three bytes. */
        const uint32x4_t low = word_fields(bytes, 0, width), high = word_fields(bytes, 4, width);
        return vuzp1q_u16((uint16x8_t)low, (uint16x8_t)high) << up;
    }
    const int16x8_t skipped = (int16x8_t){0, 1, 2, 3, 4, 5, 6, 7} * (int16_t)width & 7;
    const uint8x16_t spread = vqtbl1q_u8(bytes, PACKING_BYTES(FIELD_BYTE, 2, 0, width));
    return vshlq_u16((uint16x8_t)spread, (int16_t)up - skipped) &
           (uint16_t)(((1u << width) - 1) << up);
}

#endif
