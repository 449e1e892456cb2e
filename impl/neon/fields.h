/* Reads eight fields of any width from a string of bits, with two table look-ups. */
#ifndef NEON_FIELDS_H
#define NEON_FIELDS_H

#include <arm_neon.h>
#include <stddef.h>

typedef struct {
    uint8x16_t first, rest; /* the byte in which each field starts, and the next two */
    int16x8_t skipped;      /* bits, negated */
    uint16x8_t scale, mask;
} field_reader;

/* For fields that start `bytes` into a register. An index past 15 reads as zero. */
static inline field_reader fields_at(size_t bytes, size_t width)
{
    uint16x8_t place = vmulq_n_u16((uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7}, (uint16_t)width);
    uint16x8_t byte = (place >> 3) + (uint16_t)bytes;
    int16x8_t skipped = -(int16x8_t)(place & 7);
    return (field_reader){(uint8x16_t)(byte | 0xff00), (uint8x16_t)(byte * 0x101 + 0x201), skipped,
                          vshlq_u16(vdupq_n_u16(256), skipped),
                          vdupq_n_u16((uint16_t)((1u << width) - 1))};
}

// [read
static inline uint16x8_t fields_read(const field_reader *r, uint8x16_t bytes)
{
    uint16x8_t low = vshlq_u16((uint16x8_t)vqtbl1q_u8(bytes, r->first), r->skipped);
    return vmlaq_u16(low, (uint16x8_t)vqtbl1q_u8(bytes, r->rest), r->scale) & r->mask;
}
// read]

/* Stores finish(x, context) for each eight of `count` fields, which fill 16 bytes or more. Reads
 * nothing past them. */
static inline __attribute__((always_inline)) void
fields_map(uint16_t *restrict out, const uint8_t *restrict in, size_t count, size_t width,
           uint16x8_t (*finish)(uint16x8_t, const void *), const void *context)
{
    const uint8_t *end = in + count / 8 * width, *last = end - 16;
    field_reader reader = fields_at(0, width);
    for (; in <= last; in += width, out += 8)
        vst1q_u16(out, finish(fields_read(&reader, vld1q_u8(in)), context));
    const uint8x16_t tail = vld1q_u8(last);
    for (reader = fields_at((size_t)(in - last), width); in < end; in += width, out += 8) {
        vst1q_u16(out, finish(fields_read(&reader, tail), context));
        reader.first = vqaddq_u8(reader.first, vdupq_n_u8((uint8_t)width));
        reader.rest += (uint8_t)width;
    }
}

static inline uint16x8_t fields_unchanged(uint16x8_t x, const void *context)
{
    (void)context;
    return x;
}

static inline void fields_unpack(uint16_t *out, const uint8_t *in, size_t count, size_t width)
{
    fields_map(out, in, count, width, fields_unchanged, NULL);
}

#endif
