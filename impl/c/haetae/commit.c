/* The commitment and its challenge, which the signer makes and the verifier makes again. */
#include <string.h>

#include "common/bits.h"
#include "common/secret.h"
#include "haetae/parts.h"

void haetae_public_matrix(int32_t *matrix, const uint8_t *pk, const haetae_params *p)
{
    const size_t row = 256 * p->columns;
    HAETAE_ALIGNED int32_t b[256];
    haetae_expand(matrix, pk, p);
    for (size_t i = 0; i < p->rows; i++, matrix += row) {
        for (size_t j = 256; j < row; j++)
            matrix[j] *= 2;
        if (!p->dropped) {
            unpack_words(matrix, pk + 32 + 512 * i, 256, 16);
            continue;
        }
        unpack_words(b, pk + 32 + 480 * i, 256, 15);
        for (size_t j = 0; j < 256; j++)
            matrix[j] = 2 * (matrix[j] - 2 * b[j]);
        haetae_ntt(matrix);
    }
}

void haetae_apply(int32_t *out, const int32_t *matrix, int32_t *v, const haetae_params *p)
{
    for (size_t j = 0; j < p->columns; j++)
        haetae_ntt(v + 256 * j);
    for (size_t i = 0; i < p->rows; i++, out += 256) {
        haetae_dot(out, matrix + 256 * p->columns * i, v, p->columns);
        haetae_intt(out);
    }
}

void haetae_lift(int32_t *restrict w, const int32_t parities[256], const haetae_params *p)
{
    for (size_t i = 0; i < 256; i++)
        w[i] += ((w[i] ^ parities[i]) & 1) * HAETAE_Q;
    for (size_t i = 256; i < 256 * p->rows; i++)
        w[i] += (w[i] & 1) * HAETAE_Q;
}

void haetae_hash_message(uint8_t mu[32], const uint8_t *pk, const uint8_t *message, size_t bytes,
                         const haetae_params *p)
{
    keccak_sponge sponge;
    keccak_start(&sponge, SHAKE256_RATE);
    keccak_absorb(&sponge, pk, haetae_pk_bytes(p));
    keccak_absorb(&sponge, message, bytes);
    keccak_finish(&sponge, SHAKE_SUFFIX);
    keccak_squeeze(&sponge, mu, 32);
}

static void squeeze_public(keccak_sponge *sponge, uint8_t *out, size_t bytes)
{
    keccak_squeeze(sponge, out, bytes);
    DECLASSIFY(out, bytes,
               "The challenge, even of a rejected round. It is a hash of the commitment.");
}

/* Either tau ones by a shuffle, or 256 bits of which at most half are set. */
static void sample_challenge(int32_t c[256], const uint8_t *in, size_t bytes,
                             const haetae_params *p)
{
    keccak_sponge sponge;
    uint8_t drawn[32];
    keccak_start(&sponge, SHAKE256_RATE);
    keccak_absorb(&sponge, in, bytes);
    keccak_finish(&sponge, SHAKE_SUFFIX);
    if (!p->dropped) {
        squeeze_public(&sponge, drawn, 32);
        unpack_words(c, drawn, 256, 1);
        int32_t invert = haetae_norm(c, 256) + (uint64_t)c[0] > 128;
        for (size_t i = 0; i < 256; i++)
            c[i] ^= invert;
        return;
    }
    memset(c, 0, 256 * sizeof *c);
    for (size_t i = 256 - p->tau, used = 0; i < 256; used++) {
        if (used % 24 == 0)
            squeeze_public(&sponge, drawn, 24);
        size_t j = drawn[used % 24];
        if (j <= i)
            c[i++] = c[j], c[j] = 1;
    }
}

void haetae_tag(uint8_t tag[32], const int32_t *high, const int32_t parities[256],
                const uint8_t mu[32], const haetae_params *p)
{
    uint8_t packed[288 * HAETAE_MAX_ROWS + 64];
    const size_t split = 288 * p->rows;
    int32_t c[256];
    pack_words(packed, high, 256 * p->rows, 9);
    pack_words(packed + split, parities, 256, 1);
    memcpy(packed + split + 32, mu, 32);
    if (p->version == 1) {
        shake256(tag, 32, packed, split + 64);
    } else {
        sample_challenge(c, packed, split + 64, p);
        pack_words(tag, c, 256, 1);
    }
}

void haetae_challenge(int32_t c[256], const uint8_t tag[32], const haetae_params *p)
{
    if (p->version == 1)
        sample_challenge(c, tag, 32, p);
    else
        unpack_words(c, tag, 256, 1);
}
