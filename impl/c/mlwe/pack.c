#include "mlwe/pack.h"

#include <string.h>

#include "common/bits.h"
#include "common/secret.h"
#include "mlwe/kernels.h"
#include "mlwe/options.h"
#include "mlwe/original/original.h"
#include "mlwe/words.h"

enum { PIECE = 128 }; /* the coefficients that are encoded before they are compared */

/* Every width that a key or a ciphertext has. A constant width unrolls to shifts and masks. */
#if ONLY_ML_KEM_768 && WORDWISE
#define EACH_WIDTH(X) X(1)
#else
#define EACH_WIDTH(X) X(1) X(3) X(4) X(5) X(10) X(11) X(12) X(14)
#endif

MLWE_APART void mlwe_pack(uint8_t *out, const int16_t *in, size_t count, unsigned width)
{
#define X(w)                                                                                       \
    case w:                                                                                        \
        pack_halves(out, in, count, w);                                                            \
        break;
    switch (width) {
        EACH_WIDTH(X)
    }
#undef X
}

MLWE_APART void mlwe_unpack(int16_t *out, const uint8_t *in, size_t count, unsigned width)
{
    if (WORDWISE && count % 32 == 0 && mlwe_unpack_words(out, in, count, width))
        return;
#define X(w)                                                                                       \
    case w:                                                                                        \
        unpack_halves(out, in, count, w);                                                          \
        break;
    switch (width) {
        EACH_WIDTH(X)
    }
#undef X
}

void mlwe_put(mlwe_sink *sink, const uint8_t *bytes, size_t count)
{
    if (sink->out) {
        memcpy(sink->out, bytes, count);
        sink->out += count;
        return;
    }
    uint32_t difference = sink->difference;
    const size_t step = ORIGINAL == ORIGINAL_BEFORE ? 1 : 4; /* that code compares bytes */
    for (size_t i = 0; i < count; i += step) {
        uint32_t ours = 0, theirs = 0;
        memcpy(&ours, bytes + i, step);
        memcpy(&theirs, sink->expected + i, step);
        difference |= ours ^ theirs;
    }
    sink->difference = difference;
    sink->expected += count;
}

/* Gives 0, and sends nothing, if the width is not one of ML-KEM's. */
MLWE_INLINE int emit_words(mlwe_sink *sink, int16_t *a, uint8_t *room, unsigned width)
{
    if (width == mlwe_rings[KYBER].width)
        mlwe_reduce(a, KYBER);
    for (size_t i = 0; i < 2 * PIECE; i += PIECE) {
        if (!mlwe_encode_words(sink->out ? sink->out : room, a + i, PIECE, width))
            return 0;
        if (sink->out)
            sink->out += PIECE / 8 * width;
        else
            mlwe_put(sink, room, PIECE / 8 * width);
    }
    return 1;
}

MLWE_APART void mlwe_emit(mlwe_sink *sink, int16_t *a, unsigned ring, unsigned width)
{
    MLWE_ALIGNED uint8_t bytes[PIECE / 8 * 14];
    if (WORDWISE && ring == KYBER && emit_words(sink, a, bytes, width))
        return;
    const mlwe_ring r = mlwe_rings[ring];
    MLWE_REDUCE_FULLY(a, ring);
    // [compress
    /* A division here would take a time that depends on a[i]. */
    if (width < r.width)
        for (size_t i = 0; i < r.n; i++)
            a[i] = (int16_t)((uint64_t)(((uint32_t)a[i] << width) + r.q / 2) * r.reciprocal >> 40);
    // compress]
    if (sink->out) {
        mlwe_pack(sink->out, a, r.n, width);
        sink->out += r.n / 8 * width;
        return;
    }
    for (size_t i = 0; i < r.n; i += PIECE) {
        mlwe_pack(bytes, a + i, PIECE, width);
        mlwe_put(sink, bytes, PIECE / 8 * width);
    }
}

void mlwe_decompress(int16_t *out, const uint8_t *in, size_t count, unsigned width, int32_t q)
{
    if (WORDWISE && q == mlwe_rings[KYBER].q && count % 32 == 0 &&
        mlwe_decompress_words(out, in, count, width))
        return;
    mlwe_unpack(out, in, count, width);
    for (size_t i = 0; i < count; i++)
        out[i] = (int16_t)((out[i] * q + (1 << (width - 1))) >> width);
}

void mlwe_add_message(int16_t *a, size_t n, const uint8_t message[32], int32_t one)
{
    for (size_t i = 0; i < n; i += 8) {
        uint32_t byte = message[i / 8 % 32];
#pragma GCC unroll 8
        for (size_t j = 0; j < 8; j++)
            a[i + j] = (int16_t)(a[i + j] + (int32_t)secret_opaque(byte >> j & 1) * one);
    }
}
