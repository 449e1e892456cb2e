/* The parts of ML-DSA that a variant may replace. Every polynomial is aligned to 16 bytes, and all
 * are secret but the output of mldsa_uniform. R is 2^32. experiments/ml-dsa/operations.py has the
 * exact ranges. The products with small secrets use mlkem/kernels.h. */
#ifndef MLDSA_KERNELS_H
#define MLDSA_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define MLDSA_ALIGNED _Alignas(16)

enum { MLDSA_N = 256, MLDSA_Q = 8380417 };

/* Algorithm 41, in place. Needs |a| <= 2^20, and gives |a| < 4.25 q. */
void mldsa_ntt(int32_t a[256]);

/* R times Algorithm 42, in place. Needs |a| <= 0.8 q, and gives |a| < 0.95 q. */
void mldsa_intt(int32_t a[256]);

/* The sum of up to 8 products of transforms, over R. Gives |out| <= 0.8 q. */
void mldsa_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t terms);

/* Algorithm 30 on one block of SHAKE128: writes at most `wanted` of those of its 56 fields that are
 * below q, and returns their number. `out` needs no alignment. */
size_t mldsa_uniform(int32_t *out, size_t wanted, const uint8_t block[168]);

/* Algorithm 31 on one block of SHAKE256, for eta 2 or 4: writes the coefficients that its 272
 * halves of bytes give, and returns their number. It may overwrite 272 values in all, and reveals
 * which halves it rejects. `out` needs no alignment. */
size_t mldsa_bounded(int16_t *out, const uint8_t block[136], size_t eta);

/* Algorithms 17 and 19: each field of `width` bits is top - a. If `top` is 0, they are Algorithms
 * 16 and 18, and each field is a itself. */
void mldsa_pack(uint8_t *out, const int32_t a[256], size_t width, size_t top);
void mldsa_unpack(int32_t out[256], const uint8_t *in, size_t width, size_t top);

#define MLDSA_EACH_NARROW_WIDTH(X) X(1) X(3) X(4) X(6) X(10) X(13)
#define MLDSA_EACH_WIDE_WIDTH(X)   X(18) X(20)
#define MLDSA_EACH_WIDTH(X)        MLDSA_EACH_NARROW_WIDTH(X) MLDSA_EACH_WIDE_WIDTH(X)

#endif
