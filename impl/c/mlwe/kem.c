/* The Fujisaki-Okamoto transform with implicit rejection. sk is the stored secret, pk, H(pk) and z.
 * NewHope's ciphertext ends with 32 more derived bytes. */
#include <string.h>

#include "common/secret.h"
#include "mlwe/parts.h"

static MLWE_APART void hash(uint8_t out[32], const uint8_t *in, size_t bytes, const mlwe_params *p)
{
    p->ring == KYBER ? sha3_256(out, in, bytes) : shake256(out, 32, in, bytes);
}

static MLWE_APART void derive(uint8_t out[96], const uint8_t *in, size_t bytes,
                              const mlwe_params *p)
{
    p->ring == KYBER ? sha3_512(out, in, bytes) : shake256(out, 96, in, bytes);
}

void mlwe_keygen(uint8_t *pk, uint8_t *sk, const uint8_t coins[64], const mlwe_params *p)
{
    MLWE_ALIGNED uint8_t seeds[96];
    const size_t pk_bytes = mlwe_pk_bytes(p);
    memcpy(seeds, coins, 32);
    seeds[32] = p->rank;
    derive(seeds, seeds, 32 + p->standard, p);
    DECLASSIFY(seeds, 32, "The matrix's seed, which is part of the public key.");
    (p->ring == KYBER ? kyber_keygen : newhope_keygen)(pk, sk, seeds, p);
    if (p->form == MLWE_AS_COINS) {
        memcpy(sk, coins, 64);
        return;
    }
    sk += mlwe_secret_bytes(p);
    memcpy(sk, pk, pk_bytes);
    hash(sk + pk_bytes, pk, pk_bytes, p);
    memcpy(sk + pk_bytes + 32, coins + 32, 32);
}

/* `message` is followed by H(pk), which the matrix's seed then replaces. */
static void encrypt(mlwe_sink *sink, uint8_t derived[96], uint8_t message[64], const uint8_t *pk,
                    const mlwe_params *p)
{
    derive(derived, message, 64, p);
    memcpy(message + 32, pk + mlwe_pk_bytes(p) - 32, 32);
    DECLASSIFY(message + 32, 32, "The matrix's seed, which is part of the public key.");
    (p->ring == KYBER ? kyber_encrypt : newhope_encrypt)(sink, pk, message + 32, message,
                                                         derived + 32, p);
    if (p->ring != KYBER)
        mlwe_put(sink, derived + 64, 32);
}

/* The key is the first 32 of the derived bytes. */
static MLWE_APART void finish(uint8_t ss[32], uint8_t derived[96], const uint8_t *ct,
                              const mlwe_params *p)
{
    if (p->standard) {
        memcpy(ss, derived, 32);
    } else {
        hash(derived + 32, ct, mlwe_ct_bytes(p), p);
        shake256(ss, 32, derived, 64);
    }
}

void mlwe_encaps(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t coins[32],
                 const mlwe_params *p)
{
    MLWE_ALIGNED uint8_t message[64], derived[96];
    p->standard ? (void)memcpy(message, coins, 32) : hash(message, coins, 32, p);
    hash(message + 32, pk, mlwe_pk_bytes(p), p);
    encrypt(&(mlwe_sink){.out = ct}, derived, message, pk, p);
    finish(ss, derived, ct, p);
}

static MLWE_APART void rejection_key(uint8_t out[32], const uint8_t z[32], const uint8_t *ct,
                                     size_t bytes)
{
    keccak_sponge sponge;
    keccak_start(&sponge, SHAKE256_RATE);
    keccak_absorb(&sponge, z, 32);
    keccak_absorb(&sponge, ct, bytes);
    keccak_finish(&sponge, SHAKE_SUFFIX);
    keccak_squeeze(&sponge, out, 32);
}

static MLWE_APART void generate_again(uint8_t ss[32], const uint8_t *ct, const uint8_t coins[64],
                                      mlwe_params p)
{
    p.form = MLWE_AS_NTT;
    uint8_t pk[mlwe_pk_bytes(&p)], sk[mlwe_sk_bytes(&p)];
    mlwe_keygen(pk, sk, coins, &p);
    mlwe_decaps(ss, ct, sk, &p);
}

void mlwe_decaps(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk, const mlwe_params *p)
{
    if (p->form == MLWE_AS_COINS) {
        generate_again(ss, ct, sk, *p);
        return;
    }
    MLWE_ALIGNED uint8_t message[64], derived[96], again[mlwe_streams(p) ? 1 : mlwe_ct_bytes(p)];
    const uint8_t *pk = sk + mlwe_secret_bytes(p), *pk_hash = pk + mlwe_pk_bytes(p),
                  *z = pk_hash + 32;
    mlwe_sink compared = {.expected = ct};
    (p->ring == KYBER ? kyber_decrypt : newhope_decrypt)(message, ct, sk, p);
    memcpy(message + 32, pk_hash, 32);
    if (mlwe_streams(p)) {
        encrypt(&compared, derived, message, pk, p);
    } else {
        encrypt(&(mlwe_sink){.out = again}, derived, message, pk, p);
        mlwe_put(&compared, again, mlwe_ct_bytes(p));
    }
    if (p->standard) {
        rejection_key(message, z, ct, mlwe_ct_bytes(p));
        z = message;
    }
    secret_keep(derived, z, 32,
                secret_equal((compared.difference | compared.difference >> 16) & 0xffff, 0));
    finish(ss, derived, ct, p);
}

int mlwe_check_public(const uint8_t *pk, size_t pk_bytes, const mlwe_params *p)
{
    const mlwe_ring *ring = &mlwe_rings[p->ring];
    int16_t a[64];
    int32_t room = 0;
    if (pk_bytes != mlwe_pk_bytes(p))
        return 1;
    for (size_t i = 0; i < pk_bytes - 32; i += 8 * ring->width) {
        mlwe_unpack(a, pk + i, 64, ring->width);
        for (size_t j = 0; j < 64; j++)
            room |= ring->q - 1 - a[j];
    }
    return room < 0;
}

int mlwe_check_secret(const uint8_t *sk, size_t sk_bytes, size_t ct_bytes, const mlwe_params *p)
{
    uint8_t digest[32];
    if (sk_bytes != mlwe_sk_bytes(p) || ct_bytes != mlwe_ct_bytes(p))
        return 1;
    if (p->form == MLWE_AS_COINS)
        return 0;
    hash(digest, sk + mlwe_secret_bytes(p), mlwe_pk_bytes(p), p);
    return (int)(~secret_same(digest, sk + sk_bytes - 64, 32) & 1);
}
