/* Nine products of 16 by 16 coefficients in one double loop, in the designers' two arrangements.
 * Factors are widened first: two uint16_t would multiply as int, and overflow. */
#include "scabbard/karatsuba.h"

#define EACH(i, count) _Pragma("GCC unroll 9") for (size_t i = 0; i < count; i++)

#if PADDED
#define APART restrict /* a promise that arrays do not overlap, which the designers do not make */
#else
#define APART
#endif

/* Espada's. The slides' Algorithm 5, repaired. */
// [accumulate
void scabbard_accumulate(uint16_t w[APART 9][32], const uint16_t a[64], const uint16_t e[9][16])
{
    uint16_t grid[9][16];
    scabbard_evaluate(grid, a);
    for (size_t i = 0; i < 16; i++)
        for (size_t j = 0; j < 16; j++)
            EACH (k, 9)
                w[k][i + j] += (uint16_t)((uint32_t)grid[k][i] * e[k][j]);
}
// accumulate]

static inline void column(uint16_t out[9], const uint16_t *a)
{
    out[0] = a[48], out[2] = a[32], out[6] = a[16], out[8] = a[0];
    out[1] = (uint16_t)(out[0] + out[2]), out[7] = (uint16_t)(out[6] + out[8]);
    EACH (v, 3)
        out[3 + v] = (uint16_t)(out[v] + out[6 + v]);
}

/* Florete's and Sable's, which forms the sums on the fly. */
void scabbard_product(uint16_t out[128], const uint16_t a[64], const uint16_t b[64])
{
    uint16_t w[9][31 + PADDED] = {{0}}, left[9], right[9];
    for (size_t i = 0; i < 16; i++) {
        column(left, a + i);
        for (size_t j = 0; j < 16; j++) {
            column(right, b + j);
            EACH (k, 9)
                w[k][i + j] += (uint16_t)((uint32_t)left[k] * right[k]);
        }
    }
    karatsuba_join(out, w, 31 + PADDED);
}
