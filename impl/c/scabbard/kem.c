/* The Fujisaki-Okamoto transform with implicit rejection. sk is secret, pk, H(pk), z. */
#include <string.h>

#include "common/secret.h"
#include "keccak/sponge.h"
#include "scabbard/pke.h"

void scabbard_keygen(uint8_t *pk, uint8_t *sk, const uint8_t coins[96], const scabbard_params *p)
{
    size_t pk_bytes = scabbard_pk_bytes(p);
    uint8_t *pk_hash = sk + scabbard_sk_bytes(p) - 64;
    scabbard_pke_keygen(pk, sk, coins, p);
    memcpy(pk_hash - pk_bytes, pk, pk_bytes);
    sha3_256(pk_hash, pk, pk_bytes);
    memcpy(pk_hash + 32, coins + 64, 32);
}

/* ss = H(key, H(ct)), where the key is the first half of `derived`. */
static void finish(uint8_t ss[32], uint8_t derived[64], const uint8_t *ct, const scabbard_params *p)
{
    sha3_256(derived + 32, ct, scabbard_ct_bytes(p));
    sha3_256(ss, derived, 64);
}

void scabbard_encaps(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t coins[32],
                     const scabbard_params *p)
{
    uint8_t message[64], derived[64];
    sha3_256(message, coins, 32);
    sha3_256(message + 32, pk, scabbard_pk_bytes(p));
    sha3_512(derived, message, 64);
    scabbard_encrypt(ct, pk, message, derived + 32, p);
    finish(ss, derived, ct, p);
}

void scabbard_decaps(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk, const scabbard_params *p)
{
    uint8_t message[64], derived[64], again[SCABBARD_MAX_CT];
    const uint8_t *pk_hash = sk + scabbard_sk_bytes(p) - 64;
    // [decaps
    scabbard_decrypt(message, ct, sk, p);
    memcpy(message + 32, pk_hash, 32);
    sha3_512(derived, message, 64);
    scabbard_encrypt(again, pk_hash - scabbard_pk_bytes(p), message, derived + 32, p);
    secret_keep(derived, pk_hash + 32, 32, secret_same(ct, again, scabbard_ct_bytes(p)));
    finish(ss, derived, ct, p);
    // decaps]
}
