/* ML-DSA (FIPS 204). The time of key generation and of signing depends only on what their rejection
 * steps reveal. Both wipe what they have worked in. Signing needs about 110 KiB of stack. */
#ifndef MLDSA_MLDSA_H
#define MLDSA_MLDSA_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t rows, columns; /* k and l */
    uint8_t eta, tau, omega;
    uint8_t secret_width, mask_width, high_width; /* the bits of a coefficient of s, z and w1 */
    uint8_t commitment_bytes;
    uint16_t pk_bytes, sk_bytes, signature_bytes;
    int32_t gamma1, gamma2;
} mldsa_params;

enum { MLDSA_44, MLDSA_65, MLDSA_87, MLDSA_SETS };
extern const mldsa_params mldsa_sets[MLDSA_SETS];

/* What a message's bytes are. Each hash has the last number of its object identifier. */
typedef enum {
    MLDSA_PURE = 0, /* the message itself: Algorithms 2 and 3 */
    /* Its digest under this hash, which the caller has computed: Algorithms 4 and 5. */
    MLDSA_SHA2_256,
    MLDSA_SHA2_384,
    MLDSA_SHA2_512,
    MLDSA_SHA2_224,
    MLDSA_SHA2_512_224,
    MLDSA_SHA2_512_256,
    MLDSA_SHA3_224,
    MLDSA_SHA3_256,
    MLDSA_SHA3_384,
    MLDSA_SHA3_512,
    MLDSA_SHAKE_128,
    MLDSA_SHAKE_256,
    /* These two take no context. */
    MLDSA_INTERNAL,    /* M' of Algorithms 7 and 8 */
    MLDSA_EXTERNAL_MU, /* the 64 bytes of mu, which another module has computed */
} mldsa_form;

typedef struct {
    const uint8_t *bytes;
    size_t length;
    const uint8_t *context;
    size_t context_length; /* at most 255 */
    mldsa_form form;
} mldsa_message;

/* The seed must be fresh random bytes. */
void mldsa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t seed[32], const mldsa_params *p);

/* With fresh random `coins` the signature is hedged, and with NULL it is deterministic. Returns 0.
 * If a length in the message does not suit its form, it returns 1 and leaves the signature zero. */
int mldsa_sign(uint8_t *signature, const mldsa_message *message, const uint8_t *sk,
               const uint8_t *coins, const mldsa_params *p);

/* Returns 0 for a valid signature, and 1 for anything else. */
int mldsa_verify(const uint8_t *signature, size_t length, const mldsa_message *message,
                 const uint8_t *pk, const mldsa_params *p);

#endif
