/* The designers' multipliers: Toom-3 from 768 coefficients to 256, Toom-4 from there to 64, and
 * Karatsuba below. Products are padded to even lengths; the reference overruns its odd ones. */
#include "scabbard/karatsuba.h"

/* Inverses modulo 2^16. */
enum { THIRD = 43691, NINTH = 36409, FIFTEENTH = 61167 };

/* x / (d 2^bits), given the inverse of the odd d. The top `bits` bits are lost. */
static inline uint32_t divide(uint32_t x, uint32_t inverse, unsigned bits)
{
    return (uint16_t)(x * inverse) >> bits;
}

/* Right in 13 bits. */
static void product256(uint16_t *restrict out, const uint16_t *a, const uint16_t *b)
{
    SCABBARD_ALIGNED uint16_t left[7][64], right[7][64], w[7][128];
    scabbard_toom4(left, a);
    scabbard_toom4(right, b);
    for (size_t k = 0; k < 7; k++)
        scabbard_product(w[k], left[k], right[k]);
    memset(out, 0, 512 * sizeof *out);
    // [interpolate
    for (size_t i = 0; i < 128; i++) {
        uint32_t c0 = w[0][i], one = w[1][i], half = w[3][i], other_half = w[4][i], c6 = w[6][i];
        uint32_t odd = divide(one - w[2][i], 1, 1); /* c1 + c3 + c5 */
        uint32_t even = one - odd - c0 - c6;        /* c2 + c4 */
        uint32_t c2 = divide(half + other_half - 128 * c0 - 2 * c6 - 8 * even, THIRD, 3);
        uint32_t u = w[5][i] + half - 65 * (c0 + c6) - 20 * even;
        uint32_t outer = divide(u - 16 * odd, NINTH, 1); /* c1 + c5 */
        uint32_t c1 = divide(30 * outer - u + half - other_half, FIFTEENTH, 2);
        const uint32_t c[7] = {c0, c1, c2, odd - outer, even - c2, outer - c1, c6};
        for (size_t k = 0; k < 7; k++)
            out[64 * k + i] += (uint16_t)c[k];
    }
    // interpolate]
}

/* Right in 12 bits. */
static void product768(uint16_t *restrict out, const uint16_t *a, const uint16_t *b)
{
    SCABBARD_ALIGNED uint16_t left[5][256], right[5][256], w[5][512];
    scabbard_toom3(left, a);
    scabbard_toom3(right, b);
    for (size_t k = 0; k < 5; k++)
        product256(w[k], left[k], right[k]);
    memset(out, 0, 1536 * sizeof *out);
    for (size_t i = 0; i < 512; i++) {
        uint32_t c0 = w[0][i], one = w[1][i], minus_one = w[2][i], c4 = w[4][i];
        uint32_t odd = divide(one - minus_one, 1, 1);
        uint32_t c3 = divide(minus_one - c0 + (one - w[3][i]) * THIRD, 1, 1) + 2 * c4;
        const uint32_t c[5] = {c0, odd - c3, one - odd - c0 - c4, c3, c4};
        for (size_t k = 0; k < 5; k++)
            out[256 * k + i] += (uint16_t)c[k];
    }
}

static void florete(uint16_t *restrict out, const uint16_t *a, const uint16_t *s, uint16_t mask)
{
    uint16_t c[1536];
    product768(c, a, s);
    for (size_t i = 0; i < 384; i++) {
        out[i] = (c[i] - c[i + 768] - c[i + 1152]) & mask;
        out[i + 384] = (c[i + 384] + c[i + 768]) & mask;
    }
}

/* Each ring product is interpolated and reduced by itself. */
static void sable(uint16_t *restrict out, const uint16_t *a, size_t step, const uint16_t *s,
                  size_t terms, uint16_t mask)
{
    uint16_t c[512];
    memset(out, 0, 256 * sizeof *out);
    for (size_t j = 0; j < terms; j++) {
        product256(c, a + j * step, s + 256 * j);
        for (size_t i = 0; i < 256; i++)
            out[i] = (out[i] + c[i] - c[i + 256]) & mask;
    }
}

/* The secret comes evaluated, and the whole sum is interpolated once. */
static void espada(uint16_t *restrict out, const uint16_t *a, size_t step, const uint16_t *s,
                   size_t terms, uint16_t mask)
{
    SCABBARD_ALIGNED uint16_t w[9][32] = {{0}}, c[128];
    for (size_t j = 0; j < terms; j++)
        scabbard_accumulate(w, a + j * step, (const void *)(s + 144 * j));
    karatsuba_join(c, w, 32);
    for (size_t i = 0; i < 64; i++)
        out[i] = (c[i] - c[i + 64]) & mask;
}

void scabbard_prepare(scabbard_secret *out, const int16_t *s, const scabbard_params *p)
{
    if (p->n == 64)
        for (size_t j = 0; j < p->rank; j++)
            scabbard_evaluate((void *)(out->narrow + 144 * j), (const uint16_t *)s + 64 * j);
    else
        memcpy(out->narrow, s, p->n * p->rank * sizeof *s);
}

void scabbard_multiply(uint16_t *out, const uint16_t *a, size_t rows, size_t row_step,
                       size_t term_step, const scabbard_secret *s, const scabbard_params *p)
{
    uint16_t mask = (uint16_t)((1u << p->q_bits) - 1);
    for (; rows--; out += p->n, a += row_step) {
        if (p->n == 768)
            florete(out, a, s->narrow, mask);
        else if (p->n == 256)
            sable(out, a, term_step, s->narrow, p->rank, mask);
        else
            espada(out, a, term_step, s->narrow, p->rank, mask);
    }
}
