/* ML-KEM's arithmetic in portable C. A right shift of a negative number is taken to be arithmetic.
 */
#include "mlkem/kernels.h"
#include "tables.h"

/* Barrett's multiplication by a constant t, whose share is round(t 2^15 / q). The result is at most
 * q (1/2 + |x| / 2^16) in size. */
static int16_t times(int32_t x, const int16_t t_and_share[2])
{
    return (int16_t)(x * t_and_share[0] - ((x * t_and_share[1] + (1 << 14)) >> 15) * MLKEM_Q);
}

// [ntt
void mlkem_ntt(int16_t a[256])
{
    for (size_t half = 128, node = 1; half >= 2; half /= 2) {
        for (size_t start = 0; start < 256; start += 2 * half, node++) {
            for (size_t i = start; i < start + half; i++) {
                const int16_t t = times(a[i + half], forward + 2 * node);
                a[i + half] = (int16_t)(a[i] - t);
                a[i] = (int16_t)(a[i] + t);
            }
        }
    }
}
// ntt]

void mlkem_intt(int16_t a[256])
{
    for (size_t half = 2; half <= 128; half *= 2) {
        for (size_t start = 0, node = 128 / half; start < 256; start += 2 * half, node++) {
            for (size_t i = start; i < start + half; i++) {
                const int32_t sum = a[i] + a[i + half];
                a[i + half] = times(a[i] - a[i + half], inverse + 2 * node);
                a[i] = (int16_t)mlkem_centre(sum);
            }
        }
    }
}

void mlkem_prepare(int16_t out[MLKEM_STRIDE], const int16_t b[256], size_t for_intt)
{
    const int16_t *factor = factors + 2 * 129 * for_intt, *twisted = factor + 2;
    for (size_t pair = 0; pair < 128; pair++) {
        int16_t *to = out + pair / 8 * 24 + pair % 8;
        to[0] = times(b[2 * pair], factor);
        to[8] = times(b[2 * pair + 1], factor);
        to[16] = times(b[2 * pair + 1], twisted + 2 * pair);
    }
}

/* x / R modulo q, of size at most q/2 + |x| / R. */
static int16_t montgomery(int32_t x)
{
    return (int16_t)((x - (int16_t)((uint32_t)x * (uint32_t)MLKEM_Q_INVERSE) * MLKEM_Q) >> 16);
}

void mlkem_dot(int16_t out[256], const int16_t *a, const int16_t *prepared, size_t terms)
{
    for (size_t pair = 0; pair < 128; pair++) {
        int32_t even = 0, odd = 0;
        for (size_t j = 0; j < terms; j++) {
            const int16_t *x = a + MLKEM_STRIDE * j + 2 * pair;
            const int16_t *y = prepared + MLKEM_STRIDE * j + pair / 8 * 24 + pair % 8;
            even += x[0] * y[0] + x[1] * y[16];
            odd += x[0] * y[8] + x[1] * y[0];
        }
        out[2 * pair] = montgomery(even);
        out[2 * pair + 1] = montgomery(odd);
    }
}
