/* The tile in portable C, so that a host without NEON can run the product under the sanitizers. */
#include "lizard/tile.h"

#if FETCH_AHEAD
void lizard_tile(uint16_t *b, size_t stride, const uint16_t *a, const int16_t *s, size_t depth,
                 __attribute__((unused)) const void *ahead)
#else
void lizard_tile(uint16_t *b, size_t stride, const uint16_t *a, const int16_t *s, size_t depth)
#endif
{
    typedef uint16_t eight __attribute__((vector_size(16), aligned(2), may_alias));
    for (size_t j = 0; j < TILE_COLUMNS; j += 8) {
        eight sums[TILE_ROWS] = {{0}};
        for (size_t k = 0; k < depth; k++) {
            eight row = *(const eight *)(s + k * TILE_COLUMNS + j);
#pragma GCC unroll 8
            for (size_t i = 0; i < TILE_ROWS; i++)
                sums[i] += row * a[k / 4 * 4 * TILE_ROWS + 4 * i + k % 4];
        }
        for (size_t i = 0; i < TILE_ROWS; i++)
            *(eight *)(b + i * stride + j) -= sums[i];
    }
}
