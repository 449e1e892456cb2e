/* Espada's matrix is one long SHAKE stream, which keeps the integer units busy and leaves the
 * vector units idle. So each polynomial is multiplied while the next block is still being permuted,
 * and an out-of-order core runs the two at once. */
#include <string.h>

#include "fields.h"
#include "keccak/sponge.h"
#include "toeplitz.h"

enum { RANK = 12, WIDTH = 15, POLY_BYTES = 8 * WIDTH, STREAM_BYTES = RANK * RANK * POLY_BYTES };

void scabbard_multiply_matrix(uint16_t *out, const uint8_t seed[32], int transposed,
                              const scabbard_secret *s, const scabbard_params *p)
{
    if (p->n != 64) {
        scabbard_expand_and_multiply(out, seed, transposed, s, p);
        return;
    }
    const field_reader reader = fields_at(0, WIDTH);
    uint8_t stream[STREAM_BYTES + SHAKE128_RATE];
    keccak_sponge sponge;
    size_t made = SHAKE128_RATE, used = 0;
    keccak_start(&sponge, SHAKE128_RATE);
    keccak_absorb(&sponge, seed, 32);
    keccak_finish(&sponge, SHAKE_SUFFIX);
    keccak_squeeze(&sponge, stream, made);
    memset(out, 0, RANK * 64 * sizeof *out);
    for (size_t i = 0; i < RANK; i++) {
        // [overlap
        for (size_t j = 0; j < RANK; j++, used += POLY_BYTES) {
            lanes a[8], product[8], *sum = (lanes *)out + 8 * (transposed ? j : i);
            /* The next polynomial needs this block; the product below does not wait for it. */
            const int behind = made < used + 2 * POLY_BYTES && made < STREAM_BYTES;
            EACH (k, 8)
                a[k] = fields_read(&reader, vld1q_u8(stream + used + k * WIDTH));
            if (behind)
                keccak_permute(sponge.lanes);
            scabbard_toeplitz64(product, (const lanes *)s + SPLIT * (transposed ? i : j), a, 0, 1);
            EACH (k, 8)
                sum[k] += product[k];
            if (behind) {
                memcpy(stream + made, sponge.lanes, SHAKE128_RATE);
                made += SHAKE128_RATE;
            }
        }
        // overlap]
    }
}
