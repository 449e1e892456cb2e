/* FIPS 204, Algorithm 7. The tests on r0 and the hints take the shorter form of section 5.1 of the
 * Dilithium specification, which decomposes w only once. */
#include "common/bytes.h"
#include "common/secret.h"
#include "common/wipe.h"
#include "mldsa/parts.h"
#include "mldsa/small.h"

enum { MASK_ROOM = 5 * SHAKE256_RATE, MOST_COMMITMENT_BYTES = 64 };

typedef struct {
    mldsa_hasher hasher;
    uint8_t mu[HASH_BYTES], mask_seed[HASH_BYTES], commitment[MOST_COMMITMENT_BYTES];
    uint8_t masks[2][MOST_COLUMNS][MASK_ROOM]; /* this attempt's and the next one's, in turn */
    uint8_t high[MOST_ROWS][PACKED(6)], hints[MOST_ROWS][PACKED(1)];
    MLKEM_ALIGNED int16_t s[MOST_COLUMNS + MOST_ROWS][N]; /* s1 and s2, transformed modulo 3329 */
    MLKEM_ALIGNED int16_t c[N], prepared[MLKEM_STRIDE], product[N];
    mldsa_poly y[MOST_COLUMNS]; /* transformed; later z */
    mldsa_poly w[MOST_ROWS];    /* its low part; later r0 */
    mldsa_poly spare[3];
} secrets;

static int rejects(uint8_t out_of_range)
{
    DECLASSIFY(&out_of_range, 1, "Which test rejects an attempt at a signature.");
    return out_of_range;
}

/* Algorithm 34. Gives what to wait for in the pool. */
static size_t queue_masks(secrets *work, unsigned attempt, const mldsa_params *p)
{
    for (unsigned j = 0; j < p->columns; j++) {
        const uint32_t tail = KECCAK_TAIL((uint16_t)(attempt * p->columns + j), 2);
        keccak_pool_add(&work->hasher.pool, (keccak_stream){work->mask_seed, keccak_keep_bytes,
                                                            work->masks[attempt % 2][j], tail,
                                                            (uint16_t)PACKED(p->mask_width),
                                                            HASH_BYTES, SHAKE256_RATE});
    }
    return work->hasher.pool.added;
}

static void load_secrets(secrets *work, const uint8_t *sk, const mldsa_params *p)
{
    for (unsigned j = 0; j < p->columns + p->rows; j++) {
        const uint8_t *packed = sk + SK_SECRETS + PACKED(p->secret_width) * j;
        mldsa_unpack(work->spare[0], packed, p->secret_width, p->eta);
        for (size_t i = 0; i < N; i++)
            work->s[j][i] = (int16_t)work->spare[0][i];
        mlkem_ntt(work->s[j]);
    }
}

/* w = A y, the commitment H(mu || w1), and the challenge that it gives. */
static void commit(secrets *work, const int32_t *matrix, unsigned attempt, const mldsa_params *p)
{
    mldsa_hasher *h = &work->hasher;
    for (unsigned j = 0; j < p->columns; j++) {
        mldsa_unpack(work->y[j], work->masks[attempt % 2][j], p->mask_width, (size_t)p->gamma1);
        mldsa_ntt(work->y[j]);
    }
    hash_open(h);
    hash_absorb(h, work->mu, HASH_BYTES);
    for (unsigned i = 0; i < p->rows; i++) {
        mldsa_dot(work->w[i], matrix + N * p->columns * i, work->y[0], p->columns);
        mldsa_intt(work->w[i]);
        mldsa_decompose(work->spare[0], work->w[i], p);
        mldsa_pack(work->high[i], work->spare[0], p->high_width, 0);
        hash_absorb(h, work->high[i], PACKED(p->high_width));
    }
    memcpy(work->commitment, hash_finish(h), MOST_COMMITMENT_BYTES);
    DECLASSIFY(work->commitment, p->commitment_bytes,
               "The commitment of each attempt at a signature. It is a hash, and steers the "
               "rejection sampling of the challenge.");
    mldsa_challenge(work->c, work->commitment, h, p);
    mldsa_prepare_challenge(work->prepared, work->c, work->product);
}

/* Adds `sign` times c s to `a`, and returns 1 if any result reaches the bound. */
static inline uint8_t add_product(secrets *work, int32_t *restrict a, const int16_t *s,
                                  int32_t sign, int32_t bound)
{
    const int16_t *product = work->product;
    int32_t room = 0;
    mldsa_small_product(work->product, s, work->prepared);
    for (size_t i = 0; i < N; i++) {
        a[i] += sign * mlkem_centre(product[i]);
        room |= (bound - 1 - a[i]) | (bound - 1 + a[i]);
    }
    return (uint8_t)((uint32_t)room >> 31);
}

// [respond
/* r0 = w0 - c s2 and z = y + c s1. The first fails more often, so it is tried first, and the first
 * polynomial that fails ends the attempt. */
static int respond(secrets *work, unsigned attempt, const mldsa_params *p)
{
    const int32_t beta = p->tau * p->eta;
    for (unsigned i = 0; i < p->rows; i++)
        if (rejects(add_product(work, work->w[i], work->s[p->columns + i], -1, p->gamma2 - beta)))
            return 0;
    for (unsigned j = 0; j < p->columns; j++) {
        mldsa_unpack(work->y[j], work->masks[attempt % 2][j], p->mask_width, (size_t)p->gamma1);
        if (rejects(add_product(work, work->y[j], work->s[j], 1, p->gamma1 - beta)))
            return 0;
    }
    return 1;
}
// respond]

/* Algorithm 39 for one polynomial: whether c t0 moves each coefficient to another high part.
 * Overwrites `ct0` with the hints, and returns their number. */
static uint32_t find_hints(int32_t *restrict ct0, const int32_t *r0, const int32_t *high,
                           int32_t gamma2)
{
    uint32_t count = 0;
    for (size_t i = 0; i < N; i++) {
        /* A low part lies in (-gamma2, gamma2], and may also be -gamma2 if the high part is 0. */
        const int32_t low = r0[i] + ct0[i], has_high = -high[i] >> 31;
        ct0[i] = (int32_t)((uint32_t)((gamma2 - low) | (gamma2 + low + has_high)) >> 31);
        count += (uint32_t)ct0[i];
    }
    return count;
}

/* Few attempts get this far, so t0 is transformed only here. */
static int make_hints(secrets *work, const uint8_t *sk, const mldsa_params *p)
{
    const uint8_t *t0 = sk + SK_SECRETS + PACKED(p->secret_width) * (p->columns + p->rows);
    int32_t *c = work->spare[0], *factor = work->spare[1], *ct0 = work->spare[2];
    uint32_t count = 0;
    uint8_t too_large = 0;
    for (size_t i = 0; i < N; i++)
        c[i] = work->c[i];
    mldsa_ntt(c);
    for (unsigned i = 0; i < p->rows; i++, t0 += PACKED(DROPPED_BITS)) {
        mldsa_unpack(factor, t0, DROPPED_BITS, 1 << (DROPPED_BITS - 1));
        mldsa_ntt(factor);
        mldsa_dot(ct0, c, factor, 1);
        mldsa_intt(ct0);
        /* The product is below 2^18 in size, so it is 0 or 1 multiples of q from this value. */
        for (size_t k = 0; k < N; k++)
            ct0[k] -= ((ct0[k] + (1 << 22)) >> 23) * Q;
        too_large |= mldsa_reaches(ct0, p->gamma2);
        mldsa_unpack(factor, work->high[i], p->high_width, 0);
        count += find_hints(ct0, work->w[i], factor, p->gamma2);
        mldsa_pack(work->hints[i], ct0, 1, 0);
    }
    return !rejects((uint8_t)(too_large | (secret_less(p->omega, count) & 1)));
}

/* Algorithms 26 and 20. */
static void encode(uint8_t *signature, secrets *work, const mldsa_params *p)
{
    memcpy(signature, work->commitment, p->commitment_bytes);
    uint8_t *out = signature + p->commitment_bytes;
    for (unsigned j = 0; j < p->columns; j++, out += PACKED(p->mask_width))
        mldsa_pack(out, work->y[j], p->mask_width, (size_t)p->gamma1);

    DECLASSIFY(work->hints, PACKED(1) * p->rows, "The hints of the signature that is published.");
    memset(out, 0, p->omega);
    for (size_t i = 0, count = 0; i < p->rows; i++) {
        for (size_t first = 0; first < N; first += 64)
            for (uint64_t bits = load_le64(work->hints[i] + first / 8); bits; bits &= bits - 1)
                out[count++] = (uint8_t)(first + (size_t)__builtin_ctzll(bits));
        out[p->omega + i] = (uint8_t)count;
    }
}

static MLDSA_APART void sign(uint8_t *signature, const mldsa_message *message, const uint8_t *sk,
                             const uint8_t *coins, secrets *work, int32_t *matrix,
                             const mldsa_params *p)
{
    static const uint8_t no_coins[SEED_BYTES];
    mldsa_hasher *h = &work->hasher;
    uint8_t rho[SEED_BYTES];
    memcpy(rho, sk, SEED_BYTES);
    DECLASSIFY(rho, SEED_BYTES, "The matrix's seed, which is part of the public key.");
    for (unsigned i = 0; i < p->rows; i++)
        mldsa_queue_row(&h->pool, matrix + N * p->columns * i, rho, i, p);

    mldsa_represent(work->mu, sk + SK_TR, message, h);
    hash_open(h);
    hash_absorb(h, sk + SEED_BYTES, SEED_BYTES);
    hash_absorb(h, coins ? coins : no_coins, SEED_BYTES);
    hash_absorb(h, work->mu, HASH_BYTES);
    memcpy(work->mask_seed, hash_finish(h), HASH_BYTES);
    load_secrets(work, sk, p);

    // [attempts
    /* The next attempt's masks are queued early, to fill the lanes that the commitment's hash
     * leaves idle. If this attempt succeeds, the rest of them is never computed. */
    size_t needed = queue_masks(work, 0, p);
    for (unsigned attempt = 0;; attempt++) {
        const size_t next = queue_masks(work, attempt + 1, p);
        keccak_pool_wait(&h->pool, needed);
        commit(work, matrix, attempt, p);
        if (respond(work, attempt, p) && make_hints(work, sk, p))
            break;
        needed = next;
    }
    // attempts]
    encode(signature, work, p);
}

int mldsa_sign(uint8_t *signature, const mldsa_message *message, const uint8_t *sk,
               const uint8_t *coins, const mldsa_params *p)
{
    keccak_stream queue[KECCAK_QUEUE];
    mldsa_poly matrix[MOST_ROWS * MOST_COLUMNS];
    secrets work;
    if (!mldsa_is_valid(message)) {
        memset(signature, 0, p->signature_bytes);
        return 1;
    }
    keccak_pool_start(&work.hasher.pool, queue);
    sign(signature, message, sk, coins, &work, (int32_t *)matrix, p);
    secret_wipe(&work, sizeof work);
    secret_wipe_stack();
    return 0;
}
