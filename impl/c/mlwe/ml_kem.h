/* ML-KEM: the internal algorithms of FIPS 203, section 6, in the standard's names. Everything but
 * ek and c is secret.
 *
 * The Cortex-M4 and AArch64 both use this file, and differ in what it calls. The first has K-PKE in
 * kyber.c, which saves memory. The second has it in mlkem/pke.c, which fills batches of Keccak, and
 * brings hash functions of its own. */
#ifndef MLWE_ML_KEM_H
#define MLWE_ML_KEM_H

#include "keccak/sponge.h"
#include "mlwe/kyber.h"
#include "mlwe/transform.h"

/* The hash functions H, G and J of section 4.1. */
#ifndef ML_KEM_OWN_HASHES
static MLWE_APART void ml_kem_h(uint8_t out[32], const uint8_t *ek, size_t bytes,
                                const mlwe_params *p)
{
    (void)p;
    sha3_256(out, ek, bytes);
}

static MLWE_APART void ml_kem_g(uint8_t out[64], const uint8_t *in, size_t bytes,
                                const mlwe_params *p)
{
    (void)p;
    sha3_512(out, in, bytes);
}

static MLWE_APART void ml_kem_j(uint8_t out[32], const uint8_t z[32], const uint8_t *c,
                                const mlwe_params *p)
{
    keccak_sponge sponge;
    keccak_start(&sponge, SHAKE256_RATE);
    keccak_absorb(&sponge, z, MLWE_SEED_BYTES);
    keccak_absorb(&sponge, c, mlwe_ct_bytes(p));
    keccak_finish(&sponge, SHAKE_SUFFIX);
    keccak_squeeze(&sponge, out, MLWE_SEED_BYTES);
}
#endif

/* Algorithm 16, ML-KEM.KeyGen_internal, with the first line of Algorithm 13. `rho_sigma` is room
 * for the two seeds. */
MLWE_INLINE void ml_kem_keygen(uint8_t *ek, uint8_t *dk, const uint8_t d_z[64],
                               const mlwe_params *p, uint8_t rho_sigma[64])
{
    /* (rho, sigma) = G(d || k) */
    memcpy(rho_sigma, d_z, MLWE_SEED_BYTES);
    rho_sigma[MLWE_SEED_BYTES] = p->rank;
    ml_kem_g(rho_sigma, rho_sigma, MLWE_SEED_BYTES + 1, p);
    mlwe_publish_seed(rho_sigma);

    /* dk = dk_PKE || ek || H(ek) || z */
    kyber_keygen(ek, dk, rho_sigma, p);
    if (p->form == MLWE_AS_COINS) {
        memcpy(dk, d_z, 2 * MLWE_SEED_BYTES);
        return;
    }
    const size_t ek_bytes = mlwe_pk_bytes(p);
    uint8_t *rest = dk + mlwe_secret_bytes(p);
    memcpy(rest, ek, ek_bytes);
    ml_kem_h(rest + ek_bytes, ek, ek_bytes, p);
    memcpy(rest + ek_bytes + MLWE_SEED_BYTES, d_z + MLWE_SEED_BYTES, MLWE_SEED_BYTES);
}

/* (K, r) = G(m || h), and c = K-PKE.Encrypt(ek, m, r). To save stack, rho then takes h's place. */
MLWE_INLINE void ml_kem_encrypt(mlwe_sink *c, uint8_t k_r[64], uint8_t m_h[64], const uint8_t *ek,
                                const mlwe_params *p)
{
    const uint8_t *m = m_h, *r = k_r + MLWE_SEED_BYTES;
    uint8_t *rho = m_h + MLWE_SEED_BYTES;
    ml_kem_g(k_r, m_h, 2 * MLWE_SEED_BYTES, p);
    mlwe_public_seed(rho, ek, p);
    kyber_encrypt(c, ek, rho, m, r, p);
}

/* Algorithm 17, ML-KEM.Encaps_internal. */
MLWE_INLINE void ml_kem_encaps(uint8_t *c, uint8_t k[32], const uint8_t *ek, const uint8_t m[32],
                               const mlwe_params *p, mlwe_work *work)
{
    uint8_t *m_h = work->message_and_hash, *k_r = work->derived;
    memcpy(m_h, m, MLWE_SEED_BYTES);
    ml_kem_h(m_h + MLWE_SEED_BYTES, ek, mlwe_pk_bytes(p), p);
    work->ciphertext = (mlwe_sink){.out = c};
    ml_kem_encrypt(&work->ciphertext, k_r, m_h, ek, p);
    memcpy(k, k_r, MLWE_SEED_BYTES);
}

/* Algorithm 18, ML-KEM.Decaps_internal. `buffer` is NULL, or has room for a ciphertext. */
MLWE_INLINE void ml_kem_decaps(uint8_t k[32], const uint8_t *c, const uint8_t *dk,
                               const mlwe_params *p, uint8_t *buffer, mlwe_work *work)
{
    uint8_t *m_h = work->message_and_hash, *k_r = work->derived;
    const mlwe_key_parts key = mlwe_split_key(dk, p);

    /* The key for a ciphertext that is rejected is J(z || c). */
    uint8_t *k_bar = k_r + 2 * MLWE_SEED_BYTES;
    ml_kem_j(k_bar, key.z, c, p);

    /* m' = K-PKE.Decrypt(dk_PKE, c), which gives K' and c' as in encapsulation. */
    kyber_decrypt(m_h, c, dk, p);
    memcpy(m_h + MLWE_SEED_BYTES, key.pk_hash, MLWE_SEED_BYTES);
    work->ciphertext = mlwe_start_comparison(c, buffer);
    ml_kem_encrypt(&work->ciphertext, k_r, m_h, key.pk, p);
    const uint32_t same = mlwe_end_comparison(&work->ciphertext, buffer, p);

    /* If c' is not c, the ciphertext is rejected. */
    secret_keep(k_r, k_bar, MLWE_SEED_BYTES, same);
    memcpy(k, k_r, MLWE_SEED_BYTES);
}

#endif
