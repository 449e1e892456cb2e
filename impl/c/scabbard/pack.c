/* Eight fields fill `width` bytes. Each width gets its own copy of the loop, with constant shifts,
 * as the designers' code has a routine for each. */
#include "scabbard/kernels.h"

#define INLINE         static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("GCC unroll 16") for (unsigned i = 0; i < count; i++)
#define EVERY_WIDTH(X) X(1) X(2) X(3) X(4) X(5) X(7) X(9) X(10) X(11) X(13) X(15)

INLINE void pack(uint8_t *restrict out, const uint16_t *restrict in, size_t count, unsigned width)
{
    for (; count; count -= 8, in += 8) {
        uint32_t held = 0;
        EACH (i, 8) {
            unsigned bits = i * width % 8;
            held |= (in[i] & ((1u << width) - 1)) << bits;
            for (bits += width; bits >= 8; bits -= 8, held >>= 8)
                *out++ = (uint8_t)held;
        }
    }
}

INLINE void unpack(uint16_t *restrict out, const uint8_t *restrict in, size_t count, unsigned width)
{
    for (; count; count -= 8, in += width, out += 8) {
        EACH (i, 8) {
            unsigned first = i * width / 8, skipped = i * width % 8;
            uint32_t held = in[first];
            if (skipped + width > 8)
                held |= (uint32_t)in[first + 1] << 8;
            if (skipped + width > 16)
                held |= (uint32_t)in[first + 2] << 16;
            out[i] = (uint16_t)(held >> skipped & ((1u << width) - 1));
        }
    }
}

#define DISPATCH(width)                                                                            \
    case width:                                                                                    \
        FUNCTION(out, in, count, width);                                                           \
        return;

void scabbard_pack(uint8_t *out, const uint16_t *in, size_t count, size_t width)
{
#define FUNCTION pack
    switch (width) {
        EVERY_WIDTH(DISPATCH)
    }
#undef FUNCTION
}

void scabbard_unpack(uint16_t *out, const uint8_t *in, size_t count, size_t width)
{
#define FUNCTION unpack
    switch (width) {
        EVERY_WIDTH(DISPATCH)
    }
#undef FUNCTION
}
