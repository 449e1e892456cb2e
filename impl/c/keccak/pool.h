/* Shares batched permutations between one hash and many SHAKE streams.
 *
 * A scheme's hashes are serial, and would leave all lanes of a batch but one idle. Its streams,
 * such as the entries of a matrix, are independent. So the streams wait in a queue, and each
 * permutation of a hash takes the oldest of them along. Only the samplers may branch on data. */
#ifndef KECCAK_POOL_H
#define KECCAK_POOL_H

#include "keccak/batch.h"
#include "keccak/sponge.h"

/* Takes one block of a stream. It has given `have` values so far, and returns how many it has now.
 */
typedef size_t keccak_sampler(void *out, size_t have, const uint8_t *block);

/* A sampler that keeps the bytes of SHAKE256, in whole blocks. */
keccak_sampler keccak_keep_bytes;

/* SHAKE on a seed and one or two more bytes, until the sampler has `wanted` values. */
typedef struct {
    const uint8_t *seed; /* It must stay as it is until the stream is done. */
    keccak_sampler *sample;
    void *out;
    uint32_t tail; /* the bytes after the seed, and then SHAKE's suffix; see KECCAK_TAIL */
    uint16_t wanted;
    uint8_t seed_bytes; /* 32 or 64 */
    uint8_t rate;
} keccak_stream;

#define KECCAK_TAIL(value, bytes) ((uint32_t)(value) | (uint32_t)SHAKE_SUFFIX << 8 * (bytes))

/* The streams that may be unfinished at one time. It is a power of two. */
enum { KECCAK_QUEUE = 128 };

typedef struct {
    _Alignas(16) uint64_t states[KECCAK_WIDEST_BATCH][26];
    struct keccak_running {
        uint64_t *lanes;
        size_t number, have;
    } running[KECCAK_WIDEST_BATCH]; /* the oldest first */
    size_t count, started, added;
    keccak_stream *queue;
} keccak_pool;

/* `queue` has room for KECCAK_QUEUE streams, or for all that will ever be added. It holds no
 * secret.
 */
void keccak_pool_start(keccak_pool *pool, keccak_stream *queue);

static inline void keccak_pool_add(keccak_pool *pool, keccak_stream stream)
{
    pool->queue[pool->added++ % KECCAK_QUEUE] = stream;
}

/* Finishes the streams that were added before `pool->added` had this value. */
void keccak_pool_wait(keccak_pool *pool, size_t added);

/* A hash is opened, absorbs any number of times, and is finished. That gives its first block of
 * output, which lies within the sponge. Squeezing gives the next in its place. */
void keccak_pool_open(keccak_sponge *sponge, size_t rate);
void keccak_pool_absorb(keccak_pool *pool, keccak_sponge *sponge, const uint8_t *in, size_t bytes);
const uint8_t *keccak_pool_finish(keccak_pool *pool, keccak_sponge *sponge, uint8_t suffix);
const uint8_t *keccak_pool_squeeze(keccak_pool *pool, keccak_sponge *sponge);

#endif
