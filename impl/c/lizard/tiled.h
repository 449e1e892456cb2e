/* The tiled product: cuts the operands into blocks that stay in the caches, and pads them with
 * zeros so that every multiplication is a full vector one. Nothing is transposed.
 * PREFETCH=0 leaves out the prefetch hints, to show what they are worth. */
#ifndef LIZARD_TILED_H
#define LIZARD_TILED_H

#include <string.h>

#include "lizard/tile.h"

#ifndef PREFETCH
#define PREFETCH 1
#endif

/* A widened block of S may take this many entries: half of a Raspberry Pi 3's L2 cache. */
#define BLOCK_ENTRIES (128 * 1024)
#define LINE_BYTES    64

static inline size_t least(size_t x, size_t y)
{
    return x < y ? x : y;
}

static inline size_t round_up(size_t x, size_t step)
{
    return (x + step - 1) / step * step;
}

/* Values of k in one block. Equal blocks, because a short last one would still pass over all of B.
 */
static size_t block_depth(size_t n, size_t l)
{
    size_t most = least(round_up(BLOCK_ENTRIES / l + 1, 8), 512);
    size_t blocks = (n + most - 1) / most;
    return round_up((n + blocks - 1) / blocks, 8);
}

static inline void widen(int16_t *restrict out, const int8_t *restrict in)
{
    typedef int8_t narrow __attribute__((vector_size(TILE_COLUMNS)));
    typedef int16_t wide __attribute__((vector_size(2 * TILE_COLUMNS)));
    narrow entries;
    memcpy(&entries, in, sizeof entries);
    wide widened = __builtin_convertvector(entries, wide);
    memcpy(out, &widened, sizeof widened);
}

/* Lays `count` rows of S out as panels of TILE_COLUMNS columns and `depth` rows. */
static void pack_secret(int16_t *restrict panels, const int8_t *restrict s, size_t count,
                        size_t depth, size_t l)
{
    for (size_t top = 0; top < depth; top += 8) /* 8 rows fill whole cache lines of each panel */
        for (size_t j = 0; j < l; j += TILE_COLUMNS) {
            int16_t *out = panels + j * depth + top * TILE_COLUMNS;
            if (top + 8 <= count && j + TILE_COLUMNS <= l) {
                if (PREFETCH && top + 16 <= count)
                    __builtin_prefetch(s + (top + 8) * l + 8 * j);
                for (size_t k = 0; k < 8; k++)
                    widen(out + k * TILE_COLUMNS, s + (top + k) * l + j);
                continue;
            }
            for (size_t k = 0; k < 8; k++) {
                int8_t padded[TILE_COLUMNS] = {0};
                if (top + k < count)
                    memcpy(padded, s + (top + k) * l + j, least(l - j, TILE_COLUMNS));
                widen(out + k * TILE_COLUMNS, padded);
            }
        }
}

/* Copies `count` entries from each of `rows` rows of A, four at a time, into one aligned strip. */
static void pack_public(uint16_t *restrict strip, const uint16_t *restrict a, size_t rows,
                        size_t count, size_t depth, size_t n)
{
    size_t k = 0;
    if (rows == TILE_ROWS)
        for (; k + 4 <= count; k += 4)
            for (size_t i = 0; i < TILE_ROWS; i++)
                memcpy(strip + k * TILE_ROWS + 4 * i, a + i * n + k, 8);
    memset(strip + k * TILE_ROWS, 0, (depth - k) * TILE_ROWS * sizeof *strip);
    for (; k < count; k += 4)
        for (size_t i = 0; i < rows; i++)
            memcpy(strip + k * TILE_ROWS + 4 * i, a + i * n + k, least(count - k, 4) * sizeof *a);
}

/* A tile that hangs over the edge of B works on a full-sized copy. */
static void edge_tile(uint16_t *b, size_t l, size_t rows, size_t columns, const uint16_t *strip,
                      const int16_t *panel, size_t depth)
{
    uint16_t copy[TILE_ROWS][TILE_COLUMNS] = {{0}};
    for (size_t i = 0; i < rows; i++)
        memcpy(copy[i], b + i * l, columns * sizeof *b);
    TILE_WITHOUT_HINT((uint16_t *)copy, TILE_COLUMNS, strip, panel, depth);
    for (size_t i = 0; i < rows; i++)
        memcpy(b + i * l, copy[i], columns * sizeof *b);
}

/* Asks for every `parts`-th cache line of a row, from line `part` on. */
static inline void prefetch_part(const uint16_t *row, size_t count, size_t part, size_t parts)
{
    const size_t line = LINE_BYTES / sizeof *row;
    for (size_t at = part * line; at < count + line; at += parts * line)
        __builtin_prefetch(row + least(at, count - 1));
}

// [product
static void tiled_product(uint16_t *restrict b, const uint16_t *restrict a,
                          const int8_t *restrict s, size_t m, size_t n, size_t l,
                          void *restrict scratch)
{
    size_t step = block_depth(n, l), parts = (l - 1) / (TILE_ROWS * TILE_COLUMNS) + 1;
    uint16_t *strip = scratch;
    int16_t *panels = (int16_t *)(strip + step * TILE_ROWS);

    for (size_t k = 0; k < n; k += step) {
        size_t count = least(n - k, step), depth = round_up(count, 8);
        pack_secret(panels, s + k * l, count, depth, l); /* stays in L2 */
        for (size_t i = 0; i < m; i += TILE_ROWS) {
            size_t rows = least(m - i, TILE_ROWS);
            pack_public(strip, a + i * n + k, rows, count, depth, n); /* stays in L1 */
            for (size_t j = 0; j < l; j += TILE_COLUMNS) {
                if (rows == TILE_ROWS && j + TILE_COLUMNS <= l)
                    TILE_WITHOUT_HINT(b + i * l + j, l, strip, panels + j * depth, depth);
                else
                    edge_tile(b + i * l + j, l, rows, least(l - j, TILE_COLUMNS), strip,
                              panels + j * depth, depth);
                /* Fetch the next strip's rows of A and B, a few lines after each tile. */
                size_t turn = j / TILE_COLUMNS, row = i + TILE_ROWS + turn % TILE_ROWS;
                if (PREFETCH && row < m) {
                    prefetch_part(a + row * n + k, count, turn / TILE_ROWS, parts);
                    prefetch_part(b + row * l, l, turn / TILE_ROWS, parts);
                }
            }
        }
    }
}
// product]

#endif
