/* ML-KEM's polynomials from and to bytes, in portable C. */
#include "common/bits.h"
#include "mlkem/kernels.h"

enum { FIELDS_IN_BLOCK = 112 };

size_t mlkem_uniform(int16_t *out, const uint8_t block[168])
{
    int16_t fields[FIELDS_IN_BLOCK];
    size_t have = 0;
    unpack_halves(fields, block, FIELDS_IN_BLOCK, MLKEM_Q_BITS);
    for (size_t i = 0; i < FIELDS_IN_BLOCK; i++) {
        out[have] = fields[i];
        have += fields[i] < MLKEM_Q;
    }
    return have;
}

/* Of three bits. */
static int ones(int x)
{
    return (x & 1) + (x >> 1 & 1) + (x >> 2 & 1);
}

void mlkem_noise(int16_t out[256], const uint8_t *bytes, size_t eta, size_t add)
{
    int16_t fields[256];
    if (eta == 2)
        unpack_halves(fields, bytes, 256, 4);
    else
        unpack_halves(fields, bytes, 256, 6);
    for (size_t i = 0; i < 256; i++) {
        const int noise = ones(fields[i] & ((1 << eta) - 1)) - ones(fields[i] >> eta);
        out[i] = (int16_t)(add ? out[i] + noise : noise);
    }
}

void mlkem_encode(uint8_t *out, const int16_t a[256], size_t width)
{
    /* A division would take a time that depends on the coefficient. This is exact below 2^28. */
    const uint64_t reciprocal = (UINT64_C(1) << 40) / MLKEM_Q + 1;
    int16_t fields[256];
    for (size_t i = 0; i < 256; i++) {
        const int32_t centred = mlkem_centre(a[i]);
        const uint32_t x = (uint32_t)(centred + (centred >> 31 & MLKEM_Q));
        const uint64_t compressed = ((x << width) + MLKEM_Q / 2) * reciprocal >> 40;
        fields[i] = (int16_t)(width < MLKEM_Q_BITS ? compressed : x);
    }
#define PACK(constant)                                                                             \
    if (width == constant)                                                                         \
        pack_halves(out, fields, 256, constant);
    MLKEM_EACH_WIDTH(PACK)
}

void mlkem_decode(int16_t out[256], const uint8_t *in, size_t width)
{
#define UNPACK(constant)                                                                           \
    if (width == constant)                                                                         \
        unpack_halves(out, in, 256, constant);
    MLKEM_EACH_WIDTH(UNPACK)
    for (size_t i = 0; i < 256 && width < MLKEM_Q_BITS; i++)
        out[i] = (int16_t)((out[i] * MLKEM_Q + (1 << (width - 1))) >> width);
}
