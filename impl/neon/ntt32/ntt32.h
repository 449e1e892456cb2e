/* A complete NTT of 64 or 256 coefficients in 32-bit lanes, two layers to a pass, for AArch64.
 * Each run of 16 values ends transposed, as a 4 by 4 square. impl/tables/ntt32.py makes the
 * tables and bounds the values. Constant time. */
#ifndef NEON_NTT32_H
#define NEON_NTT32_H

#include <arm_neon.h>
#include <stddef.h>

#define NTT32_INLINE static inline __attribute__((always_inline))

typedef struct {
    int32_t q;
    int32_t q_inverse;  /* modulo 2^32 */
    int32_t reciprocal; /* 2^(31 + shift) / q */
    int32_t shift;
    int32_t scale[2]; /* a twiddle that undoes the inverse's growth and Montgomery's factor */
    const int32_t *forward, *inverse;
} ntt32_ring;

/* Three twiddles, each with its share of the quotient, round(t 2^31 / q). */
typedef struct {
    int32x4_t t[3], share[3];
} ntt32_twiddles;

/* Barrett's multiplication. The result is at most q (1/2 + |x| / 2^32) in size. */
NTT32_INLINE int32x4_t ntt32_times(int32x4_t x, int32x4_t t, int32x4_t share, int32x4_t q)
{
    uint32x4_t low = (uint32x4_t)x * (uint32x4_t)t; /* unsigned, since it wraps */
    return (int32x4_t)(low - (uint32x4_t)vqrdmulhq_s32(x, share) * (uint32x4_t)q);
}

/* The residue nearest 0, unless that is within 4 of q/2 in size. */
NTT32_INLINE int32x4_t ntt32_centre(int32x4_t x, const ntt32_ring *ring)
{
    int32x4_t quotient = vrshlq_s32(vqdmulhq_n_s32(x, ring->reciprocal), vdupq_n_s32(-ring->shift));
    return (int32x4_t)((uint32x4_t)x - (uint32x4_t)quotient * (uint32_t)ring->q);
}

/* Four 64-bit sums over 2^32, modulo q. At most q/2 + |sum| / 2^32 in size. */
NTT32_INLINE int32x4_t ntt32_montgomery(int64x2_t low, int64x2_t high, const ntt32_ring *ring)
{
    uint32x4_t bottom = vuzp1q_u32((uint32x4_t)low, (uint32x4_t)high);
    int32x4_t m = (int32x4_t)(bottom * (uint32_t)ring->q_inverse), q = vdupq_n_s32(ring->q);
    low = vmlsl_s32(low, vget_low_s32(m), vget_low_s32(q));
    return vuzp2q_s32((int32x4_t)low, (int32x4_t)vmlsl_high_s32(high, m, q));
}

// [butterflies
NTT32_INLINE void ntt32_two_layers(int32x4_t x[4], const ntt32_twiddles *w, int32x4_t q)
{
    int32x4_t a = ntt32_times(x[2], w->t[0], w->share[0], q);
    int32x4_t b = ntt32_times(x[3], w->t[0], w->share[0], q);
    int32x4_t upper = x[0] + a, c = ntt32_times(x[1] + b, w->t[1], w->share[1], q);
    int32x4_t lower = x[0] - a, d = ntt32_times(x[1] - b, w->t[2], w->share[2], q);
    x[0] = upper + c, x[1] = upper - c, x[2] = lower + d, x[3] = lower - d;
}
// butterflies]

/* Leaves four times the input of the above. Only x[0] grows by that much. */
NTT32_INLINE void ntt32_undo_layers(int32x4_t x[4], const ntt32_twiddles *w, int32x4_t q)
{
    int32x4_t upper = x[0] + x[1], c = ntt32_times(x[0] - x[1], w->t[1], w->share[1], q);
    int32x4_t lower = x[2] + x[3], d = ntt32_times(x[2] - x[3], w->t[2], w->share[2], q);
    x[0] = upper + lower, x[2] = ntt32_times(upper - lower, w->t[0], w->share[0], q);
    x[1] = c + d, x[3] = ntt32_times(c - d, w->t[0], w->share[0], q);
}

NTT32_INLINE void ntt32_transpose(int32x4_t x[4])
{
    int32x4_t a = vzip1q_s32(x[0], x[2]), b = vzip1q_s32(x[1], x[3]);
    int32x4_t c = vzip2q_s32(x[0], x[2]), d = vzip2q_s32(x[1], x[3]);
    x[0] = vzip1q_s32(a, b), x[1] = vzip2q_s32(a, b), x[2] = vzip1q_s32(c, d);
    x[3] = vzip2q_s32(c, d);
}

/* A table has 8 entries for each group that shares its twiddles, then 24 for each run of 16. */
NTT32_INLINE ntt32_twiddles ntt32_shared(const int32_t *table, size_t group)
{
    int32x4_t t = vld1q_s32(table + 8 * group), share = vld1q_s32(table + 8 * group + 4);
    return (ntt32_twiddles){
        {vdupq_laneq_s32(t, 0), vdupq_laneq_s32(t, 1), vdupq_laneq_s32(t, 2)},
        {vdupq_laneq_s32(share, 0), vdupq_laneq_s32(share, 1), vdupq_laneq_s32(share, 2)}};
}

NTT32_INLINE ntt32_twiddles ntt32_own(const int32_t *table, size_t n, size_t run)
{
    const int32_t *at = table + 8 * (n == 256 ? 21 : 5) + 24 * run;
    return (ntt32_twiddles){{vld1q_s32(at), vld1q_s32(at + 4), vld1q_s32(at + 8)},
                            {vld1q_s32(at + 12), vld1q_s32(at + 16), vld1q_s32(at + 20)}};
}

NTT32_INLINE void ntt32_load(int32x4_t x[4], const int32_t *from, size_t step)
{
    x[0] = vld1q_s32(from), x[1] = vld1q_s32(from + step);
    x[2] = vld1q_s32(from + 2 * step), x[3] = vld1q_s32(from + 3 * step);
}

NTT32_INLINE void ntt32_store(int32_t *to, size_t step, const int32x4_t x[4])
{
    vst1q_s32(to, x[0]), vst1q_s32(to + step, x[1]);
    vst1q_s32(to + 2 * step, x[2]), vst1q_s32(to + 3 * step, x[3]);
}

/* `out` may be `in`. */
NTT32_INLINE void ntt32_forward(int32_t *out, const int32_t *in, size_t n, const ntt32_ring *ring)
{
    const int32x4_t q = vdupq_n_s32(ring->q);
    const int32_t *table = ring->forward;
    int32x4_t x[4];
    size_t group = 0;
    for (size_t step = n / 4; step > 4; step /= 4, in = out) {
        for (size_t start = 0; start < n; start += 4 * step) {
            ntt32_twiddles w = ntt32_shared(table, group++);
            for (size_t i = start; i < start + step; i += 4) {
                ntt32_load(x, in + i, step);
                ntt32_two_layers(x, &w, q);
                ntt32_store(out + i, step, x);
            }
        }
    }
    for (size_t run = 0; run < n / 16; run++) {
        ntt32_twiddles w = ntt32_shared(table, group + run), own = ntt32_own(table, n, run);
        ntt32_load(x, out + 16 * run, 4);
        ntt32_two_layers(x, &w, q);
        ntt32_transpose(x);
        ntt32_two_layers(x, &own, q);
        ntt32_store(out + 16 * run, 4, x);
    }
}

/* In place, and times n. A `tight` modulus leaves no room for that, so the sums are reduced. */
NTT32_INLINE void ntt32_inverse(int32_t *a, size_t n, const ntt32_ring *ring, int tight)
{
    const int32x4_t q = vdupq_n_s32(ring->q);
    const int32_t *table = ring->inverse;
    int32x4_t x[4];
    size_t first = n == 256 ? 5 : 1;
    for (size_t run = 0; run < n / 16; run++) {
        ntt32_twiddles w = ntt32_shared(table, first + run), own = ntt32_own(table, n, run);
        ntt32_load(x, a + 16 * run, 4);
        ntt32_undo_layers(x, &own, q);
        x[0] = tight ? ntt32_centre(x[0], ring) : x[0];
        ntt32_transpose(x);
        ntt32_undo_layers(x, &w, q);
        x[0] = tight ? ntt32_centre(x[0], ring) : x[0];
        ntt32_store(a + 16 * run, 4, x);
    }
    for (size_t step = 16; step < n; step *= 4) {
        size_t group = first /= 4;
        for (size_t start = 0; start < n; start += 4 * step) {
            ntt32_twiddles w = ntt32_shared(table, group++);
            for (size_t i = start; i < start + step; i += 4) {
                ntt32_load(x, a + i, step);
                ntt32_undo_layers(x, &w, q);
                ntt32_store(a + i, step, x);
            }
        }
    }
}

/* The sum over j of a[j] b[j], value by value, over 2^32. The steps count coefficients. */
NTT32_INLINE void ntt32_dot(int32_t *out, const int32_t *a, const int32_t *b, ptrdiff_t b_step,
                            size_t terms, size_t n, const ntt32_ring *shared)
{
    const ntt32_ring ring = *shared; /* which the stores cannot change */
    for (size_t i = 0; i < n; i += 16) {
        int64x2_t low[4] = {0}, high[4] = {0};
        int32x4_t x[4], y[4];
        for (size_t j = 0; j < terms; j++) {
            ntt32_load(x, a + j * n + i, 4);
            ntt32_load(y, b + (ptrdiff_t)j * b_step + i, 4);
#pragma GCC unroll 4
            for (size_t k = 0; k < 4; k++) {
                low[k] = vmlal_s32(low[k], vget_low_s32(x[k]), vget_low_s32(y[k]));
                high[k] = vmlal_high_s32(high[k], x[k], y[k]);
            }
        }
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++)
            vst1q_s32(out + i + 4 * k, ntt32_montgomery(low[k], high[k], &ring));
    }
}

#endif
