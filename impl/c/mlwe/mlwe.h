/* The KEMs Kyber (round 2), NewHope-CCA (January 2020), NewHope-Compact and ML-KEM (FIPS 203).
 * Constant time, but for the public matrix's seed. */
#ifndef MLWE_MLWE_H
#define MLWE_MLWE_H

#include <stddef.h>
#include <stdint.h>

/* How the secret is stored: transformed, as sampled, as its seed, or as the coins of the whole key
 * pair. Only the first is the schemes' own format. */
enum { MLWE_AS_NTT, MLWE_AS_PLAIN, MLWE_AS_SEED, MLWE_AS_COINS };

typedef struct {
    uint8_t ring, rank, u_width, v_width, eta;
    uint8_t standard; /* ML-KEM */
    uint8_t form;
} mlwe_params;

enum {
    MLWE_KYBER_512,
    MLWE_KYBER_768,
    MLWE_KYBER_1024,
    MLWE_NEWHOPE_512,
    MLWE_NEWHOPE_1024,
    MLWE_COMPACT_512,
    MLWE_COMPACT_768,
    MLWE_COMPACT_1024,
    MLWE_ML_KEM_512,
    MLWE_ML_KEM_768,
    MLWE_ML_KEM_1024,
    MLWE_SETS
};
/* For another form, copy one and change `form`. */
extern const mlwe_params mlwe_sets[MLWE_SETS];

size_t mlwe_secret_bytes(const mlwe_params *p); /* the first part of sk */
size_t mlwe_pk_bytes(const mlwe_params *p);
size_t mlwe_sk_bytes(const mlwe_params *p);
size_t mlwe_ct_bytes(const mlwe_params *p);

/* Any bytes of the right lengths are safe. */
void mlwe_keygen(uint8_t *pk, uint8_t *sk, const uint8_t coins[64], const mlwe_params *p);
void mlwe_encaps(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t coins[32],
                 const mlwe_params *p);
void mlwe_decaps(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk, const mlwe_params *p);

/* The input checks of FIPS 203, sections 7.2 and 7.3. Each returns 0 if they pass. ML-KEM demands
 * them before the calls above; a key need only be checked once. */
int mlwe_check_public(const uint8_t *pk, size_t pk_bytes, const mlwe_params *p);
int mlwe_check_secret(const uint8_t *sk, size_t sk_bytes, size_t ct_bytes, const mlwe_params *p);

#endif
