/* FIPS 204, Algorithm 6. */
#include "common/secret.h"
#include "common/wipe.h"
#include "mldsa/parts.h"

/* A polynomial, and what the sampler's last block may find beyond it. */
enum { SAMPLED_ROOM = N + 2 * SHAKE256_RATE };

typedef struct {
    mldsa_hasher hasher;
    uint8_t seeds[2 * SEED_BYTES + HASH_BYTES]; /* rho, the seed of the secrets, and K */
    mldsa_poly s1[MOST_COLUMNS], t, small;
    int16_t sampled[MOST_COLUMNS + 2][SAMPLED_ROOM]; /* s1, and two rows of s2 in turn */
} secrets;

static size_t sample_eta_2(void *out, size_t have, const uint8_t *block)
{
    return have + mldsa_bounded((int16_t *)out + have, block, 2);
}

static size_t sample_eta_4(void *out, size_t have, const uint8_t *block)
{
    return have + mldsa_bounded((int16_t *)out + have, block, 4);
}

/* Algorithm 33, for polynomial `number` of s1 and s2 together. */
static void queue_secret(secrets *work, int16_t *out, unsigned number, const mldsa_params *p)
{
    keccak_pool_add(&work->hasher.pool,
                    (keccak_stream){work->seeds + SEED_BYTES,
                                    p->eta == 2 ? sample_eta_2 : sample_eta_4, out,
                                    KECCAK_TAIL(number, 2), N, HASH_BYTES, SHAKE256_RATE});
}

/* Widens a secret polynomial into `out`, and stores it in the key. */
static void take_secret(int32_t *restrict out, uint8_t *sk, const int16_t *restrict sampled,
                        unsigned number, const mldsa_params *p)
{
    for (size_t i = 0; i < N; i++)
        out[i] = sampled[i];
    mldsa_pack(sk + SK_SECRETS + PACKED(p->secret_width) * number, out, p->secret_width, p->eta);
}

/* Algorithm 35, Power2Round, of t + s2. Leaves t1 in `t`, and t0 in `s2`. */
static void split(int32_t *restrict t, int32_t *restrict s2)
{
    for (size_t i = 0; i < N; i++) {
        const int32_t sum = t[i] + s2[i], whole = sum + (sum >> 31 & Q);
        t[i] = (whole + (1 << (DROPPED_BITS - 1)) - 1) >> DROPPED_BITS;
        s2[i] = whole - (t[i] << DROPPED_BITS);
    }
}

/* Only two rows of the matrix exist at a time: the one in use, and the one that is being sampled.
 */
static MLDSA_APART void keygen(uint8_t *pk, uint8_t *sk, const uint8_t *seed, secrets *work,
                               mldsa_poly rows[2][MOST_COLUMNS], const mldsa_params *p)
{
    mldsa_hasher *h = &work->hasher;
    const unsigned columns = p->columns;
    uint8_t *rho = work->seeds;
    uint8_t *t0 = sk + SK_SECRETS + PACKED(p->secret_width) * (p->rows + columns);
    size_t needed_by[MOST_ROWS];

    hash_open(h);
    hash_absorb(h, seed, SEED_BYTES);
    hash_absorb(h, (const uint8_t[]){p->rows, p->columns}, 2);
    memcpy(work->seeds, hash_finish(h), sizeof work->seeds);
    DECLASSIFY(rho, SEED_BYTES, "The matrix's seed, which is part of the public key.");
    memcpy(pk, rho, SEED_BYTES);
    memcpy(sk, rho, SEED_BYTES);
    memcpy(sk + SEED_BYTES, work->seeds + SEED_BYTES + HASH_BYTES, SEED_BYTES);

    for (unsigned j = 0; j < columns; j++)
        queue_secret(work, work->sampled[j], j, p);
    for (unsigned i = 0; i < 2; i++) {
        queue_secret(work, work->sampled[columns + i], columns + i, p);
        needed_by[i] = mldsa_queue_row(&h->pool, rows[i][0], rho, i, p);
    }
    keccak_pool_wait(&h->pool, columns);
    for (unsigned j = 0; j < columns; j++) {
        take_secret(work->s1[j], sk, work->sampled[j], j, p);
        mldsa_ntt(work->s1[j]);
    }

    /* tr = H(pk) takes each row as soon as it exists, and so shares batches with the later rows. */
    hash_open(h);
    hash_absorb(h, rho, SEED_BYTES);
    for (unsigned i = 0; i < p->rows; i++) {
        int16_t *s2 = work->sampled[columns + i % 2];
        uint8_t *t1 = pk + SEED_BYTES + PACKED(T1_WIDTH) * i;
        keccak_pool_wait(&h->pool, needed_by[i]);
        mldsa_dot(work->t, rows[i % 2][0], work->s1[0], columns);
        mldsa_intt(work->t);
        take_secret(work->small, sk, s2, columns + i, p);
        split(work->t, work->small);
        mldsa_pack(t1, work->t, T1_WIDTH, 0);
        mldsa_pack(t0 + PACKED(DROPPED_BITS) * i, work->small, DROPPED_BITS,
                   1 << (DROPPED_BITS - 1));
        if (i + 2 < p->rows) {
            queue_secret(work, s2, columns + i + 2, p);
            needed_by[i + 2] = mldsa_queue_row(&h->pool, rows[i % 2][0], rho, i + 2, p);
        }
        hash_absorb(h, t1, PACKED(T1_WIDTH));
    }
    memcpy(sk + SK_TR, hash_finish(h), HASH_BYTES);
}

void mldsa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t seed[32], const mldsa_params *p)
{
    keccak_stream queue[KECCAK_QUEUE];
    mldsa_poly rows[2][MOST_COLUMNS];
    secrets work;
    keccak_pool_start(&work.hasher.pool, queue);
    keygen(pk, sk, seed, &work, rows, p);
    secret_wipe(&work, sizeof work);
    secret_wipe_stack();
}
