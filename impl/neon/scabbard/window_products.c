/* The slides' two multipliers, around window.S. They leave interpolation in C. */
#include "scabbard/karatsuba.h"

void scabbard_window(uint16_t w[9][32], const void *a, const void *b);

void scabbard_accumulate(uint16_t w[9][32], const uint16_t a[64], const uint16_t e[9][16])
{
    SCABBARD_ALIGNED uint16_t grid[9][16];
    scabbard_evaluate(grid, a);
    scabbard_window(w, grid, e);
}

void scabbard_product(uint16_t out[128], const uint16_t a[64], const uint16_t b[64])
{
    SCABBARD_ALIGNED uint16_t w[9][32] = {{0}}, left[9][16], right[9][16];
    scabbard_evaluate(left, a);
    scabbard_evaluate(right, b);
    scabbard_window(w, left, right);
    karatsuba_join(out, w, 32);
}
