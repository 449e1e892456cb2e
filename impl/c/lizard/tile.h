/* The inner kernel of the tiled product, and the layout of its operands. */
#ifndef LIZARD_TILE_H
#define LIZARD_TILE_H

#include <stddef.h>
#include <stdint.h>

#define TILE_ROWS 8
#ifdef __arm__
#define TILE_COLUMNS 8 /* 8 sums in 16 registers */
#define TILE_DEPTH   4
#else
#define TILE_COLUMNS 16 /* 16 sums in 32 registers */
#define TILE_DEPTH   8
#endif

/* One tile of B -= A * S over `depth` values of k, a positive multiple of TILE_DEPTH.
 * b: TILE_ROWS rows of TILE_COLUMNS entries, `stride` entries apart.
 * a: [depth / 4][TILE_ROWS][4], so one 64-bit register holds four k of one row.
 * s: [depth][TILE_COLUMNS], widened to 16 bits.
 * a and s are 16-byte aligned. Up to 128 bytes past each may be read and ignored. Secret: s, b. */
#if FETCH_AHEAD
/* While it multiplies, this form asks the caches for the 4 * depth bytes at `ahead`, a line at a
 * time. The core can wait for only three lines at once, so a burst of hints would stop it. */
void lizard_tile(uint16_t *b, size_t stride, const uint16_t *a, const int16_t *s, size_t depth,
                 const void *ahead);
#define TILE_WITHOUT_HINT(b, stride, a, s, depth) lizard_tile(b, stride, a, s, depth, a)
#else
void lizard_tile(uint16_t *b, size_t stride, const uint16_t *a, const int16_t *s, size_t depth);
#define TILE_WITHOUT_HINT lizard_tile
#endif

#endif
