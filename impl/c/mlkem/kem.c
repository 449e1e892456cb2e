/* The functions of mlkem.h: the checks and the wiping, around the algorithms of mlwe/ml_kem.h. */
#include "common/wipe.h"
#include "mlkem/mlkem.h"
#include "mlkem/work.h"
#include "mlwe/checks.h"

/* H, G and J take waiting streams along in their permutations. */
static void ml_kem_h(uint8_t out[32], const uint8_t *ek, size_t bytes, const mlwe_params *p)
{
    mlkem_work *work = mlkem_work_of(p);
    keccak_sponge *hash = &work->secret.hash;
    const size_t done = work->ek_hashed; /* Key generation has begun it. */
    if (!done)
        keccak_pool_open(hash, SHA3_256_RATE);
    keccak_pool_absorb(&work->secret.pool, hash, ek + done, bytes - done);
    memcpy(out, keccak_pool_finish(&work->secret.pool, hash, SHA3_SUFFIX), 32);
}

static void ml_kem_g(uint8_t out[64], const uint8_t *in, size_t bytes, const mlwe_params *p)
{
    mlkem_work *work = mlkem_work_of(p);
    keccak_pool_open(&work->secret.hash, SHA3_512_RATE);
    keccak_pool_absorb(&work->secret.pool, &work->secret.hash, in, bytes);
    memcpy(out, keccak_pool_finish(&work->secret.pool, &work->secret.hash, SHA3_SUFFIX), 64);
}

static void ml_kem_j(uint8_t out[32], const uint8_t z[32], const uint8_t *c, const mlwe_params *p)
{
    mlkem_work *work = mlkem_work_of(p);
    keccak_pool_open(&work->secret.hash, SHAKE256_RATE);
    keccak_pool_absorb(&work->secret.pool, &work->secret.hash, z, MLWE_SEED_BYTES);
    keccak_pool_absorb(&work->secret.pool, &work->secret.hash, c, mlwe_ct_bytes(p));
    memcpy(out, keccak_pool_finish(&work->secret.pool, &work->secret.hash, SHAKE_SUFFIX), 32);
}

#define ML_KEM_OWN_HASHES
#include "mlwe/ml_kem.h"

static const mlwe_params *params_of(mlkem_set set)
{
    return &mlwe_sets[MLWE_ML_KEM_512 + set];
}

size_t mlkem_ek_bytes(mlkem_set set)
{
    return mlwe_pk_bytes(params_of(set));
}

size_t mlkem_dk_bytes(mlkem_set set)
{
    return mlwe_sk_bytes(params_of(set));
}

size_t mlkem_ct_bytes(mlkem_set set)
{
    return mlwe_ct_bytes(params_of(set));
}

static const mlwe_params *begin(mlkem_work *work, mlkem_set set)
{
    work->params = *params_of(set);
    work->ek_hashed = 0;
    keccak_pool_start(&work->secret.pool, work->queue);
    return &work->params;
}

MLWE_INLINE void end(mlkem_work *work)
{
    secret_wipe(&work->secret, sizeof work->secret);
    secret_wipe_stack();
    __asm__ volatile(""); /* A tail call would wipe below another frame than this one. */
}

static MLWE_APART void keygen(uint8_t *ek, uint8_t *dk, const uint8_t *coins, mlkem_work *work)
{
    ml_kem_keygen(ek, dk, coins, &work->params, work->secret.transform.derived);
}

void mlkem_keygen(uint8_t *ek, uint8_t *dk, const uint8_t coins[64], mlkem_set set)
{
    mlkem_work work;
    begin(&work, set);
    keygen(ek, dk, coins, &work);
    end(&work);
}

static MLWE_APART int encaps(uint8_t *ct, uint8_t *ss, const uint8_t *ek, const uint8_t *coins,
                             mlkem_work *work)
{
    const mlwe_params *p = &work->params;
    if (mlkem_load_public(work, ek)) {
        memset(ct, 0, mlwe_ct_bytes(p));
        memset(ss, 0, MLWE_SEED_BYTES);
        return 1;
    }
    mlkem_expect_encryption(work, ek + mlwe_pk_bytes(p) - MLWE_SEED_BYTES);
    ml_kem_encaps(ct, ss, ek, coins, p, &work->secret.transform);
    return 0;
}

int mlkem_encaps(uint8_t *ct, uint8_t ss[32], const uint8_t *ek, const uint8_t coins[32],
                 mlkem_set set)
{
    mlkem_work work;
    begin(&work, set);
    const int invalid = encaps(ct, ss, ek, coins, &work);
    end(&work);
    return invalid;
}

/* `again` has room for a ciphertext. */
static MLWE_APART int decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *dk, uint8_t *again,
                             mlkem_work *work)
{
    const mlwe_params *p = &work->params;
    const uint8_t *ek = mlwe_split_key(dk, p).pk;
    mlkem_expect_encryption(work, ek + mlwe_pk_bytes(p) - MLWE_SEED_BYTES);
    uint8_t invalid =
        (uint8_t)mlwe_secret_key_fails(dk, mlwe_sk_bytes(p), mlwe_ct_bytes(p), ml_kem_h, p);
    DECLASSIFY(&invalid, 1, "Whether the public key inside a secret key has the hash beside it.");
    if (invalid) {
        memset(ss, 0, MLWE_SEED_BYTES);
        return 1;
    }
    mlkem_load_public(work, ek); /* The standard reduces this copy of ek, and does not check it. */
    ml_kem_decaps(ss, ct, dk, p, again, &work->secret.transform);
    return 0;
}

int mlkem_decaps(uint8_t ss[32], const uint8_t *ct, const uint8_t *dk, mlkem_set set)
{
    mlkem_work work;
    MLKEM_ALIGNED uint8_t again[MLKEM_MOST_CT_BYTES];
    const mlwe_params *p = begin(&work, set);
    const int invalid = decaps(ss, ct, dk, again, &work);
    secret_wipe(again, mlwe_ct_bytes(p));
    end(&work);
    return invalid;
}

int mlkem_check_public(const uint8_t *ek, size_t ek_bytes, mlkem_set set)
{
    mlkem_work work;
    return ek_bytes != mlwe_pk_bytes(begin(&work, set)) || mlkem_load_public(&work, ek);
}

int mlkem_check_secret(const uint8_t *dk, size_t dk_bytes, size_t ct_bytes, mlkem_set set)
{
    mlkem_work work; /* It hashes only the public part, so nothing need be wiped. */
    return mlwe_secret_key_fails(dk, dk_bytes, ct_bytes, ml_kem_h, begin(&work, set));
}
