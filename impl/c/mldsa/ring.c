/* ML-DSA's arithmetic in portable C. A right shift of a negative number is taken to be arithmetic.
 */
#include "mldsa/kernels.h"
#include "tables.h"

#define Q_INVERSE 58728449u /* modulo R */

/* Barrett's multiplication by a constant t, whose share is round(t 2^31 / q). The result is at most
 * q (1/2 + |x| / 2^32) in size. */
static int32_t times(int64_t x, const int32_t t_and_share[2])
{
    return (int32_t)(x * t_and_share[0] - ((x * t_and_share[1] + (1 << 30)) >> 31) * MLDSA_Q);
}

void mldsa_ntt(int32_t a[256])
{
    for (size_t half = 128, node = 1; half; half /= 2) {
        for (size_t start = 0; start < 256; start += 2 * half, node++) {
            for (size_t i = start; i < start + half; i++) {
                const int32_t t = times(a[i + half], forward + 2 * node);
                a[i + half] = a[i] - t;
                a[i] += t;
            }
        }
    }
}

/* The sums double in each layer, and 256 times 0.8 q still fits in 31 bits. */
void mldsa_intt(int32_t a[256])
{
    for (size_t half = 1; half < 256; half *= 2) {
        for (size_t start = 0, node = 128 / half; start < 256; start += 2 * half, node++) {
            for (size_t i = start; i < start + half; i++) {
                const int32_t sum = a[i] + a[i + half];
                a[i + half] = times(a[i] - a[i + half], inverse + 2 * node);
                a[i] = sum;
            }
        }
    }
    for (size_t i = 0; i < 256; i++)
        a[i] = times(a[i], inverse);
}

void mldsa_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t terms)
{
    for (size_t i = 0; i < 256; i++) {
        int64_t sum = 0;
        for (size_t j = 0; j < terms; j++)
            sum += (int64_t)a[256 * j + i] * b[256 * j + i];
        const int32_t multiple = (int32_t)((uint32_t)sum * Q_INVERSE);
        out[i] = (int32_t)((sum - (int64_t)multiple * MLDSA_Q) >> 32);
    }
}
