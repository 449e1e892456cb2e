/* NIST's interface of a KEM, as PQClean, pqm4 and NIST's own test programs expect it.
 * If PQCLEAN_NAMESPACE is defined, every name has it as a prefix. */
#ifndef ARMLATTICE_NIST_API_H
#define ARMLATTICE_NIST_API_H

#include "names.h"

#ifdef PQCLEAN_NAMESPACE
enum {
    NAMED(CRYPTO_CIPHERTEXTBYTES) = SCHEME_CT_BYTES,
    NAMED(CRYPTO_BYTES) = SCHEME_SS_BYTES,
};
#else
#define CRYPTO_CIPHERTEXTBYTES SCHEME_CT_BYTES
#define CRYPTO_BYTES           SCHEME_SS_BYTES
#endif

/* Each returns 0, or -1 for a key that the scheme's standard calls invalid. */
int NAMED(crypto_kem_keypair)(uint8_t *pk, uint8_t *sk);
int NAMED(crypto_kem_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int NAMED(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* The same with the coins given, in place of calls to randombytes. */
int NAMED(crypto_kem_keypair_derand)(uint8_t *pk, uint8_t *sk, const uint8_t *coins);
int NAMED(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins);

#endif
