/* What a variant of HAETAE may replace, besides Keccak and AES. Polynomials lie end to end, are
 * aligned to 16 bytes and do not overlap. All are secret, but for those of `uniform`. */
#ifndef HAETAE_KERNELS_H
#define HAETAE_KERNELS_H

#include "haetae/haetae.h"

#define HAETAE_ALIGNED _Alignas(64)
enum { HAETAE_N = 256, HAETAE_Q = 64513, HAETAE_RECORD = 17 };
enum { HAETAE_MAX_ROWS = 4, HAETAE_MAX_COLUMNS = 7, HAETAE_MAX_POLYS = 11 };

/* Values at 426^(2 reverse(i) + 1), modulo q. Sizes go from at most 2^19 to at most 2^20. */
void haetae_ntt(int32_t a[256]);
/* The sum of a[j] b[j] / 2^32, value by value. Sizes go from at most 2^20 to at most 4q. */
void haetae_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t terms);
/* The inverse, times 2^32. Sizes go from at most 4q to at most 3q/4, so small results are exact. */
void haetae_intt(int32_t a[256]);

/* Any value, to its residue in [0, q) or modulo 2q in [-q, q). `count` is a multiple of 256. */
void haetae_freeze_all(int32_t *a, size_t count);
void haetae_centre_all(int32_t *a, size_t count);

/* The sum of |F[2j + 1]|^2 over the fixed-point FFTs of polynomials with entries in [-2, 2]. */
void haetae_energies(int64_t out[256], const int32_t *polys, size_t count);

/* Copies those of `count` little-endian words that are below q, and stops at `wanted`. Returns how
 * many that was. It may overwrite the rest of out[0 .. wanted). */
size_t haetae_uniform(int32_t *out, size_t wanted, const uint8_t *words, size_t count);

/* At most 257 Gaussian trials. Gives every magnitude and a bit for each success, and adds the
 * successes' squares to `sum`. */
void haetae_trials(uint64_t *magnitudes, uint8_t *successes, haetae_wide *sum,
                   const uint8_t *records, size_t count, const haetae_params *p);
/* Magnitudes times a factor below 2^88, rounded and then signed. */
void haetae_scale(int32_t out[256], const uint64_t magnitudes[256], const uint8_t signs[32],
                  const haetae_wide *factor);

/* A rANS code of hostile origin. Decoding moves `at` past what it has used. */
typedef struct {
    const uint8_t *at, *end;
    uint16_t *symbols;
} haetae_coded;
/* Returns 0 if both start and end in a valid state. Neither is longer than 1,200 bytes. */
int haetae_decode(haetae_coded *z, haetae_coded *h, const haetae_params *p);

#endif
