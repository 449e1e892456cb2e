/* ML-DSA's arithmetic in NEON, on the butterflies that Scabbard and HAETAE use. Each transform
 * makes two passes of four layers: one across 16 registers, and one within each run of 16 values.
 */
#include "mldsa/kernels.h"
#include "ring_tables.h"

#define FOR(k, n) _Pragma("GCC unroll 8") for (size_t k = 0; k < n; k++)

/* In the tables, the first twiddles of the outer four layers' second pair, and of the runs. */
enum { QUARTERS = 1, RUNS = 5 };

/* Rows become columns, at no cost: only the names of the registers change. */
NTT32_INLINE void rename_square(int32x4_t x[4][4])
{
    FOR (row, 4) {
        FOR (column, row) {
            const int32x4_t above = x[column][row];
            x[column][row] = x[row][column], x[row][column] = above;
        }
    }
}

void mldsa_ntt(int32_t a[256])
{
    const int32x4_t q = vdupq_n_s32(MLDSA_Q);
    for (size_t i = 0; i < 16; i += 4) {
        int32x4_t x[4][4];
        const ntt32_twiddles first = ntt32_shared(mldsa_forward, 0);
        FOR (k, 4) {
            ntt32_load(x[k], a + i + 16 * k, 64);
            ntt32_two_layers(x[k], &first, q);
        }
        rename_square(x);
        FOR (k, 4) {
            const ntt32_twiddles w = ntt32_shared(mldsa_forward, QUARTERS + k);
            ntt32_two_layers(x[k], &w, q);
            ntt32_store(a + i + 64 * k, 16, x[k]);
        }
    }
    /* Two runs take each step in turn, so that one works while the other waits. */
    for (size_t run = 0; run < 16; run += 2) {
        int32x4_t x[2][4];
        FOR (r, 2) {
            const ntt32_twiddles w = ntt32_shared(mldsa_forward, RUNS + run + r);
            ntt32_load(x[r], a + 16 * (run + r), 4);
            ntt32_two_layers(x[r], &w, q);
        }
        FOR (r, 2) {
            const ntt32_twiddles own = ntt32_own(mldsa_forward, 256, run + r);
            ntt32_transpose(x[r]);
            ntt32_two_layers(x[r], &own, q);
        }
        FOR (r, 2) {
            ntt32_transpose(x[r]);
            ntt32_store(a + 16 * (run + r), 4, x[r]);
        }
    }
}

/* ntt32_undo_layers for the last two. The scale joins the last twiddle, so only the sums need a
 * multiplication of their own. */
NTT32_INLINE void undo_and_scale(int32x4_t x[4], const ntt32_twiddles *w, int32x4_t q)
{
    const int32x4_t last = vld1q_s32(last_layer);
    const int32x4_t scale = vdupq_laneq_s32(last, 0), scale_share = vdupq_laneq_s32(last, 1);
    const int32x4_t both = vdupq_laneq_s32(last, 2), both_share = vdupq_laneq_s32(last, 3);
    const int32x4_t upper = x[0] + x[1], c = ntt32_times(x[0] - x[1], w->t[1], w->share[1], q);
    const int32x4_t lower = x[2] + x[3], d = ntt32_times(x[2] - x[3], w->t[2], w->share[2], q);
    x[0] = ntt32_times(upper + lower, scale, scale_share, q);
    x[2] = ntt32_times(upper - lower, both, both_share, q);
    x[1] = ntt32_times(c + d, scale, scale_share, q);
    x[3] = ntt32_times(c - d, both, both_share, q);
}

/* The sums double in each layer, and 256 times 0.8 q still fits in 31 bits. */
void mldsa_intt(int32_t a[256])
{
    const int32x4_t q = vdupq_n_s32(MLDSA_Q);
    for (size_t run = 0; run < 16; run += 2) {
        int32x4_t x[2][4];
        FOR (r, 2) {
            ntt32_load(x[r], a + 16 * (run + r), 4);
            ntt32_transpose(x[r]);
        }
        FOR (r, 2) {
            const ntt32_twiddles own = ntt32_own(mldsa_inverse, 256, run + r);
            ntt32_undo_layers(x[r], &own, q);
        }
        FOR (r, 2) {
            const ntt32_twiddles w = ntt32_shared(mldsa_inverse, RUNS + run + r);
            ntt32_transpose(x[r]);
            ntt32_undo_layers(x[r], &w, q);
        }
        FOR (r, 2)
            ntt32_store(a + 16 * (run + r), 4, x[r]);
    }
    for (size_t i = 0; i < 16; i += 4) {
        int32x4_t x[4][4];
        FOR (k, 4) {
            const ntt32_twiddles w = ntt32_shared(mldsa_inverse, QUARTERS + k);
            ntt32_load(x[k], a + i + 64 * k, 16);
            ntt32_undo_layers(x[k], &w, q);
        }
        rename_square(x);
        const ntt32_twiddles first = ntt32_shared(mldsa_inverse, 0);
        FOR (k, 4) {
            undo_and_scale(x[k], &first, q);
            ntt32_store(a + i + 16 * k, 64, x[k]);
        }
    }
}

NTT32_INLINE void dot(int32_t *restrict out, const int32_t *a, const int32_t *b, size_t terms)
{
    for (size_t i = 0; i < 256; i += 16) {
        int64x2_t low[4], high[4];
        FOR (j, terms) {
            FOR (k, 4) {
                const int32x4_t x = vld1q_s32(a + 256 * j + i + 4 * k);
                const int32x4_t y = vld1q_s32(b + 256 * j + i + 4 * k);
                const int32x2_t x_low = vget_low_s32(x), y_low = vget_low_s32(y);
                low[k] = j ? vmlal_s32(low[k], x_low, y_low) : vmull_s32(x_low, y_low);
                high[k] = j ? vmlal_high_s32(high[k], x, y) : vmull_high_s32(x, y);
            }
        }
        FOR (k, 4)
            vst1q_s32(out + i + 4 * k, ntt32_montgomery(low[k], high[k], &mldsa_ring));
    }
}

/* Each number of terms that the scheme uses has a loop of its own. */
void mldsa_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t terms)
{
    switch (terms) {
    case 1:
        dot(out, a, b, 1);
        break;
    case 4:
        dot(out, a, b, 4);
        break;
    case 5:
        dot(out, a, b, 5);
        break;
    case 6:
        dot(out, a, b, 6);
        break;
    case 7:
        dot(out, a, b, 7);
        break;
    case 8:
        dot(out, a, b, 8);
        break;
    default:
        ntt32_dot(out, a, b, 256, terms, 256, &mldsa_ring);
    }
}
