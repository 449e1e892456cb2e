#include "keccak/sponge.h"

#include "common/bytes.h"

void keccak_start(keccak_sponge *sponge, size_t rate)
{
    *sponge = (keccak_sponge){.rate = rate};
}

/* How many of `bytes` fit in the block. A full block is permuted only when more is wanted. */
static size_t make_room(keccak_sponge *sponge, size_t bytes)
{
    if (sponge->used == sponge->rate) {
        keccak_permute(sponge->lanes);
        sponge->used = 0;
    }
    size_t room = sponge->rate - sponge->used;
    return bytes < room ? bytes : room;
}

void keccak_absorb(keccak_sponge *sponge, const uint8_t *restrict in, size_t bytes)
{
    while (bytes) {
        size_t part = make_room(sponge, bytes), i = 0;
        uint8_t *state = (uint8_t *)sponge->lanes + sponge->used;
        for (; i + 8 <= part; i += 8)
            store_le64(state + i, load_le64(state + i) ^ load_le64(in + i));
        for (; i < part; i++)
            state[i] ^= in[i];
        sponge->used += part, in += part, bytes -= part;
    }
}

void keccak_finish(keccak_sponge *sponge, uint8_t suffix)
{
    make_room(sponge, 1);
    sponge->lanes[sponge->used / 8] ^= (uint64_t)suffix << sponge->used % 8 * 8;
    sponge->lanes[sponge->rate / 8 - 1] ^= (uint64_t)1 << 63;
    sponge->used = sponge->rate;
}

void keccak_squeeze(keccak_sponge *sponge, uint8_t *out, size_t bytes)
{
    while (bytes) {
        size_t part = make_room(sponge, bytes);
        memcpy(out, (uint8_t *)sponge->lanes + sponge->used, part);
        sponge->used += part, out += part, bytes -= part;
    }
}

static void hash(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes, size_t rate,
                 uint8_t suffix)
{
    keccak_sponge sponge;
    keccak_start(&sponge, rate);
    keccak_absorb(&sponge, in, in_bytes);
    keccak_finish(&sponge, suffix);
    keccak_squeeze(&sponge, out, out_bytes);
}

void shake128(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes)
{
    hash(out, out_bytes, in, in_bytes, SHAKE128_RATE, SHAKE_SUFFIX);
}

void shake256(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes)
{
    hash(out, out_bytes, in, in_bytes, SHAKE256_RATE, SHAKE_SUFFIX);
}

void sha3_256(uint8_t out[32], const uint8_t *in, size_t bytes)
{
    hash(out, 32, in, bytes, SHA3_256_RATE, SHA3_SUFFIX);
}

void sha3_512(uint8_t out[64], const uint8_t *in, size_t bytes)
{
    hash(out, 64, in, bytes, SHA3_512_RATE, SHA3_SUFFIX);
}
