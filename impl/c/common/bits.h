/* Little-endian fields of up to 24 bits. A constant width unrolls to shifts and masks. `count` is a
 * multiple of 8. */
#ifndef COMMON_BITS_H
#define COMMON_BITS_H

#include <stddef.h>
#include <stdint.h>

#define DEFINE_FIELDS(name, type)                                                                  \
    static inline __attribute__((always_inline)) void pack_##name(                                 \
        uint8_t *restrict out, const type *restrict in, size_t count, unsigned width)              \
    {                                                                                              \
        for (; count; count -= 8, in += 8) {                                                       \
            uint32_t held = 0, bits = 0;                                                           \
            _Pragma("GCC unroll 8") for (size_t i = 0; i < 8; i++)                                 \
            {                                                                                      \
                held |= ((uint32_t)in[i] & ((1u << width) - 1)) << bits;                           \
                for (bits += width; bits >= 8; bits -= 8, held >>= 8)                              \
                    *out++ = (uint8_t)held;                                                        \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static inline __attribute__((always_inline)) void unpack_##name(                               \
        type *restrict out, const uint8_t *restrict in, size_t count, unsigned width)              \
    {                                                                                              \
        for (; count; count -= 8, out += 8) {                                                      \
            uint32_t held = 0, bits = 0;                                                           \
            _Pragma("GCC unroll 8") for (size_t i = 0; i < 8; i++)                                 \
            {                                                                                      \
                for (; bits < width; bits += 8)                                                    \
                    held |= (uint32_t)*in++ << bits;                                               \
                out[i] = (type)(held & ((1u << width) - 1));                                       \
                held >>= width, bits -= width;                                                     \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_FIELDS(words, int32_t)
DEFINE_FIELDS(halves, int16_t)

#endif
