/* With the option WORDWISE, m4/mlwe/words.c takes over the busiest steps of ML-KEM and Kyber
 * between bytes and coefficients. Polynomials are aligned to 4 bytes, and bytes need not be. All is
 * secret.
 */
#ifndef MLWE_WORDS_H
#define MLWE_WORDS_H

#include <stddef.h>
#include <stdint.h>

#ifndef WORDWISE
#define WORDWISE 0
#endif

/* The first three have a `count` that is a multiple of 32. They give 0, and do nothing, for a width
 * that they lack. */

/* Compress_d and ByteEncode_d of any values, modulo 3329. With 12 bits it only packs them. */
int mlwe_encode_words(uint8_t *out, const int16_t *a, size_t count, unsigned width);

/* ByteDecode_d and Decompress_d, modulo 3329. */
int mlwe_decompress_words(int16_t *out, const uint8_t *in, size_t count, unsigned width);

/* ByteDecode_12, with no reduction. */
int mlwe_unpack_words(int16_t *out, const uint8_t *in, size_t count, unsigned width);

/* Multiplies an even number of values by factor / R, modulo 3329. */
void mlwe_scale_words(int16_t *a, size_t count, int16_t factor);

/* SamplePolyCBD for eta = 2. With `add`, the noise is added to `out`. */
void mlwe_binomial_words(int16_t out[256], const uint8_t in[128], int add);

#endif
