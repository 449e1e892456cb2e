/* The steps of the Fujisaki-Okamoto transform that are the same in every KEM here.
 *
 * A public key is the packed polynomials and then the public seed. A secret key is the stored
 * secret, the public key, the hash of the public key, and the seed z of the implicit rejection. */
#ifndef MLWE_TRANSFORM_H
#define MLWE_TRANSFORM_H

#include <string.h>

#include "common/secret.h"
#include "mlwe/kernels.h"
#include "mlwe/mlwe.h"
#include "mlwe/options.h"
#include "mlwe/pack.h"

/* The length of every seed, hash, message and shared secret. */
enum { MLWE_SEED_BYTES = 32 };

/* The longest output of any scheme's hash G. */
enum { MLWE_DERIVED_BYTES = 3 * MLWE_SEED_BYTES };

/* What encapsulation and decapsulation work in. The caller provides it, so that a function that
 * chooses among the schemes holds one, and not one for each. It is left holding secrets. */
typedef struct {
    MLWE_ALIGNED uint8_t message_and_hash[2 * MLWE_SEED_BYTES];
    uint8_t derived[MLWE_DERIVED_BYTES];
    mlwe_sink ciphertext;
} mlwe_work;

typedef void mlwe_hash_function(uint8_t out[32], const uint8_t *in, size_t bytes);

/* The parts of a secret key that follow the stored secret. */
typedef struct {
    const uint8_t *pk, *pk_hash, *z;
} mlwe_key_parts;

MLWE_INLINE mlwe_key_parts mlwe_split_key(const uint8_t *sk, const mlwe_params *p)
{
    const uint8_t *pk = sk + mlwe_secret_bytes(p);
    const uint8_t *pk_hash = pk + mlwe_pk_bytes(p);
    return (mlwe_key_parts){.pk = pk, .pk_hash = pk_hash, .z = pk_hash + MLWE_SEED_BYTES};
}

/* Writes the parts that follow the stored secret. z is the second half of the coins. */
MLWE_INLINE void mlwe_complete_key(uint8_t *sk, const uint8_t *pk, const uint8_t coins[64],
                                   mlwe_hash_function *hash, const mlwe_params *p)
{
    const size_t pk_bytes = mlwe_pk_bytes(p);
    if (p->form == MLWE_AS_COINS) {
        memcpy(sk, coins, 2 * MLWE_SEED_BYTES);
        return;
    }
    uint8_t *rest = sk + mlwe_secret_bytes(p);
    memcpy(rest, pk, pk_bytes);
    hash(rest + pk_bytes, pk, pk_bytes);
    memcpy(rest + pk_bytes + MLWE_SEED_BYTES, coins + MLWE_SEED_BYTES, MLWE_SEED_BYTES);
}

/* Lets the rejection sampler branch on what it draws from the public seed. */
MLWE_INLINE void mlwe_publish_seed(uint8_t seed[32])
{
    DECLASSIFY(seed, MLWE_SEED_BYTES, "The matrix's seed, which is part of the public key.");
}

/* Copies the seed out of a public key, which may be the one inside a secret key. */
MLWE_INLINE void mlwe_public_seed(uint8_t seed[32], const uint8_t *pk, const mlwe_params *p)
{
    memcpy(seed, pk + mlwe_pk_bytes(p) - MLWE_SEED_BYTES, MLWE_SEED_BYTES);
    mlwe_publish_seed(seed);
}

/* Prepares for decapsulation to encrypt again. The new ciphertext is written to `buffer` and
 * compared with `ct` at the end. If `buffer` is NULL, it is compared as it is made. */
MLWE_INLINE mlwe_sink mlwe_start_comparison(const uint8_t *ct, uint8_t *buffer)
{
    return (mlwe_sink){.out = buffer, .expected = ct};
}

/* All ones if the new ciphertext is the expected one, else 0. */
MLWE_INLINE uint32_t mlwe_end_comparison(mlwe_sink *sink, const uint8_t *buffer,
                                         const mlwe_params *p)
{
    if (buffer) {
        sink->out = NULL;
        mlwe_put(sink, buffer, mlwe_ct_bytes(p));
    }
    /* secret_equal takes only values below 2^31, so the two halves are folded together. */
    return secret_equal((sink->difference | sink->difference >> 16) & 0xffff, 0);
}

#endif
