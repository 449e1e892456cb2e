/* Compression, packing and noise on whole words, with the Cortex-M4's instructions for halfwords
 * and bytes. Thirty-two fields of any width fill whole words, so each loop takes that many at a
 * time. */
#include "mlwe/words.h"

#include <arm_acle.h>

#include "common/bytes.h"
#include "mlwe/options.h"

#define UNROLLED _Pragma("GCC unroll 32")

enum { Q = 3329, Q_BITS = 12, MINUS_INVERSE = 3327, GROUP = 32, WORD_BITS = 32 };
typedef uint32_t two_values __attribute__((may_alias));

/* The widths of the ciphertexts of the sets that are built, and that of a message. */
#if ONLY_ML_KEM_768
#define EACH_WIDTH(X) X(1) X(4) X(10)
#else
#define EACH_WIDTH(X) X(1) X(4) X(5) X(10) X(11)
#endif

// [compress
/* Compress_d is periodic in q, so x need not be reduced first. One multiplication gives x 2^26 / q
 * to within 1.25. No such quotient lies within 4.9 of a point where the rounding changes. */
MLWE_INLINE uint32_t compress(uint32_t pair, int upper, unsigned d)
{
    const int32_t scale = (int32_t)(((INT64_C(1) << 42) + Q / 2) / Q), half = 1 << (25 - d);
    int32_t scaled;
    if (upper)
        __asm__("smlawt %0, %1, %2, %3" : "=r"(scaled) : "r"(scale), "r"(pair), "r"(half));
    else
        __asm__("smlawb %0, %1, %2, %3" : "=r"(scaled) : "r"(scale), "r"(pair), "r"(half));
    return (uint32_t)scaled >> (26 - d) & ((1u << d) - 1);
}
// compress]

MLWE_INLINE void encode(uint8_t *out, const int16_t *a, size_t count, unsigned width)
{
    const two_values *pairs = (const two_values *)a;
    for (; count; count -= GROUP) {
        uint32_t held = 0, bits = 0;
        UNROLLED for (size_t i = 0; i < GROUP / 2; i++)
        {
            const uint32_t x = *pairs++, mask = (1 << Q_BITS) - 1;
            const uint32_t both = width == Q_BITS
                                      ? (x & mask) | (x >> 16 & mask) << Q_BITS
                                      : compress(x, 0, width) | compress(x, 1, width) << width;
            held |= both << bits;
            if ((bits += 2 * width) >= WORD_BITS) {
                store_le32(out, held);
                out += 4, bits -= WORD_BITS;
                held = both >> (2 * width - bits);
            }
        }
    }
}

MLWE_APART int mlwe_encode_words(uint8_t *out, const int16_t *a, size_t count, unsigned width)
{
#define ENCODE(constant)                                                                           \
    case constant:                                                                                 \
        encode(out, a, count, constant);                                                           \
        return 1;
    switch (width) {
        EACH_WIDTH(ENCODE)
        ENCODE(Q_BITS)
    }
    return 0;
}

MLWE_INLINE void decode(int16_t *restrict out, const uint8_t *restrict in, size_t count,
                        unsigned width)
{
    for (; count; count -= GROUP, out += GROUP) {
        uint32_t word = 0, used = WORD_BITS;
        UNROLLED for (size_t i = 0; i < GROUP; i++)
        {
            uint32_t field = used < WORD_BITS ? word >> used : 0;
            if (used + width > WORD_BITS) {
                word = load_le32(in), in += 4;
                field |= word << (WORD_BITS - used);
                used -= WORD_BITS;
            }
            used += width, field &= (1u << width) - 1;
            out[i] = (int16_t)(width == Q_BITS ? field : (field * Q + (1u << width) / 2) >> width);
        }
    }
}

MLWE_APART int mlwe_decompress_words(int16_t *out, const uint8_t *in, size_t count, unsigned width)
{
    if (width == 4)
        decode(out, in, count, 4);
    else if (width == 10)
        decode(out, in, count, 10);
    return width == 4 || width == 10;
}

MLWE_APART int mlwe_unpack_words(int16_t *out, const uint8_t *in, size_t count, unsigned width)
{
    if (width == Q_BITS)
        decode(out, in, count, Q_BITS);
    return width == Q_BITS;
}

MLWE_APART void mlwe_scale_words(int16_t *a, size_t count, int16_t factor)
{
    const int32_t q_and_inverse = Q << 16 | MINUS_INVERSE;
    two_values *pairs = (two_values *)a;
#pragma GCC unroll 4
    for (size_t i = 0; i < count / 2; i++) {
        int32_t low, high, multiple;
        __asm__("smulbb %0, %3, %4\n smultb %1, %3, %4\n"
                "smulbb %2, %0, %5\n smlabt %0, %2, %5, %0\n"
                "smulbb %2, %1, %5\n smlabt %1, %2, %5, %1\n"
                "pkhtb %0, %1, %0, asr #16"
                : "=&r"(low), "=&r"(high), "=&r"(multiple)
                : "r"(pairs[i]), "r"(factor), "r"(q_and_inverse));
        pairs[i] = (uint32_t)low;
    }
}

/* Each byte of a word has the bits of an even coefficient and of the odd one after it. */
MLWE_INLINE void binomial(two_values *out, const uint8_t *in, int add)
{
    const uint32_t two_bits = 0x03030303;
#pragma GCC unroll 2
    for (size_t i = 0; i < 128; i += 4) {
        uint32_t x = load_le32(in + i);
        x -= x >> 1 & 0x55555555;
        const uint32_t even = __usub8(x & two_bits, x >> 2 & two_bits);
        const uint32_t odd = __usub8(x >> 4 & two_bits, x >> 6 & two_bits);
        uint32_t first, last;
        __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(first) : "r"(even), "r"(odd));
        __asm__("pkhtb %0, %1, %2, asr #16" : "=r"(last) : "r"(odd), "r"(even));
        const uint32_t bytes[4] = {first, first >> 8, last, last >> 8};
        UNROLLED for (size_t k = 0; k < 4; k++) out[i + k] =
            (uint32_t)(add ? __sxtab16((int32_t)out[i + k], (int32_t)bytes[k])
                           : __sxtb16((int32_t)bytes[k]));
    }
}

MLWE_APART void mlwe_binomial_words(int16_t out[256], const uint8_t in[128], int add)
{
    if (add)
        binomial((two_values *)out, in, 1);
    else
        binomial((two_values *)out, in, 0);
}
