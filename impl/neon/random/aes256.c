/* AES-256 on the AES instructions. Constant time, but for the counter's carry. */
#include <arm_neon.h>
#include <string.h>

#include "random/streams.h"

#ifndef __clang__ /* before version 13, GCC wants the whole extension for these intrinsics */
#pragma GCC target "+crypto"
#endif

enum { ROUNDS = 14 };

/* With four equal columns ShiftRows does nothing, so AESE with a zero key is the S-box. */
static uint32x4_t substituted(uint32x4_t words)
{
    return (uint32x4_t)vaeseq_u8((uint8x16_t)vdupq_laneq_u32(words, 3), vdupq_n_u8(0));
}

static void expand(uint32x4_t keys[ROUNDS + 1], const uint8_t key[32])
{
    const uint32x4_t zero = vdupq_n_u32(0);
    memcpy(keys, key, 32);
    for (unsigned i = 2; i <= ROUNDS; i++) {
        uint32x4_t fresh = substituted(keys[i - 1]), sums = keys[i - 2];
        if (i % 2 == 0)
            fresh = (fresh >> 8 | fresh << 24) ^ 1u << (i / 2 - 1);
        sums ^= vextq_u32(zero, sums, 3);
        keys[i] = sums ^ vextq_u32(zero, sums, 2) ^ fresh;
    }
}

void aes256_stream(uint8_t *out, size_t bytes, const uint8_t key[32], uint8_t counter[16])
{
    uint32x4_t keys[ROUNDS + 1];
    expand(keys, key);
    for (size_t done = 0; done < bytes; done += 16) {
        for (unsigned i = 16; i-- && !++counter[i];)
            continue;
        // [rounds
        uint8x16_t block = vld1q_u8(counter);
        for (unsigned i = 0; i < ROUNDS - 1; i++)
            block = vaesmcq_u8(vaeseq_u8(block, (uint8x16_t)keys[i]));
        block = vaeseq_u8(block, (uint8x16_t)keys[ROUNDS - 1]) ^ (uint8x16_t)keys[ROUNDS];
        // rounds]
        if (bytes - done >= 16)
            vst1q_u8(out + done, block);
        else
            memcpy(out + done, &block, bytes - done);
    }
}
