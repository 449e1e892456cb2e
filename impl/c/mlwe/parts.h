/* What the KEMs share, and the options that trade their speed against their stack. */
#ifndef MLWE_PARTS_H
#define MLWE_PARTS_H

#include "keccak/sponge.h"
#include "mlwe/kernels.h"
#include "mlwe/mlwe.h"

/* Which schemes use the public polynomial as it is made, and compare a ciphertext as it is made:
 * 0 none, 1 Kyber and ML-KEM, 2 all. */
#ifndef STREAMED
#define STREAMED 0
#endif

/* When key generation adds its error: in a polynomial of its own, between an inverse transform and
 * a forward one, or first, as the start of the sum. */
enum { ERROR_APART, ERROR_LATE, ERROR_FIRST };
#ifndef ERROR
#define ERROR ERROR_APART
#endif

/* Its frame is gone before the next one's is made. */
#define MLWE_APART __attribute__((noinline))

static inline int mlwe_streams(const mlwe_params *p)
{
    return STREAMED == 2 || (STREAMED == 1 && p->ring == KYBER);
}

/* sample.c. A sponge on a seed and up to two more bytes. */
void mlwe_stream(keccak_sponge *sponge, size_t rate, const uint8_t seed[32], unsigned suffix,
                 size_t bytes);
/* The next `count` accepted words, each times factor / R. The results are at most q in size. */
void mlwe_accept(int16_t *out, size_t count, keccak_sponge *sponge, const mlwe_ring *ring,
                 int32_t factor);
/* Sets `out` to noise, or adds noise to it. */
void mlwe_noise(int16_t *out, const uint8_t seed[32], unsigned nonce, unsigned eta, unsigned ring,
                int add);

/* pack.c. A ciphertext is written, or else compared with `expected`. */
typedef struct {
    uint8_t *out;
    const uint8_t *expected;
    uint32_t difference;
} mlwe_sink;
void mlwe_put(mlwe_sink *sink, const uint8_t *bytes, size_t count);
/* Reduces, compresses if `width` is less than the ring's, and packs. Overwrites `a`. */
void mlwe_emit(mlwe_sink *sink, int16_t *a, unsigned ring, unsigned width);
void mlwe_pack(uint8_t *out, const int16_t *in, size_t count, unsigned width);
void mlwe_unpack(int16_t *out, const uint8_t *in, size_t count, unsigned width);
void mlwe_decompress(int16_t *out, const uint8_t *in, size_t count, unsigned width, int32_t q);
void mlwe_add_message(int16_t *a, size_t n, const uint8_t message[32], int32_t one);

/* secret.c. Polynomial j of the transformed secret: sampled and stored, or loaded. */
void mlwe_make_secret(int16_t *s, uint8_t *stored, const uint8_t seed[32], unsigned j,
                      const mlwe_params *p);
void mlwe_load_secret(int16_t *s, const uint8_t *stored, unsigned j, const mlwe_params *p);

/* The encryption schemes, of kyber.c and newhope.c. `seeds` are the matrix's and the secret's. */
typedef void mlwe_keygen_function(uint8_t *pk, uint8_t *stored, const uint8_t seeds[64],
                                  const mlwe_params *p);
typedef void mlwe_encrypt_function(mlwe_sink *sink, const uint8_t *pk, const uint8_t seed[32],
                                   const uint8_t message[32], const uint8_t coin[32],
                                   const mlwe_params *p);
typedef void mlwe_decrypt_function(uint8_t message[32], const uint8_t *ct, const uint8_t *stored,
                                   const mlwe_params *p);
mlwe_keygen_function kyber_keygen, newhope_keygen;
mlwe_encrypt_function kyber_encrypt, newhope_encrypt;
mlwe_decrypt_function kyber_decrypt, newhope_decrypt;

#endif
