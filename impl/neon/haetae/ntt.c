/* The format fixes the order of the values, so the transform's squares are transposed back. */
#include "haetae/kernels.h"
#include "ntt_tables.h"

static void transpose_runs(int32_t a[256])
{
#pragma GCC unroll 4
    for (size_t i = 0; i < 256; i += 16) {
        int32x4_t x[4];
        ntt32_load(x, a + i, 4);
        ntt32_transpose(x);
        ntt32_store(a + i, 4, x);
    }
}

void haetae_ntt(int32_t a[256])
{
    ntt32_forward(a, a, 256, &haetae_ring);
    transpose_runs(a);
}

void haetae_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t terms)
{
    ntt32_dot(out, a, b, 256, terms, 256, &haetae_ring);
}

void haetae_intt(int32_t a[256])
{
    const int32x4_t t = vdupq_n_s32(haetae_ring.scale[0]),
                    share = vdupq_n_s32(haetae_ring.scale[1]);
    transpose_runs(a);
    ntt32_inverse(a, 256, &haetae_ring, 0);
#pragma GCC unroll 8
    for (size_t i = 0; i < 256; i += 4)
        vst1q_s32(a + i, ntt32_times(vld1q_s32(a + i), t, share, vdupq_n_s32(HAETAE_Q)));
}
