/* The parts of ML-KEM that a variant may replace. Every polynomial is aligned to 16 bytes, and all
 * are secret but the output of mlkem_uniform. R is 2^16. experiments/ml-kem/operations.py has the
 * exact ranges. */
#ifndef MLKEM_KERNELS_H
#define MLKEM_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define MLKEM_ALIGNED _Alignas(16)

enum {
    MLKEM_N = 256,
    MLKEM_Q = 3329,
    MLKEM_Q_BITS = 12,
    MLKEM_Q_INVERSE = -3327,  /* modulo R */
    MLKEM_RECIPROCAL = 20159, /* 2^26 / q, rounded */
    /* The values from one operand of mlkem_dot to the next. A prepared polynomial fills them. In
     * the matrix, the spare third takes what the sampler finds beyond 256 values. */
    MLKEM_STRIDE = 384,
};

/* Algorithm 9, in place. Needs |a| <= q, and gives |a| < 5.6 q. */
void mlkem_ntt(int16_t a[256]);

/* 128 times Algorithm 10, in place. Needs |a| <= q, and gives |a| < 3 q. */
void mlkem_intt(int16_t a[256]);

/* Gets a transform ready to be multiplied many times. Each 8 pairs (b0, b1) become 8 values b0 f,
 * then 8 values b1 f, then 8 values b1 f gamma, where gamma is the pair's root in Algorithm 11.
 * The factor f is R, or R / 128 if the product will go through mlkem_intt. Gives |out| < 0.79 q. */
void mlkem_prepare(int16_t out[MLKEM_STRIDE], const int16_t b[256], size_t for_intt);

/* The sum of 1 to 4 products of a transform and a prepared one, over R. Gives |out| <= q.
 * Needs 0 <= a < 4096, or for a single product any output of mlkem_ntt. */
void mlkem_dot(int16_t out[256], const int16_t *a, const int16_t *prepared, size_t terms);

/* Algorithm 7 on one block of SHAKE128: writes those of its 112 fields that are below q, and
 * returns their number. It may overwrite 112 values in all. `out` needs no alignment. */
size_t mlkem_uniform(int16_t *out, const uint8_t block[168]);

/* Algorithm 8 on 64 eta bytes, for eta 2 or 3. With `add`, the noise is added to `out`. */
void mlkem_noise(int16_t out[256], const uint8_t *bytes, size_t eta, size_t add);

/* Any values, modulo q, as 32 `width` bytes. A width of 1, 4, 5, 10 or 11 compresses them. */
void mlkem_encode(uint8_t *out, const int16_t a[256], size_t width);

/* The way back. With a width of 12 the fields come as they are, and may reach 4095. */
void mlkem_decode(int16_t out[256], const uint8_t *in, size_t width);

#define MLKEM_EACH_WIDTH(X) X(1) X(4) X(5) X(10) X(11) X(12)

/* The residue nearest 0, of any x that fits in 16 bits. */
static inline int32_t mlkem_centre(int32_t x)
{
    return x - ((x * MLKEM_RECIPROCAL + (1 << 25)) >> 26) * MLKEM_Q;
}

#endif
