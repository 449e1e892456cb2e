/* The 512-point FFT of the key test, with all its outputs, as the designers compute it. */
#include "haetae/fft_tables.h"
#include "haetae/kernels.h"

typedef struct {
    int32_t re, im;
} fixed_complex;

static inline int64_t times(int64_t a, int64_t b)
{
    return (a * b + (1 << 15)) >> 16;
}

static void transform(fixed_complex v[512], const int32_t f[256])
{
    for (size_t i = 0; i < 256; i++) {
        v[2 * reversed[i]] = (fixed_complex){f[i] * 65536, 0};
        v[2 * reversed[i] + 1] = (fixed_complex){0, 0};
    }
    for (size_t half = 1, stride = 256; half < 512; half *= 2, stride /= 2) {
        for (size_t start = 0; start < 512; start += 2 * half) {
            for (size_t j = 0; j < half; j++) {
                fixed_complex u = v[start + j], o = v[start + j + half];
                int32_t c = roots[2 * j * stride], s = roots[2 * j * stride + 1];
                int32_t re = (int32_t)(times(c, o.re) - times(s, o.im));
                int32_t im = (int32_t)(times(c, o.im) + times(s, o.re));
                v[start + j] = (fixed_complex){u.re + re, u.im + im};
                v[start + j + half] = (fixed_complex){u.re - re, u.im - im};
            }
        }
    }
}

void haetae_energies(int64_t out[256], const int32_t *polys, size_t count)
{
    fixed_complex v[512];
    for (size_t j = 0; j < 256; j++)
        out[j] = 0;
    for (; count--; polys += 256) {
        transform(v, polys);
        for (size_t j = 0; j < 256; j++)
            out[j] +=
                times(v[2 * j + 1].re, v[2 * j + 1].re) + times(v[2 * j + 1].im, v[2 * j + 1].im);
    }
}
