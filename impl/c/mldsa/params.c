/* FIPS 204, Tables 1 and 2. */
#include "mldsa/kernels.h"
#include "mldsa/mldsa.h"

#define SET(k, l, eta, tau, omega, lambda, gamma1_bits, intervals)                                 \
    {.rows = k,                                                                                    \
     .columns = l,                                                                                 \
     eta,                                                                                          \
     tau,                                                                                          \
     omega,                                                                                        \
     .secret_width = 2 + eta / 2,                                                                  \
     .mask_width = gamma1_bits + 1,                                                                \
     .high_width = intervals == 16 ? 4 : 6,                                                        \
     .commitment_bytes = lambda / 4,                                                               \
     .pk_bytes = 32 + 32 * 10 * k,                                                                 \
     .sk_bytes = 128 + 32 * ((2 + eta / 2) * (k + l) + 13 * k),                                    \
     .signature_bytes = lambda / 4 + 32 * (gamma1_bits + 1) * l + omega + k,                       \
     .gamma1 = 1 << gamma1_bits,                                                                   \
     .gamma2 = (MLDSA_Q - 1) / (2 * intervals)}

const mldsa_params mldsa_sets[MLDSA_SETS] = {
    SET(4, 4, 2, 39, 80, 128, 17, 44),
    SET(6, 5, 4, 49, 55, 192, 19, 16),
    SET(8, 7, 2, 60, 75, 256, 19, 16),
};
