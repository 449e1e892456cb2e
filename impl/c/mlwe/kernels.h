/* The ring arithmetic that a variant may replace. Every operand is secret and aligned to 4 bytes.
 * R is 2^16. experiments/alkim2020/operations.py has the exact ranges, ring by ring. */
#ifndef MLWE_KERNELS_H
#define MLWE_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define MLWE_ALIGNED _Alignas(4)

enum { KYBER, NEWHOPE_512, NEWHOPE_1024, COMPACT_512, COMPACT_768, COMPACT_1024, MLWE_RINGS };

typedef struct {
    uint16_t n, blocks, degree; /* the transform leaves `blocks` remainders of this degree */
    uint16_t q, width, bound;   /* the last is the largest multiple of q in 16 bits */
    uint16_t minus_inverse;     /* -1/q modulo R */
    int16_t r, r_squared;       /* modulo q */
    uint32_t reciprocal;        /* 2^40 / q, rounded up */
} mlwe_ring;
extern const mlwe_ring mlwe_rings[MLWE_RINGS];

/* x / R modulo q, of size at most q/2 + |x| / R. */
static inline int32_t mlwe_montgomery(int32_t x, uint32_t minus_inverse, int32_t q)
{
    return (x + (int16_t)((uint32_t)x * minus_inverse) * q) >> 16;
}

/* In place. The second takes only noise. */
void mlwe_ntt(int16_t *a, unsigned ring);
void mlwe_ntt_noise(int16_t *a, unsigned ring);
/* The exact inverse, times R, of values below q in size. */
void mlwe_intt(int16_t *a, unsigned ring);
/* Any values, to [0, q). */
void mlwe_reduce(int16_t *a, unsigned ring);

/* a b / R for `count` blocks from `first` on; both are multiples of 4. `out` and `b` are whole
 * polynomials, and may be the same. `a` has only these blocks, each with its coefficients together.
 */
void mlwe_multiply(int16_t *out, const int16_t *a, const int16_t *b, unsigned ring, size_t first,
                   size_t count);
void mlwe_multiply_add(int16_t *out, const int16_t *a, const int16_t *b, unsigned ring,
                       size_t first, size_t count);

#endif
