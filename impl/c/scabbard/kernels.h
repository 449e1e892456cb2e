/* What a variant of Scabbard may replace. All arithmetic wraps modulo 2^16, every operand is
 * secret, and arrays of 16-bit values are aligned to 16 bytes and do not overlap. */
#ifndef SCABBARD_KERNELS_H
#define SCABBARD_KERNELS_H

#include "scabbard/scabbard.h"

#define SCABBARD_ALIGNED _Alignas(64)
enum { SCABBARD_MAX_N = 768, SCABBARD_MAX_VECTOR = 1024, SCABBARD_MAX_MATRIX = 9216 };

/* A secret vector, in whatever form the multiplier likes. */
typedef union {
    SCABBARD_ALIGNED uint16_t narrow[10240];
    int32_t wide[5120];
} scabbard_secret;

/* matvec. The coefficients of s fit eta + 1 bits, signed. */
void scabbard_prepare(scabbard_secret *out, const int16_t *s, const scabbard_params *p);
/* out[i] is the sum of a[i * row_step + j * term_step] s[j], in [0, q), for each i < rows. The
 * steps count coefficients. */
void scabbard_multiply(uint16_t *out, const uint16_t *a, size_t rows, size_t row_step,
                       size_t term_step, const scabbard_secret *s, const scabbard_params *p);
/* The whole matrix of a seed, or its transpose, times s; right modulo q. A multiplier may define
 * the first. If it does not, that is the second. */
void scabbard_multiply_matrix(uint16_t *out, const uint8_t seed[32], int transposed,
                              const scabbard_secret *s, const scabbard_params *p);
void scabbard_expand_and_multiply(uint16_t *out, const uint8_t seed[32], int transposed,
                                  const scabbard_secret *s, const scabbard_params *p);

/* The parts of the Toom-Cook multiplier. toom3 evaluates at 0, 1, -1, -2 and infinity. toom4 does
 * so at 0, 1, -1, 1/2, -1/2, 2 and infinity, with the halves scaled by 8. */
void scabbard_toom3(uint16_t out[5][256], const uint16_t a[768]);
void scabbard_toom4(uint16_t out[7][64], const uint16_t a[256]);
/* Two levels of Karatsuba: a 3 by 3 grid, in which each index means high, sum or low. */
void scabbard_evaluate(uint16_t out[9][16], const uint16_t a[64]);
/* Evaluates a, and adds its nine products with e to w. */
void scabbard_accumulate(uint16_t w[9][32], const uint16_t a[64], const uint16_t e[9][16]);
/* The unreduced product; out[127] is 0. */
void scabbard_product(uint16_t out[128], const uint16_t a[64], const uint16_t b[64]);

/* Little-endian fields, of a width that some set uses. `count` is a multiple of 64, and fills 16
 * bytes or more. Packing ignores the higher bits. */
void scabbard_pack(uint8_t *out, const uint16_t *in, size_t count, size_t width);
void scabbard_unpack(uint16_t *out, const uint8_t *in, size_t count, size_t width);

/* A secret vector from 2 eta random bits for each coefficient. */
void scabbard_sample(int16_t *s, const uint8_t *random, const scabbard_params *p);

#endif
