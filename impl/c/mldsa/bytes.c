/* ML-DSA's polynomials from and to bytes, in portable C. */
#include "common/bits.h"
#include "common/secret.h"
#include "mldsa/kernels.h"

enum { HALVES = 272 };

size_t mldsa_uniform(int32_t *out, size_t wanted, const uint8_t block[168])
{
    size_t have = 0;
    for (size_t i = 0; i < 168 && have < wanted; i += 3) {
        out[have] = block[i] | block[i + 1] << 8 | (block[i + 2] & 127) << 16;
        have += out[have] < MLDSA_Q;
    }
    return have;
}

size_t mldsa_bounded(int16_t *out, const uint8_t block[136], size_t eta)
{
    int16_t halves[HALVES], usable[HALVES];
    uint8_t patterns[HALVES / 8];
    unpack_halves(halves, block, HALVES, 4);
    for (size_t i = 0; i < HALVES; i++)
        usable[i] = (int16_t)(secret_less((uint32_t)halves[i], eta == 2 ? 15 : 9) & 1);
    pack_halves(patterns, usable, HALVES, 1);
    DECLASSIFY(patterns, sizeof patterns,
               "Which halves of bytes the sampler of the secrets rejects. Those are never used.");

    size_t have = 0;
    for (size_t i = 0; i < HALVES; i++) {
        const int fifths = halves[i] * 13 >> 6; /* the half over 5, with no division */
        out[have] = (int16_t)(eta == 2 ? 2 - (halves[i] - 5 * fifths) : 4 - halves[i]);
        have += patterns[i / 8] >> i % 8 & 1;
    }
    return have;
}

void mldsa_pack(uint8_t *out, const int32_t a[256], size_t width, size_t top)
{
    int32_t fields[256];
    for (size_t i = 0; i < 256; i++)
        fields[i] = top ? (int32_t)top - a[i] : a[i];
#define PACK(constant)                                                                             \
    if (width == constant)                                                                         \
        pack_words(out, fields, 256, constant);
    MLDSA_EACH_WIDTH(PACK)
}

void mldsa_unpack(int32_t out[256], const uint8_t *in, size_t width, size_t top)
{
#define UNPACK(constant)                                                                           \
    if (width == constant)                                                                         \
        unpack_words(out, in, 256, constant);
    MLDSA_EACH_WIDTH(UNPACK)
    for (size_t i = 0; i < 256 && top; i++)
        out[i] = (int32_t)top - out[i];
}
