/* Interpolation for two levels of Karatsuba. Nothing is divided, so no bit is lost. */
#ifndef SCABBARD_KARATSUBA_H
#define SCABBARD_KARATSUBA_H

#include <string.h>

#include "scabbard/kernels.h"

/* A product has an odd length. The designers' arrays have just that, and PADDED rounds them up. */
#ifndef PADDED
#define PADDED 0
#endif

/* out = low + (sum - high - low) x^half + high x^(2 half). `in` is high, sum and low, `step` apart.
 */
static inline void karatsuba_level(uint16_t *restrict out, const uint16_t *restrict in, size_t step,
                                   size_t half)
{
    const uint16_t *high = in, *sum = in + step, *low = in + 2 * step;
    size_t length = 2 * half - 1 + PADDED;
    out[2 * half - 1] = out[4 * half - 1] = 0;
    for (size_t i = 0; i < length; i++)
        out[i] = low[i], out[2 * half + i] = high[i];
    for (size_t i = 0; i < length; i++)
        out[half + i] += (uint16_t)(sum[i] - high[i] - low[i]);
}

/* The product of 64 by 64 coefficients, from a grid of nine that are `step` apart. */
static inline void karatsuba_join(uint16_t out[128], const void *grid, size_t step)
{
    uint16_t rows[3 * 64];
    for (size_t u = 0; u < 3; u++)
        karatsuba_level(rows + 64 * u, (const uint16_t *)grid + 3 * step * u, step, 16);
    karatsuba_level(out, rows, 64, 32);
}

#endif
