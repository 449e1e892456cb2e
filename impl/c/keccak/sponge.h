/* SHA-3 and SHAKE (FIPS 202) on whichever keccak_permute is linked. Constant time. */
#ifndef KECCAK_SPONGE_H
#define KECCAK_SPONGE_H

#include "keccak/keccak.h"

enum { SHAKE128_RATE = 168, SHAKE256_RATE = 136, SHA3_256_RATE = 136, SHA3_512_RATE = 72 };
enum { SHA3_SUFFIX = 0x06, SHAKE_SUFFIX = 0x1f };

typedef struct {
    uint64_t lanes[25];
    size_t rate, used;
} keccak_sponge;

/* Start, absorb any number of times, finish, then squeeze any number of times. */
void keccak_start(keccak_sponge *sponge, size_t rate);
void keccak_absorb(keccak_sponge *sponge, const uint8_t *in, size_t bytes);
void keccak_finish(keccak_sponge *sponge, uint8_t suffix);
void keccak_squeeze(keccak_sponge *sponge, uint8_t *out, size_t bytes);

/* `out` may overlap `in`. */
void shake128(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes);
void shake256(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes);
void sha3_256(uint8_t out[32], const uint8_t *in, size_t bytes);
void sha3_512(uint8_t out[64], const uint8_t *in, size_t bytes);

#endif
