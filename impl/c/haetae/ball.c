/* A uniform point of the ball: a Gaussian vector with two surplus coordinates, scaled onto the
 * sphere. */
#include "common/bytes.h"
#include "common/secret.h"
#include "haetae/parts.h"
#include "haetae/wide.h"

enum { MOST = 257, STREAM_BYTES = 32 + MOST * HAETAE_RECORD };

/* Closes the gaps that failed trials leave. Returns the number of successes. */
static size_t close_up(uint64_t *magnitudes, const uint8_t *successes, size_t count)
{
    size_t have = 0;
    for (size_t i = 0; i < count; i += 8) {
        if (successes[i / 8] == 255) {
            uint64_t run[8];
            memcpy(run, magnitudes + i, sizeof run);
            memcpy(magnitudes + have, run, sizeof run);
            have += 8;
            continue;
        }
        for (size_t j = i; j < i + 8 && j < count; j++) {
            magnitudes[have] = magnitudes[j];
            have += successes[i / 8] >> j % 8 & 1;
        }
    }
    return have;
}

/* It never tries more often than it has places left, so no success is wasted. */
static void gaussians(uint64_t *magnitudes, size_t wanted, haetae_wide *sum, uint8_t *records,
                      keccak_sponge *sponge, const haetae_params *p)
{
    uint8_t successes[(MOST + 7) / 8];
    for (size_t ready = MOST; wanted;) {
        if (!ready)
            keccak_squeeze(sponge, records -= HAETAE_RECORD * wanted,
                           HAETAE_RECORD * (ready = wanted));
        size_t count = wanted < ready ? wanted : ready;
        haetae_trials(magnitudes, successes, sum, records, count, p);
        DECLASSIFY(successes, (count + 7) / 8,
                   "Which Gaussian trials fail. Their values are discarded.");
        size_t gained = close_up(magnitudes, successes, count);
        magnitudes += gained, wanted -= gained;
        records += HAETAE_RECORD * count, ready -= count;
    }
}

/* The radius over the square root of the sum, by Newton's method. */
static haetae_wide scale_factor(haetae_wide sum, const haetae_params *p)
{
    const haetae_wide half = wide_rounded(sum, 1), three_halves = {0, 3 << 11};
    haetae_wide root = wide_subtract(p->newton_start[0], wide_times(half, p->newton_start[1], 1));
    for (size_t i = 0; i < 6; i++) {
        haetae_wide square = wide_times(root, root, p->version == 1);
        root = wide_times(root, wide_subtract(three_halves, wide_times(half, square, 1)), 1);
    }
    haetae_wide radius = {(uint64_t)p->scaled_radius << 63, p->scaled_radius >> 1};
    return wide_times(root, radius, 1);
}

unsigned haetae_ball(int32_t *y, const uint8_t seed[64], unsigned nonce, const haetae_params *p)
{
    keccak_sponge sponges[HAETAE_MAX_POLYS];
    uint8_t streams[HAETAE_MAX_POLYS][STREAM_BYTES], outside;
    uint64_t magnitudes[HAETAE_MAX_POLYS][MOST];
    const size_t count = p->rows + p->columns;
    haetae_wide sum = {0, 0};
    do {
        for (size_t k = 0; k < count; k++)
            haetae_stream(&sponges[k], SHAKE256_RATE, seed, 64, nonce++);
        keccak_squeeze_many(sponges, count, streams[0], STREAM_BYTES);
        for (size_t k = 0; k < count; k++) {
            if (p->version == 1) /* a slip in the designers' refill, which the answers depend on */
                memcpy(streams[k] + 4350, streams[k] + 4318, 2);
            gaussians(magnitudes[k], 256 + (k < 2), &sum, streams[k] + 32, &sponges[k], p);
        }
        haetae_wide factor = scale_factor(sum, p);
        for (size_t k = 0; k < count; k++)
            haetae_scale(y + 256 * k, magnitudes[k], streams[k], &factor);
        outside = (((uint64_t)p->mask_norm << 26) - haetae_norm(y, 256 * count)) >> 63;
        DECLASSIFY(&outside, 1,
                   "Whether rounding left the point outside the ball. Then it is discarded.");
        sum = p->version == 1 ? factor : wide(0); /* another slip */
    } while (outside);
    return nonce;
}
