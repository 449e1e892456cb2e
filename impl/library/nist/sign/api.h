/* NIST's interface of a signature scheme, as PQClean, pqm4 and NIST's own test programs expect it.
 * If PQCLEAN_NAMESPACE is defined, every name has it as a prefix. */
#ifndef ARMLATTICE_NIST_API_H
#define ARMLATTICE_NIST_API_H

#include "names.h"

#ifdef PQCLEAN_NAMESPACE
enum { NAMED(CRYPTO_BYTES) = SCHEME_SM_BYTES };
#else
#define CRYPTO_BYTES SCHEME_SM_BYTES
#endif

/* NIST's programs, which come with rng.h, have another type for lengths than the later projects. */
#if __has_include("rng.h")
typedef unsigned long long crypto_length;
#else
typedef size_t crypto_length;
#endif

/* Each returns 0, or -1 for an invalid signature. */
int NAMED(crypto_sign_keypair)(uint8_t *pk, uint8_t *sk);
int NAMED(crypto_sign_signature)(uint8_t *signature, crypto_length *signature_bytes,
                                 const uint8_t *message, crypto_length bytes, const uint8_t *sk);
int NAMED(crypto_sign_verify)(const uint8_t *signature, crypto_length signature_bytes,
                              const uint8_t *message, crypto_length bytes, const uint8_t *pk);

/* A signed message is the signature and then the message. The two buffers may be one. */
int NAMED(crypto_sign)(uint8_t *signed_message, crypto_length *signed_bytes, const uint8_t *message,
                       crypto_length bytes, const uint8_t *sk);
int NAMED(crypto_sign_open)(uint8_t *message, crypto_length *bytes, const uint8_t *signed_message,
                            crypto_length signed_bytes, const uint8_t *pk);

#endif
