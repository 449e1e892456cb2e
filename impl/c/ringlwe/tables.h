/* Constants, which impl/tables/ringlwe.py writes to tables.c.
 * A first index is 0 for the transform and 1 for its inverse. */
#ifndef RINGLWE_TABLES_H
#define RINGLWE_TABLES_H

#include <stdint.h>

extern const uint8_t rlwe_reversed[256];
extern const uint16_t rlwe_squares[2][9];    /* psi^(2^k), then psi^(-2^k) */
extern const uint32_t rlwe_twiddles[2][256]; /* for offset j in a half block of h, entry h + j */
extern const uint32_t rlwe_scales[256];      /* psi^-j / n */

/* For impl/neon/ringlwe/ntt_barrett.c, in the order that it reads them: eight centred factors t,
 * then their eight round(2^15 t / q). */
extern const int16_t rlwe_lane_twiddles[2][45][16];
extern const int16_t rlwe_lane_scales[32][16];

#define RLWE_LARGEST    54
#define RLWE_COLUMNS    109
#define RLWE_UNFINISHED 0x8000
extern const uint64_t rlwe_columns[RLWE_COLUMNS]; /* bit b is the probability's bit for 54 - b */
extern const uint8_t rlwe_first_columns[256];     /* a magnitude, or 16 + the distance left */
extern const uint8_t rlwe_next_columns[224];      /* a magnitude, or 32 + the distance left */
extern const uint16_t rlwe_signed[512];           /* a coefficient, or RLWE_UNFINISHED */

#define RLWE_THRESHOLDS 42
extern const uint64_t rlwe_thresholds[RLWE_THRESHOLDS]; /* 2^64 Pr[magnitude <= k], rounded */

#endif
