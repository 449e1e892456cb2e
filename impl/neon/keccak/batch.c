/* Batches of up to WIDTH states: 1, 2 in the vector registers, or 3 or 4 with hybrid.S. */
#include "keccak/batch.h"

void keccak_permute_x2(uint64_t a[25], uint64_t b[25]);
void keccak_permute_three(uint64_t a[25], uint64_t b[25], uint64_t c[25]);
void keccak_permute_four(uint64_t a[25], uint64_t b[25], uint64_t c[25], uint64_t d[25]);

/* Without the SHA-3 instructions, the vectors alone gain little on two passes in the integers. */
#if WIDTH == 2 || defined __ARM_FEATURE_SHA3
#define PAIRS 1
#else
#define PAIRS 0
#endif

const size_t keccak_batch_width = WIDTH;

void keccak_permute_batch(uint64_t *const states[], size_t count)
{
    if (WIDTH == 4 && count == 4) {
        keccak_permute_four(states[0], states[1], states[2], states[3]);
        return;
    }
    if (WIDTH >= 3 && count >= 3) {
        keccak_permute_three(states[0], states[1], states[2]);
        states += 3, count -= 3;
    }
    for (; PAIRS && count >= 2; states += 2, count -= 2)
        keccak_permute_x2(states[0], states[1]);
    while (count--)
        keccak_permute(*states++);
}
