/* Multiplication by the secret as a Toeplitz matrix, split by the transposes of Toom-3, Toom-4 and
 * Karatsuba. Nothing is divided: the Toom levels give 2 and 8 times the product, and one shift ends
 * it. */
#include "toeplitz.h"

#define INLINE static inline __attribute__((always_inline))

/* Inverses modulo 2^16. */
enum { THIRD = 43691, NINTH = 36409, FIFTEENTH = 61167 };

/* Size 32 to three of 16: upper less diagonal, diagonal less lower, and the diagonal block. */
// [split
INLINE void split32(lanes *out, const lanes t[8])
{
    EACH (i, 4) {
        out[i] = t[i] - t[i + 2];
        out[i + 4] = t[i + 2] - t[i + 4];
        out[i + 8] = t[i + 2];
    }
}
// split]

INLINE void split64(lanes *restrict out, const lanes t[restrict 16])
{
    lanes differences[12];
    EACH (i, 12)
        differences[i] = t[i] - t[i + 4];
    split32(out, differences);
    split32(out + 12, differences + 4);
    split32(out + 24, t + 4);
}

/* Size 256 to seven of 64, `step` vectors apart. Each point of 0, 1, -1, 2, -2, 1/2 and infinity
 * weighs the seven diagonal blocks by the polynomial that vanishes at the other points. */
static void split256(lanes *restrict out, size_t step, const lanes t[restrict 64])
{
    lanes parts[7][16];
    for (size_t i = 0; i < 16; i++) {
        lanes u[6];
        EACH (k, 6) /* the factor 1 - 2x */
            u[k] = vmlsq_n_u16(t[i + 8 * k], t[i + 8 * k + 8], 2);
        lanes even = u[4] - u[2], odd = u[3] - u[1];
        lanes near_even = vmlsq_n_u16(u[4], u[2], 4), near_odd = vmlsq_n_u16(u[3], u[1], 4);
        parts[0][i] = vmlaq_n_u16(even, u[0] - u[2], 4);
        parts[1][i] = near_even + near_odd;
        parts[2][i] = near_even - near_odd;
        parts[3][i] = vmlaq_n_u16(even, odd, 2);
        parts[4][i] = vmlsq_n_u16(even, odd, 2);
        parts[5][i] = vmlaq_n_u16(t[i + 40] - t[i + 24], t[i + 8] - t[i + 24], 4);
        parts[6][i] = vmlsq_n_u16(u[5] - u[3], odd, 4);
    }
    for (size_t k = 0; k < 7; k++)
        split64(out + k * step, parts[k]);
}

/* Eight times the sum of `terms` products of size 256, shifted left by `shift` and masked. */
static void multiply256(lanes *restrict out, const lanes *blocks, const lanes *v, size_t step,
                        size_t terms, int16x8_t shift, lanes mask)
{
    lanes values[4][7][8], w[7][8];
    for (size_t j = 0; j < terms; j++, v += step) {
        for (size_t i = 0; i < 8; i++) { /* the blocks of v, last first, at each point */
            lanes a0 = v[i + 24], a1 = v[i + 16], a2 = v[i + 8], a3 = v[i];
            lanes even = vmlaq_n_u16(a0, a2, 4), odd = vmlaq_n_u16(a1, a3, 4);
            values[j][0][i] = a0;
            values[j][1][i] = (a0 + a2) + (a1 + a3);
            values[j][2][i] = (a0 + a2) - (a1 + a3);
            values[j][3][i] = vmlaq_n_u16(even, odd, 2);
            values[j][4][i] = vmlsq_n_u16(even, odd, 2);
            values[j][5][i] = vmlaq_n_u16(vmlaq_n_u16(a3, a2, 2), vmlaq_n_u16(a1, a0, 2), 4);
            values[j][6][i] = a3;
        }
    }
    for (size_t k = 0; k < 7; k++)
        scabbard_toeplitz64(w[k], blocks + k * terms * SPLIT, values[0][k], 7 * 64, terms);
    for (size_t i = 0; i < 8; i++) { /* each factor is 8 over the polynomial's value at its point */
        lanes one = vmulq_n_u16(w[1][i], (uint16_t)(4 * THIRD));
        lanes minus_one = vmulq_n_u16(w[2][i], (uint16_t)(-4 * NINTH));
        lanes two = vmulq_n_u16(w[3][i], (uint16_t)-NINTH);
        lanes minus_two = vmulq_n_u16(w[4][i], FIFTEENTH);
        lanes half = vmulq_n_u16(w[5][i], (uint16_t)(4u * THIRD * FIFTEENTH));
        lanes even = one + minus_one, odd = one - minus_one;
        lanes far_even = two + minus_two, far_odd = two - minus_two;
        lanes rows[4] = {
            vmlaq_n_u16(vmlaq_n_u16(even + far_even, half, 8), w[0][i], 2),
            vmlaq_n_u16(vmlaq_n_u16(odd, far_odd, 2), half, 4),
            vmlaq_n_u16(vmlaq_n_u16(even, far_even, 4), half, 2),
            vmlsq_n_u16(vmlaq_n_u16(odd + half, far_odd, 8), w[6][i], 4),
        };
        EACH (k, 4)
            out[i + 8 * k] = vshlq_u16(rows[k], shift) & mask;
    }
}

/* Modulo x^768 - x^384 + 1 the matrix is Toeplitz once its halves of rows are exchanged and one is
 * negated. It goes to five of size 256, at 0, 1, -1, 2 and infinity. */
static void split768(lanes *restrict out, const lanes s[restrict 96])
{
    lanes t[192], parts[5][64];
    for (size_t i = 0; i < 48; i++)
        t[i] = s[i], t[i + 48] = s[i] + s[i + 48], t[i + 96] = s[i + 48], t[i + 144] = -s[i];
    for (size_t i = 0; i < 64; i++) {
        lanes odd = t[i + 96] - t[i + 32], u[2]; /* u has the factor x (x - 2) */
        EACH (k, 2)
            u[k] = vmlsq_n_u16(t[i + 64 + 32 * k], t[i + 32 + 32 * k], 2);
        parts[0][i] = vmlaq_n_u16(odd, t[i] - t[i + 64], 2);
        parts[1][i] = u[1] + u[0];
        parts[2][i] = u[1] - u[0];
        parts[3][i] = odd;
        parts[4][i] = vmlsq_n_u16(t[i + 128] - t[i + 64], odd, 2);
    }
    for (size_t k = 0; k < 5; k++)
        split256(out + k * 7 * SPLIT, SPLIT, parts[k]);
}

static void multiply768(lanes *restrict out, const lanes *blocks, const lanes *v, lanes mask)
{
    lanes values[3][32], w[5][32], rows[96];
    for (size_t i = 0; i < 32; i++) {
        lanes a0 = v[i + 64], a1 = v[i + 32], a2 = v[i];
        values[0][i] = a0 + a2 + a1;
        values[1][i] = a0 + a2 - a1;
        values[2][i] = vmlaq_n_u16(vmlaq_n_u16(a0, a1, 2), a2, 4);
    }
    const lanes *points[5] = {v + 64, values[0], values[1], values[2], v};
    for (size_t k = 0; k < 5; k++)
        multiply256(w[k], blocks + k * 7 * SPLIT, points[k], 0, 1, vdupq_n_s16(0),
                    vdupq_n_u16(0xffff));
    for (size_t i = 0; i < 32; i++) {
        lanes minus_one = vmulq_n_u16(w[2][i], (uint16_t)-THIRD), two = vmulq_n_u16(w[3][i], THIRD);
        lanes even = minus_one - w[1][i];
        rows[i] = even + two + w[0][i];
        rows[i + 32] = vmlaq_n_u16(-minus_one - w[1][i], two, 2);
        rows[i + 64] = vmlaq_n_u16(vmlaq_n_u16(even, two, 4), w[4][i], 2);
    }
    for (size_t i = 0; i < 48; i++)
        out[i] = -rows[i + 48] >> 4 & mask, out[i + 48] = rows[i] >> 4 & mask;
}

/* Modulo x^n + 1, what wraps round changes sign. */
INLINE void negacyclic(lanes *restrict t, const lanes *restrict s, size_t count)
{
    EACH (i, count)
        t[i] = -s[i], t[i + count] = s[i];
}

void scabbard_prepare(scabbard_secret *out, const int16_t *secret, const scabbard_params *p)
{
    lanes *blocks = (lanes *)out, t[64];
    const lanes *s = (const lanes *)secret;
    const size_t rank = p->rank;
    if (p->n == 64) {
        for (size_t j = 0; j < rank; j++, blocks += SPLIT) {
            negacyclic(t, s + 8 * j, 8);
            split64(blocks, t);
        }
    } else if (p->n == 256) {
        for (size_t j = 0; j < rank; j++, blocks += SPLIT) {
            negacyclic(t, s + 32 * j, 32);
            split256(blocks, rank * SPLIT, t);
        }
    } else {
        split768(blocks, s);
    }
}

void scabbard_multiply(uint16_t *product, const uint16_t *a, size_t rows, size_t row_step,
                       size_t term_step, const scabbard_secret *s, const scabbard_params *p)
{
    const lanes *blocks = (const lanes *)s, mask = vdupq_n_u16((uint16_t)((1u << p->q_bits) - 1));
    const lanes *v = (const lanes *)a;
    lanes *out = (lanes *)product;
    if (p->n == 64) {
        for (; rows--; out += 8, v += row_step / 8) {
            scabbard_toeplitz64(out, blocks, v, term_step, p->rank);
            EACH (i, 8)
                out[i] &= mask;
        }
    } else if (p->n == 256) {
        for (; rows--; out += 32, v += row_step / 8)
            multiply256(out, blocks, v, term_step / 8, p->rank, vdupq_n_s16(-3), mask);
    } else {
        for (; rows--; out += 96, v += row_step / 8)
            multiply768(out, blocks, v, mask);
    }
}
