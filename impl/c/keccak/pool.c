#include "keccak/pool.h"

#include "common/bytes.h"

#define LAST_BIT ((uint64_t)1 << 63) /* of the padding, in the rate's last lane */

size_t keccak_keep_bytes(void *out, size_t have, const uint8_t *block)
{
    memcpy((uint8_t *)out + have, block, SHAKE256_RATE);
    return have + SHAKE256_RATE;
}

void keccak_pool_start(keccak_pool *pool, keccak_stream *queue)
{
    pool->count = pool->started = pool->added = 0;
    pool->queue = queue;
    for (size_t k = 0; k < KECCAK_WIDEST_BATCH; k++)
        pool->running[k].lanes = pool->states[k];
}

/* A stream's whole input fits in one block, so it is written straight into the state. */
static void start_next(keccak_pool *pool)
{
    struct keccak_running *place = &pool->running[pool->count++];
    const keccak_stream *stream = &pool->queue[pool->started % KECCAK_QUEUE];
    uint64_t *lanes = place->lanes;
    place->number = pool->started++;
    place->have = 0;
    memcpy(lanes, stream->seed, 32);
    memset(lanes + 4, 0, sizeof pool->states[0] - 32);
    if (stream->seed_bytes == 64)
        memcpy(lanes + 4, stream->seed + 32, 32);
    lanes[stream->seed_bytes / 8] = stream->tail;
    lanes[stream->rate / 8 - 1] = LAST_BIT;
}

// [step
/* One batch. `hash` is a state that must be part of it, or NULL. */
static void step(keccak_pool *pool, uint64_t *hash)
{
    uint64_t *batch[KECCAK_WIDEST_BATCH];
    const size_t room = keccak_batch_width - (hash != NULL);
    while (pool->count < room && pool->started < pool->added)
        start_next(pool);
    const size_t streams = pool->count < room ? pool->count : room;
    for (size_t k = 0; k < streams; k++)
        batch[k] = pool->running[k].lanes;
    if (hash)
        batch[streams] = hash;
    keccak_permute_batch(batch, streams + (hash != NULL));
    // step]

    /* A stream that is done gives up its place, and its state moves behind those still in use. */
    size_t kept = 0;
    for (size_t k = 0; k < pool->count; k++) {
        struct keccak_running now = pool->running[k];
        const keccak_stream *stream = &pool->queue[now.number % KECCAK_QUEUE];
        if (k < streams)
            now.have = stream->sample(stream->out, now.have, (const uint8_t *)now.lanes);
        if (now.have < stream->wanted) {
            pool->running[k].lanes = pool->running[kept].lanes;
            pool->running[kept++] = now;
        }
    }
    pool->count = kept;
}

void keccak_pool_wait(keccak_pool *pool, size_t added)
{
    while (pool->count ? pool->running[0].number < added : pool->started < added)
        step(pool, NULL);
}

void keccak_pool_open(keccak_sponge *sponge, size_t rate)
{
    *sponge = (keccak_sponge){.rate = rate};
}

static void add_bytes(uint8_t *restrict state, const uint8_t *restrict in, size_t bytes)
{
    typedef uint8_t sixteen __attribute__((vector_size(16), aligned(1), may_alias));
    for (; bytes >= 16; bytes -= 16, state += 16, in += 16)
        *(sixteen *)state ^= *(const sixteen *)in;
    if (bytes >= 8) {
        store_le64(state, load_le64(state) ^ load_le64(in));
        bytes -= 8, state += 8, in += 8;
    }
    for (size_t i = 0; i < bytes % 8; i++)
        state[i] ^= in[i];
}

void keccak_pool_absorb(keccak_pool *pool, keccak_sponge *sponge, const uint8_t *in, size_t bytes)
{
    for (size_t room; bytes >= (room = sponge->rate - sponge->used); in += room, bytes -= room) {
        add_bytes((uint8_t *)sponge->lanes + sponge->used, in, room);
        step(pool, sponge->lanes);
        sponge->used = 0;
    }
    add_bytes((uint8_t *)sponge->lanes + sponge->used, in, bytes);
    sponge->used += bytes;
}

const uint8_t *keccak_pool_finish(keccak_pool *pool, keccak_sponge *sponge, uint8_t suffix)
{
    sponge->lanes[sponge->used / 8] ^= (uint64_t)suffix << sponge->used % 8 * 8;
    sponge->lanes[sponge->rate / 8 - 1] ^= LAST_BIT;
    return keccak_pool_squeeze(pool, sponge);
}

const uint8_t *keccak_pool_squeeze(keccak_pool *pool, keccak_sponge *sponge)
{
    step(pool, sponge->lanes);
    return (const uint8_t *)sponge->lanes;
}
