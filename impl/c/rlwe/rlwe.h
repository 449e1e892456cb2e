/* The KEMs Kyber (round 2), NewHope-CCA (January 2020), NewHope-Compact and ML-KEM (FIPS 203).
 * Constant time, but for the public matrix's seed. */
#ifndef RLWE_RLWE_H
#define RLWE_RLWE_H

#include <stddef.h>
#include <stdint.h>

/* How the secret is stored: transformed, as sampled, as its seed, or as the coins of the whole key
 * pair. Only the first is the schemes' own format. */
enum { RLWE_AS_NTT, RLWE_AS_PLAIN, RLWE_AS_SEED, RLWE_AS_COINS };

typedef struct {
    uint8_t ring, rank, u_width, v_width, eta;
    uint8_t standard; /* ML-KEM */
    uint8_t form;
} rlwe_params;

enum {
    RLWE_KYBER_512,
    RLWE_KYBER_768,
    RLWE_KYBER_1024,
    RLWE_NEWHOPE_512,
    RLWE_NEWHOPE_1024,
    RLWE_COMPACT_512,
    RLWE_COMPACT_768,
    RLWE_COMPACT_1024,
    RLWE_ML_KEM_512,
    RLWE_ML_KEM_768,
    RLWE_ML_KEM_1024,
    RLWE_SETS
};
/* For another form, copy one and change `form`. */
extern const rlwe_params rlwe_sets[RLWE_SETS];

size_t rlwe_secret_bytes(const rlwe_params *p); /* the first part of sk */
size_t rlwe_pk_bytes(const rlwe_params *p);
size_t rlwe_sk_bytes(const rlwe_params *p);
size_t rlwe_ct_bytes(const rlwe_params *p);

/* Any bytes of the right lengths are safe. */
void rlwe_keygen(uint8_t *pk, uint8_t *sk, const uint8_t coins[64], const rlwe_params *p);
void rlwe_encaps(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t coins[32],
                 const rlwe_params *p);
void rlwe_decaps(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk, const rlwe_params *p);

/* The input checks of FIPS 203, sections 7.2 and 7.3. Each returns 0 if they pass. ML-KEM demands
 * them before the calls above; a key need only be checked once. */
int rlwe_check_public(const uint8_t *pk, size_t pk_bytes, const rlwe_params *p);
int rlwe_check_secret(const uint8_t *sk, size_t sk_bytes, size_t ct_bytes, const rlwe_params *p);

#endif
