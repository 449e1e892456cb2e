/* The products of the challenge and a small secret, on ML-KEM's transform.
 *
 * No coefficient of c s exceeds tau eta, which is at most 196. So the product modulo 3329 is the
 * product itself, and its values fill 16-bit lanes, which are twice as many as 32-bit ones. The
 * idea is that of Abdulrahman, Hwang, Kannwischer and Sprenkels (ACNS 2022), for the Cortex-M4. */
#ifndef MLDSA_SMALL_H
#define MLDSA_SMALL_H

#include <string.h>

#include "mlkem/kernels.h"

// [small
/* `room` is overwritten. */
static inline void mldsa_prepare_challenge(int16_t prepared[MLKEM_STRIDE], const int16_t c[256],
                                           int16_t room[256])
{
    memcpy(room, c, 256 * sizeof *c);
    mlkem_ntt(room);
    mlkem_prepare(prepared, room, 1);
}

/* `secret` has been through mlkem_ntt. Each result still needs mlkem_centre. */
static inline void mldsa_small_product(int16_t out[256], const int16_t secret[256],
                                       const int16_t prepared[MLKEM_STRIDE])
{
    mlkem_dot(out, secret, prepared, 1);
    mlkem_intt(out);
}
// small]

#endif
