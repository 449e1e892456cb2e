/* What key generation, signing and verification have in common. */
#ifndef MLDSA_PARTS_H
#define MLDSA_PARTS_H

#include <string.h>

#include "keccak/pool.h"
#include "mldsa/kernels.h"
#include "mldsa/mldsa.h"

#define MLDSA_APART __attribute__((noinline))

enum {
    N = MLDSA_N,
    Q = MLDSA_Q,
    MOST_ROWS = 8,
    MOST_COLUMNS = 7,
    DROPPED_BITS = 13, /* d */
    T1_WIDTH = 10,
    SEED_BYTES = 32,
    HASH_BYTES = 64, /* of tr, mu, and the seeds of the secrets and of the masks */
    SK_TR = 2 * SEED_BYTES,
    SK_SECRETS = SK_TR + HASH_BYTES,
};

/* The bytes of a polynomial whose coefficients have this many bits. */
#define PACKED(width) ((size_t)N / 8 * (width))

typedef int32_t mldsa_poly[N] __attribute__((aligned(16)));

/* A hash, and the streams that share its permutations. */
typedef struct {
    keccak_pool pool;
    keccak_sponge sponge;
} mldsa_hasher;

static inline void hash_open(mldsa_hasher *h)
{
    keccak_pool_open(&h->sponge, SHAKE256_RATE);
}

static inline void hash_absorb(mldsa_hasher *h, const uint8_t *in, size_t bytes)
{
    keccak_pool_absorb(&h->pool, &h->sponge, in, bytes);
}

static inline const uint8_t *hash_finish(mldsa_hasher *h)
{
    return keccak_pool_finish(&h->pool, &h->sponge, SHAKE_SUFFIX);
}

/* Algorithm 32 for row i of the matrix. Gives what to wait for in the pool. */
size_t mldsa_queue_row(keccak_pool *pool, int32_t *row, const uint8_t rho[32], unsigned i,
                       const mldsa_params *p);

/* Whether the lengths of a message and of its context suit its form. */
int mldsa_is_valid(const mldsa_message *message);

/* mu = H(tr || M'), with M' as Algorithms 2 and 4 build it. `tr` may lie in `mu`. */
void mldsa_represent(uint8_t mu[HASH_BYTES], const uint8_t tr[HASH_BYTES],
                     const mldsa_message *message, mldsa_hasher *h);

/* Algorithm 29, SampleInBall. The commitment must be public. */
void mldsa_challenge(int16_t c[N], const uint8_t *commitment, mldsa_hasher *h,
                     const mldsa_params *p);

/* Algorithm 36 for |w| < q. Writes the high parts, and leaves the low ones in w. */
void mldsa_decompose(int32_t *restrict high, int32_t *restrict w, const mldsa_params *p);

/* 1 if any |a| reaches the bound, else 0, in constant time. */
uint8_t mldsa_reaches(const int32_t a[N], int32_t bound);

#endif
