/* ML-KEM (FIPS 203), for processors with a few tens of KiB of stack to spare. Constant time, but
 * for the matrix's seed and the validity of a key. Each function wipes what it has worked in. */
#ifndef MLKEM_MLKEM_H
#define MLKEM_MLKEM_H

#include <stddef.h>
#include <stdint.h>

typedef enum { MLKEM_512, MLKEM_768, MLKEM_1024 } mlkem_set;

size_t mlkem_ek_bytes(mlkem_set set);
size_t mlkem_dk_bytes(mlkem_set set);
size_t mlkem_ct_bytes(mlkem_set set);

/* The coins are d and then z, and must be fresh random bytes. */
void mlkem_keygen(uint8_t *ek, uint8_t *dk, const uint8_t coins[64], mlkem_set set);

/* These two make the checks of sections 7.2 and 7.3 on their keys. Each returns 0, or else returns
 * 1 and leaves its outputs zero. A wrong ciphertext is no error: it gives an unrelated secret. */
int mlkem_encaps(uint8_t *ct, uint8_t ss[32], const uint8_t *ek, const uint8_t coins[32],
                 mlkem_set set);
int mlkem_decaps(uint8_t ss[32], const uint8_t *ct, const uint8_t *dk, mlkem_set set);

/* The same checks alone, together with those of the lengths. Each returns 0 if they pass. */
int mlkem_check_public(const uint8_t *ek, size_t ek_bytes, mlkem_set set);
int mlkem_check_secret(const uint8_t *dk, size_t dk_bytes, size_t ct_bytes, mlkem_set set);

#endif
