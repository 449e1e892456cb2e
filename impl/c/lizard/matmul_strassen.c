/* Lizard's product with one level of Strassen's method, in Winograd's form: seven products of
 * quarters in place of eight. It only adds, subtracts and multiplies, so it is exact modulo 2^16.
 *
 * Any way of halving the rows, the columns and the values of k will do. Here the halves are
 * interleaved, so that the four quarters of each matrix lie side by side in the caches:
 *   rows     TILE_ROWS for the upper half, then TILE_ROWS for the lower, and so on
 *   k        four for the first half, then four for the second
 *   columns  TILE_COLUMNS for the left half, then TILE_COLUMNS for the right
 * The sums of quarters are formed while the operands are packed for the tile. */
#ifdef __ARM_NEON
#include <arm_neon.h>
#endif

#include "lizard/kernels.h"
#include "tiled.h"

#define PAIR_ROWS    (2 * TILE_ROWS)
#define PAIR_COLUMNS (2 * TILE_COLUMNS)
#define PAIR_DEPTH   8 /* four values of k for each half */

/* With fewer columns, summing the quarters of A costs more than the eighth product. */
#define FEWEST_COLUMNS 64
/* The packed panels of one pass may take this many entries, a little over half of a 512 KiB L2. */
#define PANEL_ENTRIES (136 * 1024)

/* The panels of all seven products would not stay in L2, so there are two passes. The products of
 * the first are each shared by several quarters of B. Those of the second go to one quarter each.
 */
enum pass { SHARED, SINGLE };
#define PRODUCTS(pass) ((pass) == SHARED ? 4 : 3)
#define INLINE         static inline __attribute__((always_inline))

typedef uint16_t eight __attribute__((vector_size(16), aligned(2), may_alias));
typedef uint16_t row __attribute__((vector_size(2 * TILE_COLUMNS), aligned(2), may_alias));

/* Moves a pointer on and hides its value. Otherwise GCC computes every address afresh from one
 * base, which NEON's loads and stores cannot do for themselves. */
#define ADVANCE(pointer, distance)                                                                 \
    do {                                                                                           \
        (pointer) += (distance);                                                                   \
        __asm__("" : "+r"(pointer));                                                               \
    } while (0)

#define LINE_ENTRIES (LINE_BYTES / sizeof(uint16_t))

/* Adds PAIR_DEPTH rows of S, in one pair of columns, to each product's panel. */
INLINE void pack_secret_step(enum pass pass, row *restrict out, size_t next,
                             const int8_t *restrict s, size_t l)
{
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++, out++) {
        row s11, s12, s21, s22;
        widen((int16_t *)&s11, s + k * l);
        widen((int16_t *)&s12, s + k * l + TILE_COLUMNS);
        widen((int16_t *)&s21, s + (k + 4) * l);
        widen((int16_t *)&s22, s + (k + 4) * l + TILE_COLUMNS);
        // [secret
        if (pass == SHARED) {
            out[0] = s11;
            out[next] = s22 - s12 + s11;
            out[2 * next] = s22 - s12;
            out[3 * next] = s12 - s11;
        } else {
            out[0] = s21;
            out[next] = s22;
            out[2 * next] = s21 - (s22 - s12 + s11);
        }
        // secret]
    }
}

/* Makes the panels for `count` rows of S: for each pair of columns, one panel for each product. */
INLINE void pack_secret_sums(enum pass pass, uint16_t *restrict panels, const int8_t *restrict s,
                             size_t count, size_t depth, size_t l)
{
    for (size_t top = 0; top < 2 * depth; top += PAIR_DEPTH) {
        row *out = (row *)panels + top / 2;
        for (size_t j = 0; j < l; j += PAIR_COLUMNS, out += PRODUCTS(pass) * depth) {
            if (top + 2 * PAIR_DEPTH <= count)
                for (size_t at = 0; at < PAIR_DEPTH * PAIR_COLUMNS; at += LINE_BYTES)
                    __builtin_prefetch(s + (top + PAIR_DEPTH) * l + PAIR_DEPTH * j + at);
            if (top + PAIR_DEPTH <= count) {
                pack_secret_step(pass, out, depth, s + top * l + j, l);
                continue;
            }
            int8_t padded[PAIR_DEPTH][PAIR_COLUMNS] = {{0}};
            for (size_t k = top; k < count; k++)
                memcpy(padded[k - top], s + k * l + j, PAIR_COLUMNS);
            pack_secret_step(pass, out, depth, (const int8_t *)padded, PAIR_COLUMNS);
        }
    }
}

/* Four entries from each of the next two rows of A, as a strip holds them. */
INLINE eight take_two_rows(const uint16_t **a, size_t n)
{
#ifdef __ARM_NEON
    uint16x4_t first = vld1_u16(*a);
    ADVANCE(*a, n);
    eight both = (eight)vcombine_u16(first, vld1_u16(*a));
    ADVANCE(*a, n);
#else
    const uint16_t *x = *a, *y = x + n;
    eight both = {x[0], x[1], x[2], x[3], y[0], y[1], y[2], y[3]};
    *a = y + n;
#endif
    return both;
}

INLINE void append(eight **strip, eight entries)
{
    **strip = entries;
    ADVANCE(*strip, 1);
}

/* Adds PAIR_DEPTH values of k, from PAIR_ROWS rows of A, to each product's strip. */
INLINE void pack_public_step(enum pass pass, eight *out[], const uint16_t *a, size_t n)
{
    const uint16_t *at11 = a, *at12 = at11 + 4, *at21 = a + TILE_ROWS * n, *at22 = at21 + 4;
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_ROWS; i += 2) {
        eight a11 = take_two_rows(&at11, n), a21 = take_two_rows(&at21, n);
        eight a22 = take_two_rows(&at22, n);
        // [public
        if (pass == SHARED) {
            append(&out[0], a11);
            append(&out[1], a21 + a22 - a11);
            append(&out[2], a11 - a21);
            append(&out[3], a21 + a22);
        } else {
            eight a12 = take_two_rows(&at12, n);
            append(&out[0], a12);
            append(&out[1], a12 - (a21 + a22 - a11));
            append(&out[2], a22);
        }
        // public]
    }
}

/* Makes one strip for each product from `count` entries of PAIR_ROWS rows of A.
 * Inlined, it would share its registers with the loops around it. */
static __attribute__((noinline)) void pack_public_sums(enum pass pass, uint16_t *restrict strips,
                                                       const uint16_t *restrict a, size_t count,
                                                       size_t depth, size_t n)
{
    const size_t next = depth * TILE_ROWS / 8;
    eight *first = (eight *)strips,
          *out[] = {first, first + next, first + 2 * next, first + 3 * next};
    size_t k = 0;
    for (; k + PAIR_DEPTH <= count; k += PAIR_DEPTH) {
        /* A step uses a quarter of a line of each row, so it fetches a line of every fourth row. */
        const uint16_t *later = a + k / PAIR_DEPTH % 4 * n + k + 2 * LINE_ENTRIES - PAIR_DEPTH;
        for (size_t i = 0; i < PAIR_ROWS; i += 4)
            __builtin_prefetch(later + i * n);
        pack_public_step(pass, out, a + k, n);
    }
    for (; k < 2 * depth; k += PAIR_DEPTH) {
        uint16_t padded[PAIR_ROWS + 1][PAIR_DEPTH] = {{0}};
        for (size_t i = 0; i < PAIR_ROWS && k < count; i++)
            memcpy(padded[i], a + i * n + k, (count - k) * sizeof *a);
        pack_public_step(pass, out, (const uint16_t *)padded, PAIR_DEPTH);
    }
}

/* Where the tiles of one pair of columns fetch ahead: the next rows of A and of B. */
struct ahead {
    const uint16_t *a, *b, *more_a;
};

/* The second pass, for PAIR_ROWS x PAIR_COLUMNS entries of B: one product for each of three
 * quarters. */
INLINE void multiply_single(uint16_t *b, size_t l, const uint16_t *strips, const int16_t *panels,
                            size_t depth, struct ahead ahead)
{
    const size_t strip = depth * TILE_ROWS, panel = depth * TILE_COLUMNS;
    lizard_tile(b, l, strips, panels, depth, ahead.a);
    lizard_tile(b + TILE_COLUMNS, l, strips + strip, panels + panel, depth, ahead.b);
    lizard_tile(b + TILE_ROWS * l, l, strips + 2 * strip, panels + 2 * panel, depth, ahead.more_a);
}

/* The first pass, for the same entries: four products, and their sums for the four quarters. */
INLINE void multiply_shared(uint16_t *b, size_t l, const uint16_t *strips, const int16_t *panels,
                            size_t depth, struct ahead ahead)
{
    const uint16_t *fetched[] = {ahead.a, ahead.b, ahead.more_a, ahead.more_a};
    row minus[PRODUCTS(SHARED)][TILE_ROWS]; /* The tile subtracts its product from zeros. */
    for (size_t p = 0; p < PRODUCTS(SHARED); p++) {
        row *cleared = minus[p];
        for (size_t i = 0; i < TILE_ROWS; i++) {
            *cleared = (row){0};
            ADVANCE(cleared, 1);
        }
        lizard_tile((uint16_t *)minus[p], TILE_COLUMNS, strips + p * depth * TILE_ROWS,
                    panels + p * depth * TILE_COLUMNS, depth, fetched[p]);
    }
    uint16_t *upper = b, *lower = b + TILE_ROWS * l;
    __builtin_prefetch(upper);
    __builtin_prefetch(lower);
    for (size_t i = 0; i < TILE_ROWS; i++) {
        __builtin_prefetch(upper + l);
        __builtin_prefetch(lower + l);
        // [quarters
        row common = minus[0][i] + minus[1][i];
        row b11 = ((row *)upper)[0] + minus[0][i];
        row b12 = ((row *)upper)[1] + (common + minus[3][i]);
        row b21 = ((row *)lower)[0] + (common + minus[2][i]);
        row b22 = ((row *)lower)[1] + (common + minus[2][i] + minus[3][i]);
        // quarters]
        ((row *)upper)[0] = b11;
        ((row *)upper)[1] = b12;
        ((row *)lower)[0] = b21;
        ((row *)lower)[1] = b22;
        ADVANCE(upper, l);
        ADVANCE(lower, l);
    }
}

/* One pass over all of B, for `count` values of k. PAIR_ROWS divides m, and PAIR_COLUMNS l. */
INLINE void run_pass(enum pass pass, uint16_t *restrict b, const uint16_t *restrict a,
                     const int8_t *restrict s, size_t m, size_t n, size_t l, size_t count,
                     uint16_t *restrict strips)
{
    const size_t depth = round_up(count, 2 * TILE_DEPTH) / 2;
    const size_t rows_in_turn = TILE_COLUMNS / 8; /* 256 columns then fetch all PAIR_ROWS rows */
    uint16_t *panels = strips + PRODUCTS(pass) * depth * TILE_ROWS;
    pack_secret_sums(pass, panels, s, count, depth, l);
    for (size_t i = 0; i < m; i += PAIR_ROWS) {
        pack_public_sums(pass, strips, a + i * n, count, depth, n);
        const size_t next = i + PAIR_ROWS < m ? i + PAIR_ROWS : i;
        for (size_t j = 0; j < l; j += PAIR_COLUMNS) {
            size_t first = next + j / PAIR_COLUMNS * rows_in_turn % PAIR_ROWS;
            struct ahead ahead = {a + first * n, b + first * l, a + (first + rows_in_turn - 1) * n};
            const int16_t *own = (const int16_t *)panels + j / 2 * PRODUCTS(pass) * depth;
            if (pass == SHARED)
                multiply_shared(b + i * l + j, l, strips, own, depth, ahead);
            else
                multiply_single(b + i * l + j, l, strips, own, depth, ahead);
        }
    }
}

void lizard_matmul(uint16_t *restrict b, const uint16_t *restrict a, const int8_t *restrict s,
                   size_t m, size_t n, size_t l, void *restrict scratch)
{
    const int suits = l >= FEWEST_COLUMNS && l % PAIR_COLUMNS == 0;
    const size_t rows = suits ? m - m % PAIR_ROWS : 0;
    if (rows < m)
        tiled_product(b + rows * l, a + rows * n, s, m - rows, n, l, scratch);
    if (rows == 0)
        return;
    /* A pass packs at most count * l entries for `count` values of k. The blocks are equal. */
    const size_t blocks = (n * l - 1) / PANEL_ENTRIES + 1;
    const size_t step = round_up((n + blocks - 1) / blocks, 2 * TILE_DEPTH);
    for (size_t k = 0; k < n; k += step) {
        run_pass(SHARED, b, a + k, s + k * l, rows, n, l, least(n - k, step), scratch);
        run_pass(SINGLE, b, a + k, s + k * l, rows, n, l, least(n - k, step), scratch);
    }
}
