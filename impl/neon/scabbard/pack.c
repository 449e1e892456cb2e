/* Packing and unpacking, eight fields at a time, with one loop for every width. */
#include <string.h>

#include "fields.h"
#include "scabbard/kernels.h"

void scabbard_unpack(uint16_t *out, const uint8_t *in, size_t count, size_t width)
{
    fields_unpack(out, in, count, width);
}

/* Neighbours close up in 32-bit lanes, then in 64-bit lanes, and two look-ups join the halves. */
void scabbard_pack(uint8_t *out, const uint16_t *in, size_t count, size_t width)
{
    const uint16x8_t one = vdupq_n_u16((uint16_t)((1u << width) - 1));
    const uint32x4_t low_one = vdupq_n_u32((1u << width) - 1);
    const uint64x2_t low_two = vdupq_n_u64((1u << 2 * width) - 1);
    const int32x4_t first_gap = vdupq_n_s32((int32_t)width - 16);
    const int64x2_t second_gap = vdupq_n_s64(2 * (int64_t)width - 32);
    const int64x2_t nibble = {0, (int64_t)width % 2 * 4};
    const uint8x16_t index = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint8x16_t shifted = index - (uint8_t)(width / 2);
    const uint8x16_t lower = index | vcgtq_u8(index, vdupq_n_u8(7));
    const uint8x16_t upper = (shifted + 8) | vcgtq_u8(shifted, vdupq_n_u8(7));

    /* Each store is 16 bytes long, so the last ones go through a buffer. */
    uint8_t *end = out + count / 8 * width, tail[32], *to = out;
    size_t direct = count;
    for (size_t left = 0; left + width < 16; left += width)
        direct -= 8;
    for (size_t i = 0; i < count; i += 8, to += width) {
        uint32x4_t x = (uint32x4_t)(vld1q_u16(in + i) & one);
        uint64x2_t y = (uint64x2_t)vbslq_u32(low_one, x, vshlq_u32(x, first_gap));
        uint8x16_t z =
            (uint8x16_t)vshlq_u64(vbslq_u64(low_two, y, vshlq_u64(y, second_gap)), nibble);
        to = i == direct ? tail : to;
        vst1q_u8(to, vqtbl1q_u8(z, lower) | vqtbl1q_u8(z, upper));
    }
    out += direct / 8 * width;
    memcpy(out, tail, (size_t)(end - out));
}
