/* The three evaluations in plain C. */
#include "scabbard/kernels.h"

/* The slides' Algorithm 1, with its two offsets exchanged: halves first, then quarters. */
// [evaluate
void scabbard_evaluate(uint16_t out[restrict 9][16], const uint16_t a[restrict 64])
{
    uint16_t halves[3][32];
    for (size_t i = 0; i < 32; i++) {
        halves[0][i] = a[i + 32];
        halves[1][i] = (uint16_t)(a[i] + a[i + 32]);
        halves[2][i] = a[i];
    }
    for (size_t j = 0; j < 16; j++) {
        for (size_t u = 0; u < 3; u++) {
            out[3 * u][j] = halves[u][j + 16];
            out[3 * u + 1][j] = (uint16_t)(halves[u][j] + halves[u][j + 16]);
            out[3 * u + 2][j] = halves[u][j];
        }
    }
}
// evaluate]

void scabbard_toom3(uint16_t out[restrict 5][256], const uint16_t a[restrict 768])
{
    for (size_t i = 0; i < 256; i++) {
        unsigned a0 = a[i], a1 = a[i + 256], a2 = a[i + 512];
        out[0][i] = (uint16_t)a0;
        out[1][i] = (uint16_t)(a0 + a2 + a1);
        out[2][i] = (uint16_t)(a0 + a2 - a1);
        out[3][i] = (uint16_t)(a0 - 2 * a1 + 4 * a2);
        out[4][i] = (uint16_t)a2;
    }
}

void scabbard_toom4(uint16_t out[restrict 7][64], const uint16_t a[restrict 256])
{
    for (size_t i = 0; i < 64; i++) {
        unsigned a0 = a[i], a1 = a[i + 64], a2 = a[i + 128], a3 = a[i + 192];
        out[0][i] = (uint16_t)a0;
        out[1][i] = (uint16_t)((a0 + a2) + (a1 + a3));
        out[2][i] = (uint16_t)((a0 + a2) - (a1 + a3));
        out[3][i] = (uint16_t)((8 * a0 + 2 * a2) + (4 * a1 + a3));
        out[4][i] = (uint16_t)((8 * a0 + 2 * a2) - (4 * a1 + a3));
        out[5][i] = (uint16_t)(a0 + 2 * a1 + 4 * a2 + 8 * a3);
        out[6][i] = (uint16_t)a3;
    }
}
