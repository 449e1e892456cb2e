/* The hyperball sampler's arithmetic in standard C. */
#include "common/bytes.h"
#include "common/secret.h"
#include "haetae/wide.h"

static int64_t exponential(uint64_t e)
{
    int64_t value = exp_coefficients[0];
    for (size_t i = 0; i < 7; i++) {
        haetae_wide product = wide_product((uint64_t)value, e);
        product.high -= (uint64_t)(value >> 63) & e;
        value = (int64_t)wide_rounded(product, 48).low;
        value = ((value + (1 << exp_shifts[i] >> 1)) >> exp_shifts[i]) + exp_coefficients[i + 1];
    }
    return value;
}

void haetae_trials(uint64_t *magnitudes, uint8_t *successes, haetae_wide *sum,
                   const uint8_t *records, size_t count, const haetae_params *p)
{
    memset(successes, 0, (count + 7) / 8);
    for (size_t i = 0; i < count; i++, records += HAETAE_RECORD) {
        // [trial
        uint32_t v = load_le16(records), x = 0;
        for (size_t j = 0; j < 64; j++)
            x += (p->cdt[j] - v) >> 31;
        haetae_wide u = {load_le64(records + 8), records[16]}, y = {u.low, u.high | x << 8};
        haetae_wide square = wide_times(y, y, p->version == 1);
        haetae_wide excess = {square.low, square.high - 16 * x * x};
        // trial]
        if (p->version == 1) {
            haetae_wide cross = wide_add(wide_product(u.low, x), (haetae_wide){0, u.high * x});
            excess = wide_add(wide_times(u, u, 1), wide_rounded(cross, 3));
        }
        uint64_t t = load_le64(records) >> 16, g = wide_rounded(y, 16).low;
        uint64_t below = (t & ~UINT64_C(1)) - (uint64_t)exponential(wide_rounded(excess, 29).low);
        uint64_t success = secret_opaque((uint32_t)((below & -(g | (t & 1))) >> 63));
        magnitudes[i] = g;
        successes[i / 8] |= (uint8_t)(success << i % 8);
        *sum = wide_add(*sum, (haetae_wide){square.low & -success, square.high & -success});
    }
}

void haetae_scale(int32_t out[256], const uint64_t magnitudes[256], const uint8_t signs[32],
                  const haetae_wide *factor)
{
    for (size_t i = 0; i < 256; i++) {
        haetae_wide y = {magnitudes[i] << 16, magnitudes[i] >> 48};
        uint32_t size = (uint32_t)wide_rounded(wide_times(y, *factor, 1), 63).low;
        uint32_t negative = secret_opaque(-(uint32_t)(signs[i / 8] >> i % 8 & 1));
        out[i] = (int32_t)((size ^ negative) - negative);
    }
}
