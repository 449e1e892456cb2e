/* A batch of Keccak with flat arguments, as the driver passes them. ML-DSA uses it too. */
#include "keccak/batch.h"

void entry_batch(uint64_t *lanes, size_t count)
{
    uint64_t *states[KECCAK_WIDEST_BATCH] = {0};
    for (size_t k = 0; k < count; k++)
        states[k] = lanes + 25 * k;
    keccak_permute_batch(states, count);
}
