#include "mlwe/sample.h"

#include "common/bytes.h"
#include "mlwe/options.h"
#include "mlwe/original/original.h"
#include "mlwe/words.h"

void mlwe_stream(keccak_sponge *sponge, size_t rate, const uint8_t seed[32], unsigned suffix,
                 size_t bytes)
{
    if (ORIGINAL) {
        uint8_t joined[32 + 2] = {[32] = (uint8_t)suffix, (uint8_t)(suffix >> 8)};
        memcpy(joined, seed, 32);
        keccak_absorb_blocks(sponge, rate, joined, 32 + bytes, SHAKE_SUFFIX);
        return;
    }
    keccak_start(sponge, rate);
    keccak_absorb(sponge, seed, 32);
    keccak_absorb(sponge, (const uint8_t[]){(uint8_t)suffix, (uint8_t)(suffix >> 8)}, bytes);
    keccak_finish(sponge, SHAKE_SUFFIX);
}

/* It squeezes into the places that are still empty, so it needs no buffer and wastes no word. */
void mlwe_accept(int16_t *out, size_t count, keccak_sponge *sponge, const mlwe_ring *ring,
                 int32_t factor)
{
    const uint32_t bound = ring->bound, minus_inverse = ring->minus_inverse;
    const int32_t q = ring->q;
    for (int16_t *end = out + count; out < end;) {
        keccak_squeeze(sponge, (uint8_t *)out, 2 * (size_t)(end - out));
        for (const uint16_t *word = (uint16_t *)out; word < (uint16_t *)end; word++)
            if (*word < bound)
                *out++ = (int16_t)mlwe_montgomery(*word * factor, minus_inverse, q);
    }
}

/* FIPS 203, Algorithm 8, SamplePolyCBD, for eta = 2, 3 or 8. Each coefficient takes 2 eta bits, and
 * is the number of ones in their lower half less that in their upper half. The ones of all the
 * halves in a word are counted at once. */
MLWE_INLINE void binomial(int16_t *restrict out, const uint8_t *in, size_t count, unsigned eta,
                          int add)
{
    const unsigned fields = eta == 2 ? 8 : eta == 3 ? 4 : 2;
    for (; count; count -= fields, out += fields, in += fields * eta / 4) {
        uint32_t x = load_le32(in);
        if (eta == 3) {
            x = (x & 0x249249) + (x >> 1 & 0x249249) + (x >> 2 & 0x249249);
        } else {
            x -= x >> 1 & 0x55555555;
        }
        if (eta == 8) {
            x = (x & 0x33333333) + (x >> 2 & 0x33333333);
            x = (x + (x >> 4)) & 0x0f0f0f0f;
        }
#pragma GCC unroll 8
        for (unsigned i = 0; i < fields; i++) {
            uint32_t mask = (1u << eta) - 1;
            uint32_t value = (x >> 2 * eta * i & mask) - (x >> (2 * i + 1) * eta & mask);
            out[i] = (int16_t)(add ? (uint32_t)out[i] + value : value);
        }
    }
}

/* Noise is made a piece at a time, from at most this many bytes of a stream. */
enum { NOISE_BYTES = 128 };

MLWE_APART void mlwe_noise(int16_t *out, const uint8_t seed[32], unsigned nonce, unsigned eta,
                           unsigned ring, int add)
{
    MLWE_ALIGNED uint8_t bytes[NOISE_BYTES];
    keccak_sponge sponge;
    const size_t count = eta == 2 ? 256 : eta == 3 ? 128 : 64; /* coefficients in a piece */
    for (size_t i = 0, piece = 0; i < mlwe_rings[ring].n; i += count, piece++) {
        /* ML-KEM and Kyber read on in one stream, PRF(seed, nonce). NewHope starts a stream for
         * each piece, and puts the piece's number after the nonce. */
        if (ring != KYBER || !i)
            mlwe_stream(&sponge, SHAKE256_RATE, seed, nonce | piece << 8, ring == KYBER ? 1 : 2);
        keccak_squeeze(&sponge, bytes, count * eta / 4);

        /* Constant arguments give each case a loop of its own. */
        if (WORDWISE && (eta == 2 || ONLY_ML_KEM_768)) {
            mlwe_binomial_words(out + i, bytes, add);
        } else if (eta == 3) {
            bytes[96] = 0; /* the last word that is loaded reaches one byte past the stream */
            binomial(out + i, bytes, 128, 3, add);
        } else if (eta == 2) {
            add ? binomial(out + i, bytes, 256, 2, 1) : binomial(out + i, bytes, 256, 2, 0);
        } else if (ORIGINAL) {
            mlwe_count_bits(out + i, bytes, add);
        } else {
            add ? binomial(out + i, bytes, 64, 8, 1) : binomial(out + i, bytes, 64, 8, 0);
        }
    }
}
