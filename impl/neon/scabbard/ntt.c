/* Multiplication by an NTT. Powers of two have no roots of unity, so it works modulo a prime that
 * is large enough to hold the product over the integers. */
#include "ntt_tables.h"
#include "scabbard/kernels.h"

/* The residue modulo 2^bits that is nearest 0. */
NTT32_INLINE int16x8_t centred(int16x8_t x, unsigned bits)
{
    int16x8_t spare = vdupq_n_s16((int16_t)(16 - bits));
    return vshlq_s16(vshlq_s16(x, spare), -spare);
}

NTT32_INLINE void widen(int32_t *to, int16x8_t x)
{
    vst1q_s32(to, vmovl_s16(vget_low_s16(x)));
    vst1q_s32(to + 4, vmovl_high_s16(x));
}

NTT32_INLINE uint16x8_t narrow(int32x4_t low, int32x4_t high, const ntt32_ring *ring, unsigned bits)
{
    uint16x8_t x =
        vuzp1q_u16((uint16x8_t)ntt32_centre(low, ring), (uint16x8_t)ntt32_centre(high, ring));
    return x & (uint16_t)((1u << bits) - 1);
}

static const ntt32_ring *ring_of(size_t n)
{
    return n == 64 ? &espada_ring : n == 256 ? &sable_ring : &florete_ring;
}

/* Florete's polynomial is three in y = x^3. In terms of u = 2 y^128 - 1, its modulus is u^2 + 3,
 * which splits like any other. The change of variable doubles the values. */
static void transform(int32_t *out, const int16_t *in, size_t n, unsigned bits)
{
    if (n == 768) {
        for (size_t i = 0; i < 128; i += 8) {
            int16x8x3_t low = vld3q_s16(in + 3 * i), high = vld3q_s16(in + 384 + 3 * i);
#pragma GCC unroll 3
            for (size_t k = 0; k < 3; k++) {
                int16x8_t top = centred(high.val[k], bits);
                widen(out + 256 * k + i, vmlaq_n_s16(top, centred(low.val[k], bits), 2));
                widen(out + 256 * k + 128 + i, top);
            }
        }
    } else {
        for (size_t i = 0; i < n; i += 8)
            widen(out + i, centred(vld1q_s16(in + i), bits));
    }
    if (n == 64)
        ntt32_forward(out, out, 64, &espada_ring);
    else
        for (size_t i = 0; i < n; i += 256)
            ntt32_forward(out + i, out + i, 256, ring_of(n));
}

/* Florete keeps y s1, y s2, s0, s1 and s2: the diagonals of a 3 by 3 Toeplitz matrix. */
void scabbard_prepare(scabbard_secret *out, const int16_t *s, const scabbard_params *p)
{
    const ntt32_ring *ring = ring_of(p->n);
    const int32x4_t t = vdupq_n_s32(ring->scale[0]), share = vdupq_n_s32(ring->scale[1]);
    const int32x4_t q = vdupq_n_s32(ring->q);
    size_t n = p->n, total = n * p->rank;
    int32_t *values = out->wide + 512;
    for (size_t i = 0; i < total; i += n)
        transform(values + i, s + i, n, p->q_bits);
    for (size_t i = 0; i < total; i += 4)
        vst1q_s32(values + i, ntt32_times(vld1q_s32(values + i), t, share, q));
    for (size_t i = 0; n == 768 && i < 512; i += 256)
        ntt32_dot(out->wide + i, values + 256 + i, florete_roots, 0, 1, 256, &florete_ring);
}

static void florete(uint16_t *out, const int32_t *a, const int32_t *s, unsigned bits)
{
    SCABBARD_ALIGNED int32_t c[3][256];
    for (size_t k = 0; k < 3; k++) {
        ntt32_dot(c[k], a, s + 256 * k, -256, 3, 256, &florete_ring);
        ntt32_inverse(c[k], 256, &florete_ring, 0);
    }
    for (size_t i = 0; i < 128; i += 8) {
        uint16x8x3_t low, high;
#pragma GCC unroll 3
        for (size_t k = 0; k < 3; k++) {
            int32x4x2_t x = vld1q_s32_x2(c[k] + i), u = vld1q_s32_x2(c[k] + 128 + i);
            low.val[k] = narrow(x.val[0] - u.val[0], x.val[1] - u.val[1], &florete_ring, bits);
            high.val[k] = narrow(u.val[0] + u.val[0], u.val[1] + u.val[1], &florete_ring, bits);
        }
        vst3q_u16(out + 3 * i, low);
        vst3q_u16(out + 384 + 3 * i, high);
    }
}

NTT32_INLINE void negacyclic(uint16_t *out, const int32_t *a, const int32_t *s, size_t n,
                             size_t terms, unsigned bits)
{
    SCABBARD_ALIGNED int32_t c[256];
    ntt32_dot(c, a, s, (ptrdiff_t)n, terms, n, ring_of(n));
    ntt32_inverse(c, n, ring_of(n), n == 64);
    for (size_t i = 0; i < n; i += 8)
        vst1q_u16(out + i, narrow(vld1q_s32(c + i), vld1q_s32(c + i + 4), ring_of(n), bits));
}

void scabbard_multiply(uint16_t *out, const uint16_t *a, size_t rows, size_t row_step,
                       size_t term_step, const scabbard_secret *s, const scabbard_params *p)
{
    SCABBARD_ALIGNED int32_t row[SCABBARD_MAX_VECTOR];
    for (; rows--; out += p->n, a += row_step) {
        for (size_t j = 0; j < p->rank; j++)
            transform(row + j * p->n, (const int16_t *)a + j * term_step, p->n, p->q_bits);
        if (p->n == 768)
            florete(out, row, s->wide + 512, p->q_bits);
        else if (p->n == 256)
            negacyclic(out, row, s->wide + 512, 256, p->rank, p->q_bits);
        else
            negacyclic(out, row, s->wide + 512, 64, p->rank, p->q_bits);
    }
}
