/* The centred binomial sampler, four coefficients at a time. */
#include "scabbard/kernels.h"

void scabbard_sample(int16_t *restrict s, const uint8_t *restrict random, const scabbard_params *p)
{
    size_t groups = p->n / 4 * p->rank;
    if (p->eta == 1) {
        for (size_t g = 0; g < groups; g++)
            for (unsigned i = 0; i < 4; i++)
                s[4 * g + i] = (int16_t)((random[g] >> 2 * i & 1) - (random[g] >> (2 * i + 1) & 1));
        return;
    }
    // [espada
    uint32_t kept = p->drops_bytes ? 0xffff : 0xffffff;
    for (size_t g = 0; g < groups; g++, random += 3) {
        uint32_t bits = (random[0] | random[1] << 8 | random[2] << 16) & kept;
        uint32_t sums = (bits & 0x249249) + (bits >> 1 & 0x249249) + (bits >> 2 & 0x249249);
        for (unsigned i = 0; i < 4; i++)
            s[4 * g + i] = (int16_t)((sums >> 6 * i & 7) - (sums >> (6 * i + 3) & 7));
    }
    // espada]
}
