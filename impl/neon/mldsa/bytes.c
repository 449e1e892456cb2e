/* ML-DSA's polynomials from and to bytes, in NEON. */
#include "common/secret.h"
#include "compaction.h"
#include "mldsa/kernels.h"
#include "packing.h"

#define INLINE   static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 34")

// [uniform
/* Stores 4 `groups` fields as they are, and returns whether all are below q. */
INLINE int store_all(int32_t *out, const uint8_t block[168], size_t groups)
{
    uint32x4_t largest[2] = {0};
    UNROLLED for (size_t g = 0; g < groups; g++)
    {
        const uint8_t *at = block + 12 * g;
        const uint8x16_t bytes = g < 13 ? vld1q_u8(at) : load_near_end(at, block + 168);
        const uint32x4_t fields = word_fields(bytes, 0, 24) & 0x7fffff;
        largest[g % 2] = vmaxq_u32(largest[g % 2], fields);
        vst1q_s32(out + 4 * g, (int32x4_t)fields);
    }
    return vmaxvq_u32(vmaxq_u32(largest[0], largest[1])) < MLDSA_Q;
}

/* Only one field in a thousand is rejected, so nineteen blocks in twenty are taken whole. */
size_t mldsa_uniform(int32_t *out, size_t wanted, const uint8_t block[168])
{
    if (wanted >= 56 && store_all(out, block, 14))
        return 56;
    if (wanted == 32 && store_all(out, block, 8)) /* After four whole blocks, 32 are left. */
        return 32;
    // uniform]
    size_t have = 0;
    for (size_t i = 0; i < 168 && have < wanted; i += 3) {
        const int32_t field = block[i] | block[i + 1] << 8 | (block[i + 2] & 127) << 16;
        out[have] = field;
        have += field < MLDSA_Q;
    }
    return have;
}

size_t mldsa_bounded(int16_t *out, const uint8_t block[136], size_t eta)
{
    enum { VECTORS = 17, REJECTED = 5 };
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const int8x16_t for_2 = {2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 2, 1, 0, -1, -2, REJECTED};
    const int8x16_t for_4 = {4, 3, 2, 1, 0, -1, -2, -3, -4, 5, 5, 5, 5, 5, 5, REJECTED};
    const int8x16_t meanings = eta == 2 ? for_2 : for_4;

    /* Adding neighbours three times over gathers each eight flags in one byte. */
    int8x16_t values[VECTORS];
    uint8x16_t usable[VECTORS];
    _Alignas(16) uint8_t patterns[48], counts[48];
    UNROLLED for (size_t v = 0; v < VECTORS; v++)
    {
        const uint8x16_t x = v < 16 ? vld1q_u8(block + 16 * (v / 2))
                                    : vcombine_u8(vld1_u8(block + 128), vdup_n_u8(0));
        const uint8x16_t halves = v % 2 ? vzip2q_u8(x & 15, x >> 4) : vzip1q_u8(x & 15, x >> 4);
        values[v] = vqtbl1q_s8(meanings, halves);
        usable[v] = (uint8x16_t)(values[v] < REJECTED) & bits;
        if (v % 8 == 7) {
            const uint8x16_t *u = usable + v - 7;
            vst1q_u8(patterns + 2 * (v - 7),
                     vpaddq_u8(vpaddq_u8(vpaddq_u8(u[0], u[1]), vpaddq_u8(u[2], u[3])),
                               vpaddq_u8(vpaddq_u8(u[4], u[5]), vpaddq_u8(u[6], u[7]))));
        }
    }
    uint8x16_t last = usable[16];
    last = vpaddq_u8(last, last), last = vpaddq_u8(last, last);
    vst1q_u8(patterns + 32, vpaddq_u8(last, last));
    DECLASSIFY(patterns, 2 * VECTORS,
               "Which halves of bytes the sampler of the secrets rejects. Those are never used.");
    UNROLLED for (size_t i = 0; i < sizeof counts; i += 16)
        vst1q_u8(counts + i, vcntq_u8(vld1q_u8(patterns + i)));

    size_t have = 0;
    UNROLLED for (size_t g = 0; g < 2 * VECTORS; g++)
    {
        const int8x16_t both = values[g / 2];
        const int16x8_t wide = g % 2 ? vmovl_high_s8(both) : vmovl_s8(vget_low_s8(both));
        const uint8x16_t picks = vld1q_u8(compaction + 16 * patterns[g]);
        vst1q_s16(out + have, (int16x8_t)vqtbl1q_u8((uint8x16_t)wide, picks));
        have += counts[g];
    }
    return have;
}

/* top - x, or x itself if `top` is 0. It is its own inverse. */
typedef struct {
    uint32x4_t flip, add;
} mirror;

INLINE mirror mirror_at(size_t top)
{
    return (mirror){vdupq_n_u32(top ? ~0u : 0), vdupq_n_u32(top ? (uint32_t)top + 1 : 0)};
}

INLINE uint32x4_t mirrored(uint32x4_t x, mirror m)
{
    return (x ^ m.flip) + m.add;
}

INLINE uint32x4_t fields_at(const int32_t *a, mirror m)
{
    return mirrored((uint32x4_t)vld1q_s32(a), m);
}

#define DEFINE_NARROW(width)                                                                       \
    INLINE uint8x16_t packed_##width(const int32_t *a, mirror m)                                   \
    {                                                                                              \
        const uint16x8_t fields =                                                                  \
            vuzp1q_u16((uint16x8_t)fields_at(a, m), (uint16x8_t)fields_at(a + 4, m));              \
        const uint32x4_t pairs = PAIR_HALFWORDS(fields, width);                                    \
        return JOIN_WORDS(pairs, 2 * width);                                                       \
    }
#define DEFINE_WIDE(width)                                                                         \
    INLINE uint8x16_t packed_##width(const int32_t *a, mirror m)                                   \
    {                                                                                              \
        const uint32x4_t fields = fields_at(a, m);                                                 \
        return JOIN_WORDS(fields, width);                                                          \
    }
MLDSA_EACH_NARROW_WIDTH(DEFINE_NARROW)
MLDSA_EACH_WIDE_WIDTH(DEFINE_WIDE)

/* A step has eight narrow fields or four wide ones, so that it is a whole number of bytes. */
void mldsa_pack(uint8_t *restrict out, const int32_t a[restrict 256], size_t width, size_t top)
{
    const mirror m = mirror_at(top);
#define PACK_NARROW(constant)                                                                      \
    if (width == constant)                                                                         \
        STORE_STEPS(out, 32, constant, i, packed_##constant(a + 8 * i, m));
#define PACK_WIDE(constant)                                                                        \
    if (width == constant)                                                                         \
        STORE_STEPS(out, 64, constant / 2, i, packed_##constant(a + 4 * i, m));
    MLDSA_EACH_NARROW_WIDTH(PACK_NARROW)
    MLDSA_EACH_WIDE_WIDTH(PACK_WIDE)
}

INLINE void unpack_step(int32_t *out, uint8x16_t bytes, unsigned count, unsigned width, mirror m)
{
    UNROLLED for (unsigned first = 0; first < count; first += 4)
        vst1q_s32(out + first, (int32x4_t)mirrored(word_fields(bytes, first, width), m));
}

void mldsa_unpack(int32_t out[restrict 256], const uint8_t *restrict in, size_t width, size_t top)
{
    const mirror m = mirror_at(top);
#define UNPACK_NARROW(constant)                                                                    \
    if (width == constant)                                                                         \
        LOAD_STEPS(in, 32, constant, i, bytes, unpack_step(out + 8 * i, bytes, 8, constant, m));
#define UNPACK_WIDE(constant)                                                                      \
    if (width == constant)                                                                         \
        LOAD_STEPS(in, 64, constant / 2, i, bytes, unpack_step(out + 4 * i, bytes, 4, constant, m));
    MLDSA_EACH_NARROW_WIDTH(UNPACK_NARROW)
    MLDSA_EACH_WIDE_WIDTH(UNPACK_WIDE)
}
