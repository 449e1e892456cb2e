/* The public matrix, expanded whole and then multiplied. */
#include "keccak/sponge.h"
#include "scabbard/kernels.h"

void scabbard_expand_and_multiply(uint16_t *out, const uint8_t seed[32], int transposed,
                                  const scabbard_secret *s, const scabbard_params *p)
{
    uint8_t stream[SCABBARD_MAX_MATRIX / 8 * 15];
    SCABBARD_ALIGNED uint16_t a[SCABBARD_MAX_MATRIX];
    size_t n = p->n, total = n * p->rank;
    shake128(stream, total / 8 * p->rank * p->q_bits, seed, 32);
    scabbard_unpack(a, stream, total * p->rank, p->q_bits);
    scabbard_multiply(out, a, p->rank, transposed ? n : total, transposed ? total : n, s, p);
}

__attribute__((weak)) void scabbard_multiply_matrix(uint16_t *out, const uint8_t seed[32],
                                                    int transposed, const scabbard_secret *s,
                                                    const scabbard_params *p)
{
    scabbard_expand_and_multiply(out, seed, transposed, s, p);
}
