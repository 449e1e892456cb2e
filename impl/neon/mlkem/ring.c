/* ML-KEM's arithmetic in NEON, eight coefficients to a register. Each transform makes two passes:
 * three layers between whole registers, and four within each run of 32 coefficients. */
#include <arm_neon.h>

#include "mlkem/kernels.h"
#include "ring_tables.h"

#define INLINE      static inline __attribute__((always_inline))
#define UNROLLED    _Pragma("GCC unroll 8")
#define RUN_ENTRIES 56 /* of a table: 8 that a run shares, and 48 for its single lanes */

/* A constant, and its share of the quotient: round(t 2^15 / q). */
typedef struct {
    int16x8_t t, share;
} twiddle;

// [times
/* Barrett's multiplication. The result is at most q (1/2 + |x| / 2^16) in size. */
INLINE int16x8_t times(int16x8_t x, twiddle w)
{
    const uint16x8_t quotient = (uint16x8_t)vqrdmulhq_s16(x, w.share);
    const uint16x8_t low = (uint16x8_t)x * (uint16x8_t)w.t; /* unsigned, since it wraps */
    return (int16x8_t)vmlsq_u16(low, quotient, vld1q_u16(modulus));
}

INLINE void butterfly(int16x8_t *a, int16x8_t *b, twiddle w)
{
    const int16x8_t product = times(*b, w);
    *b = *a - product, *a = *a + product;
}
// times]

/* Leaves twice the input of the above, given the inverse of its twiddle. */
INLINE void undo(int16x8_t *a, int16x8_t *b, twiddle w)
{
    const int16x8_t difference = *a - *b;
    *a = *a + *b, *b = times(difference, w);
}

/* The same with t = 1, which needs no product. */
INLINE int16x8_t reduce(int16x8_t x)
{
    const uint16x8_t quotient = (uint16x8_t)vqrdmulhq_n_s16(x, (1 << 15) / MLKEM_Q + 1);
    return (int16x8_t)vmlsq_u16((uint16x8_t)x, quotient, vld1q_u16(modulus));
}

#define IN_LANES(ts, lane, shares, other)                                                          \
    ((twiddle){vdupq_laneq_s16(ts, lane), vdupq_laneq_s16(shares, other)})

/* For nodes 1 to 7 of the tree of twiddles. */
INLINE void first_twiddles(twiddle w[8], const int16_t *table)
{
    const int16x8_t t = vld1q_s16(table), share = vld1q_s16(table + 8);
    w[1] = IN_LANES(t, 1, share, 1), w[2] = IN_LANES(t, 2, share, 2);
    w[3] = IN_LANES(t, 3, share, 3), w[4] = IN_LANES(t, 4, share, 4);
    w[5] = IN_LANES(t, 5, share, 5), w[6] = IN_LANES(t, 6, share, 6);
    w[7] = IN_LANES(t, 7, share, 7);
}

/* Three for the two layers between a run's registers, and three for the two after transposing. */
INLINE void run_twiddles(twiddle w[6], const int16_t *table, size_t run)
{
    const int16_t *at = table + 16 + RUN_ENTRIES * run;
    const int16x8_t shared = vld1q_s16(at);
    w[0] = IN_LANES(shared, 0, shared, 4);
    w[1] = IN_LANES(shared, 1, shared, 5);
    w[2] = IN_LANES(shared, 2, shared, 6);
    UNROLLED for (size_t k = 0; k < 3; k++) w[3 + k] =
        (twiddle){vld1q_s16(at + 8 + 16 * k), vld1q_s16(at + 16 + 16 * k)};
}

/* As a square of 4 by 4 pairs of coefficients. */
INLINE void transpose(int16x8_t x[4])
{
    const int32x4_t a = vzip1q_s32((int32x4_t)x[0], (int32x4_t)x[2]);
    const int32x4_t b = vzip1q_s32((int32x4_t)x[1], (int32x4_t)x[3]);
    const int32x4_t c = vzip2q_s32((int32x4_t)x[0], (int32x4_t)x[2]);
    const int32x4_t d = vzip2q_s32((int32x4_t)x[1], (int32x4_t)x[3]);
    x[0] = (int16x8_t)vzip1q_s32(a, b), x[1] = (int16x8_t)vzip2q_s32(a, b);
    x[2] = (int16x8_t)vzip1q_s32(c, d), x[3] = (int16x8_t)vzip2q_s32(c, d);
}

/* Each step below is taken for two runs in turn, so that one works while the other waits. */
#define FOR_BOTH(r) UNROLLED for (size_t r = 0; r < 2; r++)
#define FOR(k, n)   UNROLLED for (size_t k = 0; k < n; k++)

INLINE void two_layers(int16x8_t x[2][4], twiddle w[2][6], size_t first)
{
    FOR_BOTH (r) {
        butterfly(&x[r][0], &x[r][2], w[r][first]);
        butterfly(&x[r][1], &x[r][3], w[r][first]);
    }
    FOR_BOTH (r) {
        butterfly(&x[r][0], &x[r][1], w[r][first + 1]);
        butterfly(&x[r][2], &x[r][3], w[r][first + 2]);
    }
}

/* Only the first register holds sums of four, so only that one is reduced. */
INLINE void undo_two_layers(int16x8_t x[2][4], twiddle w[2][6], size_t first)
{
    FOR_BOTH (r) {
        undo(&x[r][0], &x[r][1], w[r][first + 1]);
        undo(&x[r][2], &x[r][3], w[r][first + 2]);
    }
    FOR_BOTH (r) {
        undo(&x[r][0], &x[r][2], w[r][first]);
        undo(&x[r][1], &x[r][3], w[r][first]);
        x[r][0] = reduce(x[r][0]);
    }
}

/* Each layer adds at most 0.75 q, so seven need no reduction. */
void mlkem_ntt(int16_t a[256])
{
    twiddle first[8];
    first_twiddles(first, forward);
    for (size_t i = 0; i < 32; i += 8) {
        int16x8_t x[8];
        FOR (k, 8)
            x[k] = vld1q_s16(a + i + 32 * k);
        FOR (k, 4)
            butterfly(&x[k], &x[k + 4], first[1]);
        FOR (k, 4)
            butterfly(&x[k + (k & 2)], &x[k + (k & 2) + 2], first[2 + k / 2]);
        FOR (k, 4)
            butterfly(&x[2 * k], &x[2 * k + 1], first[4 + k]);
        FOR (k, 8)
            vst1q_s16(a + i + 32 * k, x[k]);
    }
    for (size_t run = 0; run < 8; run += 2, a += 64) {
        int16x8_t x[2][4];
        twiddle w[2][6];
        FOR_BOTH (r)
            run_twiddles(w[r], forward, run + r);
        FOR (k, 8)
            x[k / 4][k % 4] = vld1q_s16(a + 8 * k);
        two_layers(x, w, 0);
        FOR_BOTH (r)
            transpose(x[r]);
        two_layers(x, w, 3);
        FOR_BOTH (r)
            transpose(x[r]);
        FOR (k, 8)
            vst1q_s16(a + 8 * k, x[k / 4][k % 4]);
    }
}

/* It does not divide by 128, because mlkem_prepare has done that at no cost. */
void mlkem_intt(int16_t a[256])
{
    for (size_t run = 0; run < 8; run += 2) {
        int16x8_t x[2][4];
        twiddle w[2][6];
        FOR_BOTH (r)
            run_twiddles(w[r], inverse, run + r);
        FOR (k, 8)
            x[k / 4][k % 4] = vld1q_s16(a + 32 * run + 8 * k);
        FOR_BOTH (r)
            transpose(x[r]);
        undo_two_layers(x, w, 3);
        FOR_BOTH (r)
            transpose(x[r]);
        undo_two_layers(x, w, 0); /* |x| < 1.25 q */
        FOR (k, 8)
            vst1q_s16(a + 32 * run + 8 * k, x[k / 4][k % 4]);
    }
    twiddle first[8];
    first_twiddles(first, inverse);
    for (size_t i = 0; i < 32; i += 8) {
        int16x8_t x[8];
        FOR (k, 8)
            x[k] = vld1q_s16(a + i + 32 * k);
        FOR (k, 4)
            undo(&x[2 * k], &x[2 * k + 1], first[4 + k]);
        FOR (k, 4)
            undo(&x[k + (k & 2)], &x[k + (k & 2) + 2], first[2 + k / 2]);
        x[0] = reduce(x[0]),
        x[4] = reduce(x[4]); /* These near 5 q, and their sum could overflow. */
        FOR (k, 4)
            undo(&x[k], &x[k + 4], first[1]);
        FOR (k, 8)
            vst1q_s16(a + i + 32 * k, x[k]);
    }
}

void mlkem_prepare(int16_t out[restrict MLKEM_STRIDE], const int16_t b[restrict 256],
                   size_t for_intt)
{
    const int16_t *table = factors + 17 * 16 * for_intt;
    const twiddle factor = {vld1q_s16(table), vld1q_s16(table + 8)};
#pragma GCC unroll 4
    for (size_t group = 0; group < 16; group++) {
        const int16_t *own = table + 16 * (group + 1);
        const int16x8x2_t pairs = vld2q_s16(b + 16 * group);
        const int16x8_t even = times(pairs.val[0], factor), odd = times(pairs.val[1], factor);
        const int16x8_t twisted =
            times(pairs.val[1], (twiddle){vld1q_s16(own), vld1q_s16(own + 8)});
        vst1q_s16(out + 24 * group, even);
        vst1q_s16(out + 24 * group + 8, odd);
        vst1q_s16(out + 24 * group + 16, twisted);
    }
}

/* Eight sums of 32 bits. */
typedef struct {
    int32x4_t low, high;
} wide;

INLINE wide product(int16x8_t a, int16x8_t b)
{
    return (wide){vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)};
}

INLINE wide add_product(wide sum, int16x8_t a, int16x8_t b)
{
    return (wide){vmlal_s16(sum.low, vget_low_s16(a), vget_low_s16(b)),
                  vmlal_high_s16(sum.high, a, b)};
}

/* Adds the multiple of q that clears each sum's lower half. The upper half is then the sum over R.
 */
INLINE wide clear_lower_halves(wide sum)
{
    const uint16x8_t lower = vuzp1q_u16((uint16x8_t)sum.low, (uint16x8_t)sum.high);
    const int16x8_t m = (int16x8_t)(lower * (uint16_t)-MLKEM_Q_INVERSE);
    return add_product(sum, m, (int16x8_t)vld1q_u16(modulus));
}

// [dot
INLINE void dot(int16_t *restrict out, const int16_t *a, const int16_t *prepared, size_t terms)
{
#pragma GCC unroll 2
    for (size_t group = 0; group < 16; group++) {
        wide even, odd;
        FOR (j, terms) {
            const int16x8x2_t x = vld2q_s16(a + MLKEM_STRIDE * j + 16 * group);
            const int16_t *y = prepared + MLKEM_STRIDE * j + 24 * group;
            const int16x8_t y0 = vld1q_s16(y), y1 = vld1q_s16(y + 8), twisted = vld1q_s16(y + 16);
            even = j ? add_product(even, x.val[0], y0) : product(x.val[0], y0);
            odd = j ? add_product(odd, x.val[0], y1) : product(x.val[0], y1);
            even = add_product(even, x.val[1], twisted);
            odd = add_product(odd, x.val[1], y0);
        }
        /* Taking the upper halves also puts the even and the odd coefficients back in turn. */
        even = clear_lower_halves(even), odd = clear_lower_halves(odd);
        vst1q_s16(out + 16 * group, vtrn2q_s16((int16x8_t)even.low, (int16x8_t)odd.low));
        vst1q_s16(out + 16 * group + 8, vtrn2q_s16((int16x8_t)even.high, (int16x8_t)odd.high));
    }
}
// dot]

void mlkem_dot(int16_t out[256], const int16_t *a, const int16_t *prepared, size_t terms)
{
    if (terms == 3)
        dot(out, a, prepared, 3);
    else if (terms == 2)
        dot(out, a, prepared, 2);
    else if (terms == 4)
        dot(out, a, prepared, 4);
    else
        dot(out, a, prepared, 1);
}
