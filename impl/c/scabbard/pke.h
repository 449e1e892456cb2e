/* The passively secure encryption under the KEM. `secret` is the first part of its secret key. */
#ifndef SCABBARD_PKE_H
#define SCABBARD_PKE_H

#include "scabbard/scabbard.h"

void scabbard_pke_keygen(uint8_t *pk, uint8_t *secret, const uint8_t coins[64],
                         const scabbard_params *p);
void scabbard_encrypt(uint8_t *ct, const uint8_t *pk, const uint8_t message[32],
                      const uint8_t seed[32], const scabbard_params *p);
void scabbard_decrypt(uint8_t message[32], const uint8_t *ct, const uint8_t *secret,
                      const scabbard_params *p);

#endif
