#include <arm_neon.h>

#include "haetae/kernels.h"

/* The residue in [0, modulus). The rounded quotient leaves less than the modulus in size. */
static inline uint32x4_t residue(int32x4_t a, uint32_t modulus)
{
    int32x4_t quotient =
        vqrdmulhq_n_s32(a, (int32_t)(((UINT64_C(1) << 32) + modulus) / (2 * modulus)));
    uint32x4_t r = (uint32x4_t)a - (uint32x4_t)quotient * modulus;
    return vminq_u32(r, r + modulus);
}

void haetae_freeze_all(int32_t *a, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += 4)
        vst1q_s32(a + i, (int32x4_t)residue(vld1q_s32(a + i), HAETAE_Q));
}

void haetae_centre_all(int32_t *a, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += 4) {
        uint32x4_t r = residue(vld1q_s32(a + i), 2 * HAETAE_Q);
        vst1q_s32(a + i, (int32x4_t)(r - ((uint32x4_t)(r >= HAETAE_Q) & 2 * HAETAE_Q)));
    }
}
