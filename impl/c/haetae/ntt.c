#include "haetae/ntt_tables.h"
#include "haetae/reduce.h"

void haetae_ntt(int32_t a[256])
{
    size_t k = 0;
    for (size_t half = 128; half; half /= 2) {
        for (size_t start = 0; start < 256; start += 2 * half) {
            int64_t twiddle = twiddles[++k];
            for (size_t i = start; i < start + half; i++) {
                int32_t product = haetae_montgomery(twiddle * a[i + half]);
                a[i + half] = a[i] - product;
                a[i] += product;
            }
        }
    }
}

void haetae_dot(int32_t out[restrict 256], const int32_t *a, const int32_t *b, size_t terms)
{
    for (size_t i = 0; i < 256; i++)
        out[i] = 0;
    for (size_t j = 0; j < terms; j++)
        for (size_t i = 0; i < 256; i++)
            out[i] += haetae_montgomery((int64_t)a[256 * j + i] * b[256 * j + i]);
}

void haetae_intt(int32_t a[256])
{
    size_t k = 256;
    for (size_t half = 1; half < 256; half *= 2) {
        for (size_t start = 0; start < 256; start += 2 * half) {
            int64_t twiddle = twiddles[--k];
            for (size_t i = start; i < start + half; i++) {
                int32_t difference = a[i + half] - a[i];
                a[i] += a[i + half];
                a[i + half] = haetae_montgomery(twiddle * difference);
            }
        }
    }
    for (size_t i = 0; i < 256; i++)
        a[i] = haetae_montgomery((int64_t)twiddles[0] * a[i]);
}
