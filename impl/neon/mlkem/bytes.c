/* ML-KEM's polynomials from and to bytes, in NEON. */
#include "compaction.h"
#include "mlkem/kernels.h"
#include "packing.h"

#define INLINE   static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

// [uniform
/* The 14 patterns of usable fields are gathered in one register, and leave it together. Each then
 * picks the look-up that closes up its eight fields, so nothing branches. */
size_t mlkem_uniform(int16_t *out, const uint8_t block[168])
{
    enum { GROUPS = 14 };
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint16x8_t fields[GROUPS];
    uint8x16_t usable[GROUPS / 2];
    UNROLLED for (size_t g = 0; g < GROUPS; g++)
    {
        const uint8_t *at = block + 12 * g;
        const uint8x16_t bytes = g + 1 < GROUPS ? vld1q_u8(at) : load_near_end(at, block + 168);
        fields[g] = halfword_fields(bytes, MLKEM_Q_BITS, 0);
        if (g % 2)
            usable[g / 2] = bits & vuzp1q_u8((uint8x16_t)(fields[g - 1] < MLKEM_Q),
                                             (uint8x16_t)(fields[g] < MLKEM_Q));
    }
    const uint8x16_t patterns =
        vpaddq_u8(vpaddq_u8(vpaddq_u8(usable[0], usable[1]), vpaddq_u8(usable[2], usable[3])),
                  vpaddq_u8(vpaddq_u8(usable[4], usable[5]), vpaddq_u8(usable[6], usable[6])));
    const uint64x2_t pattern = (uint64x2_t)patterns, count = (uint64x2_t)vcntq_u8(patterns);

    size_t have = 0;
    UNROLLED for (size_t g = 0; g < GROUPS; g++)
    {
        const uint8_t *picks = compaction + 16 * (pattern[g / 8] >> g % 8 * 8 & 255);
        vst1q_s16(out + have, (int16x8_t)vqtbl1q_u8((uint8x16_t)fields[g], vld1q_u8(picks)));
        have += count[g / 8] >> g % 8 * 8 & 255;
    }
    return have;
}
// uniform]

INLINE void put_noise(int16_t *out, int8x16_t noise, int add)
{
    const int8x8_t low = vget_low_s8(noise);
    vst1q_s16(out, add ? vaddw_s8(vld1q_s16(out), low) : vmovl_s8(low));
    vst1q_s16(out + 8, add ? vaddw_high_s8(vld1q_s16(out + 8), noise) : vmovl_high_s8(noise));
}

/* A coefficient takes four bits, which are few enough to look up in a register. */
INLINE void noise_2(int16_t *restrict out, const uint8_t *restrict bytes, int add)
{
    const int8x16_t values = {0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0};
#pragma GCC unroll 4
    for (size_t i = 0; i < 128; i += 16) {
        const uint8x16_t x = vld1q_u8(bytes + i);
        const int8x16_t even = vqtbl1q_s8(values, x & 15), odd = vqtbl1q_s8(values, x >> 4);
        put_noise(out + 2 * i, vzip1q_s8(even, odd), add);
        put_noise(out + 2 * i + 16, vzip2q_s8(even, odd), add);
    }
}

INLINE int16x8_t noise_3(uint8x16_t bytes)
{
    const uint16x8_t x = halfword_fields(bytes, 6, 0);
    return (int16x8_t)vcntq_u8((uint8x16_t)(x & 7)) - (int16x8_t)vcntq_u8((uint8x16_t)(x >> 3));
}

void mlkem_noise(int16_t out[restrict 256], const uint8_t *restrict bytes, size_t eta, size_t add)
{
    if (eta == 2 && add)
        noise_2(out, bytes, 1);
    else if (eta == 2)
        noise_2(out, bytes, 0);
    else if (add)
        LOAD_STEPS(bytes, 32, 6, i, x, vst1q_s16(out + 8 * i, vld1q_s16(out + 8 * i) + noise_3(x)));
    else
        LOAD_STEPS(bytes, 32, 6, i, x, vst1q_s16(out + 8 * i, noise_3(x)));
}

/* x / q, rounded, for any x of 16 bits. */
INLINE int16x8_t add_quotient(int16x8_t sum, int16x8_t x)
{
    return vrsraq_n_s16(sum, vqdmulhq_n_s16(x, MLKEM_RECIPROCAL), 11);
}

// [compress
/* Compress_d is periodic in q, so x need not be reduced first. The estimate of x 2^d / q is off by
 * at most 1. The remainder that it leaves fits in 16 bits, and gives the exact correction. */
INLINE uint16x8_t compress(int16x8_t x, unsigned d)
{
    const int16x8_t estimate = vqrdmulhq_n_s16(x, (int16_t)(((1 << (d + 16)) / MLKEM_Q + 1) / 2));
    const uint16x8_t left = vmlsq_n_u16((uint16x8_t)x << d, (uint16x8_t)estimate, MLKEM_Q);
    return (uint16x8_t)add_quotient(estimate, (int16x8_t)left);
}
// compress]

INLINE uint16x8_t fields_of(int16x8_t x, unsigned width)
{
    if (width < MLKEM_Q_BITS)
        return compress(x, width);
    const int16x8_t quotient = vrshrq_n_s16(vqdmulhq_n_s16(x, MLKEM_RECIPROCAL), 11);
    const uint16x8_t centred = vmlsq_n_u16((uint16x8_t)x, (uint16x8_t)quotient, MLKEM_Q);
    return vminq_u16(centred, centred + MLKEM_Q); /* A negative one is the larger, unsigned. */
}

#define DEFINE_ENCODER(width)                                                                      \
    INLINE uint8x16_t encoded_##width(const int16_t *a)                                            \
    {                                                                                              \
        const uint16x8_t fields = fields_of(vld1q_s16(a), width);                                  \
        const uint32x4_t pairs = PAIR_HALFWORDS(fields, width);                                    \
        return JOIN_WORDS(pairs, 2 * width);                                                       \
    }
MLKEM_EACH_WIDTH(DEFINE_ENCODER)

void mlkem_encode(uint8_t *restrict out, const int16_t a[restrict 256], size_t width)
{
#define ENCODE(constant)                                                                           \
    if (width == constant)                                                                         \
        STORE_STEPS(out, 32, constant, i, encoded_##constant(a + 8 * i));
    MLKEM_EACH_WIDTH(ENCODE);
}

/* With the field at the top of 15 bits, Decompress_d is one rounding multiplication. */
INLINE int16x8_t decoded(uint8x16_t bytes, unsigned width)
{
    if (width == MLKEM_Q_BITS)
        return (int16x8_t)halfword_fields(bytes, width, 0);
    return vqrdmulhq_n_s16((int16x8_t)halfword_fields(bytes, width, 15 - width), MLKEM_Q);
}

void mlkem_decode(int16_t out[restrict 256], const uint8_t *restrict in, size_t width)
{
#define DECODE(constant)                                                                           \
    if (width == constant)                                                                         \
        LOAD_STEPS(in, 32, constant, i, bytes, vst1q_s16(out + 8 * i, decoded(bytes, constant)));
    MLKEM_EACH_WIDTH(DECODE)
}
