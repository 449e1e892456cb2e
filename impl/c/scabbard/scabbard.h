/* The Scabbard KEMs: Florete, Espada and Sable. Constant time. Research code: do not deploy. */
#ifndef SCABBARD_SCABBARD_H
#define SCABBARD_SCABBARD_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    unsigned n;    /* 768 is modulo x^768 - x^384 + 1; 64 and 256 are modulo x^n + 1 */
    unsigned rank; /* polynomials in a vector */
    unsigned q_bits, p_bits, t_bits;
    unsigned message_bits; /* in one coefficient */
    unsigned eta;          /* secrets lie in [-eta, eta], and are stored in eta + 1 bits */
    unsigned drops_bytes;  /* the designers' Espada loses every third byte of its sampler's input */
} scabbard_params;

enum { FLORETE, ESPADA, SABLE, ESPADA_CBD24, LIGHTSABLE, FIRESABLE, SCABBARD_SETS };
extern const scabbard_params scabbard_sets[SCABBARD_SETS];

/* Enough for every set. */
enum { SCABBARD_MAX_PK = 1312, SCABBARD_MAX_SK = 1728, SCABBARD_MAX_CT = 1376 };

size_t scabbard_pk_bytes(const scabbard_params *p);
size_t scabbard_sk_bytes(const scabbard_params *p);
size_t scabbard_ct_bytes(const scabbard_params *p);

/* `coins` are fresh random bytes. Secret: coins, sk, ss. */
void scabbard_keygen(uint8_t *pk, uint8_t *sk, const uint8_t coins[96], const scabbard_params *p);
void scabbard_encaps(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t coins[32],
                     const scabbard_params *p);
/* Takes any ciphertext. One that was not made by scabbard_encaps gives an unrelated ss. */
void scabbard_decaps(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk,
                     const scabbard_params *p);

#endif
