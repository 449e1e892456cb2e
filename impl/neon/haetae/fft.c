/* The key test's FFT, with the scheme's own roundings. Odd outputs need only odd butterflies, and
 * those form the same network as the NTT, so its passes and the layout of its tables serve. */
#include "fft_tables.h"
#include "haetae/kernels.h"
#include "ntt32/ntt32.h"

typedef struct {
    int32x4_t re[4], im[4];
} quartet;

// [butterfly
NTT32_INLINE void butterfly(quartet *x, size_t top, size_t bottom, int32x4_t c, int32x4_t s)
{
    int32x4_t re = vqrdmulhq_s32(x->re[bottom], c) - vqrdmulhq_s32(x->im[bottom], s);
    int32x4_t im = vqrdmulhq_s32(x->im[bottom], c) + vqrdmulhq_s32(x->re[bottom], s);
    x->re[bottom] = x->re[top] - re, x->re[top] += re;
    x->im[bottom] = x->im[top] - im, x->im[top] += im;
}
// butterfly]

/* The table has each root's imaginary part where the NTT's has a share of the quotient. */
NTT32_INLINE void two_layers(quartet *x, const ntt32_twiddles *w)
{
    butterfly(x, 0, 2, w->t[0], w->share[0]);
    butterfly(x, 1, 3, w->t[0], w->share[0]);
    butterfly(x, 0, 1, w->t[1], w->share[1]);
    butterfly(x, 2, 3, w->t[2], w->share[2]);
}

NTT32_INLINE void add_squares(int64_t *sums, int32x4_t re, int32x4_t im)
{
    int64x2_t low = vld1q_s64(sums), high = vld1q_s64(sums + 2);
    low = vrsraq_n_s64(low, vmull_s32(vget_low_s32(re), vget_low_s32(re)), 16);
    high = vrsraq_n_s64(high, vmull_high_s32(re, re), 16);
    vst1q_s64(sums, vrsraq_n_s64(low, vmull_s32(vget_low_s32(im), vget_low_s32(im)), 16));
    vst1q_s64(sums + 2, vrsraq_n_s64(high, vmull_high_s32(im, im), 16));
}

static void add_energies(int64_t sums[256], const int32_t f[256])
{
    HAETAE_ALIGNED int32_t re[256], im[256];
    quartet x;
    ntt32_twiddles w = ntt32_shared(roots, 0);
    for (size_t i = 0; i < 64; i += 4) {
        /* The first root is -i, and the inputs are real. */
        x.re[0] = x.re[2] = vshlq_n_s32(vld1q_s32(f + i), 16);
        x.re[1] = x.re[3] = vshlq_n_s32(vld1q_s32(f + i + 64), 16);
        x.im[2] = vshlq_n_s32(vld1q_s32(f + i + 128), 16), x.im[0] = -x.im[2];
        x.im[3] = vshlq_n_s32(vld1q_s32(f + i + 192), 16), x.im[1] = -x.im[3];
        butterfly(&x, 0, 1, w.t[1], w.share[1]);
        butterfly(&x, 2, 3, w.t[2], w.share[2]);
        ntt32_store(re + i, 64, x.re), ntt32_store(im + i, 64, x.im);
    }
    for (size_t group = 0; group < 4; group++) {
        w = ntt32_shared(roots, 1 + group);
        for (size_t i = 64 * group; i < 64 * group + 16; i += 4) {
            ntt32_load(x.re, re + i, 16), ntt32_load(x.im, im + i, 16);
            two_layers(&x, &w);
            ntt32_store(re + i, 16, x.re), ntt32_store(im + i, 16, x.im);
        }
    }
    for (size_t run = 0; run < 16; run++) {
        ntt32_load(x.re, re + 16 * run, 4), ntt32_load(x.im, im + 16 * run, 4);
        w = ntt32_shared(roots, 5 + run);
        two_layers(&x, &w);
        ntt32_transpose(x.re), ntt32_transpose(x.im);
        w = ntt32_own(roots, 256, run);
        two_layers(&x, &w);
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++)
            add_squares(sums + 16 * run + 4 * k, x.re[k], x.im[k]);
    }
}

void haetae_energies(int64_t out[256], const int32_t *polys, size_t count)
{
    HAETAE_ALIGNED int64_t sums[256] = {0};
    for (; count--; polys += 256)
        add_energies(sums, polys);
    for (size_t j = 0; j < 256; j++)
        out[j] = sums[places[j]];
}
