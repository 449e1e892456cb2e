/* Eight words at a time. A look-up closes up each four, so that no branch depends on them. */
#include <arm_neon.h>

#include "common/bytes.h"
#include "haetae/kernels.h"

/* For each pattern of usable words: the bytes that widen them, and their number. */
#define ONES(m)    ((m & 1) + (m >> 1 & 1) + (m >> 2 & 1) + (m >> 3 & 1))
#define NTH(m, n)  ((ONES((m & 1)) <= n) + (ONES((m & 3)) <= n) + (ONES((m & 7)) <= n))
#define WORD(m, n) 2 * NTH(m, n), 2 * NTH(m, n) + 1, 255, 255
#define ROW(m)     {WORD(m, 0), WORD(m, 1), WORD(m, 2), WORD(m, 3)}
#define EVERY(f)                                                                                   \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
_Alignas(16) static const uint8_t picks[16][16] = {EVERY(ROW)};
static const uint8_t kept[16] = {EVERY(ONES)};

size_t haetae_uniform(int32_t *out, size_t wanted, const uint8_t *words, size_t count)
{
    const uint16x8_t bits = {1, 2, 4, 8, 16, 32, 64, 128};
    size_t have = 0, i = 0;
    for (; i + 8 <= count && have + 8 <= wanted; i += 8) {
        uint8x16_t x = vld1q_u8(words + 2 * i);
        unsigned usable = vaddvq_u16((uint16x8_t)((uint16x8_t)x < HAETAE_Q) & bits);
        vst1q_s32(out + have, (int32x4_t)vqtbl1q_u8(x, vld1q_u8(picks[usable & 15])));
        have += kept[usable & 15];
        vst1q_s32(out + have,
                  (int32x4_t)vqtbl1q_u8(vextq_u8(x, x, 8), vld1q_u8(picks[usable >> 4])));
        have += kept[usable >> 4];
    }
    for (; i < count && have < wanted; i++) {
        out[have] = load_le16(words + 2 * i);
        have += out[have] < HAETAE_Q;
    }
    return have;
}
