/* ML-KEM with flat arguments, as the driver passes them. */
#include <string.h>

#include "mlkem/kernels.h"
#include "mlkem/mlkem.h"

enum { BLOCK_FIELDS = 112 };

/* The sampler may leave anything beyond the values that it keeps, and no oracle can foresee that.
 */
size_t entry_uniform(int16_t *out, const uint8_t *block)
{
    const size_t kept = mlkem_uniform(out, block);
    memset(out + kept, 0, (BLOCK_FIELDS - kept) * sizeof *out);
    return kept;
}

void entry_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *coins, size_t set)
{
    mlkem_keygen(pk, sk, coins, (mlkem_set)set);
}

int entry_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins, size_t set)
{
    return mlkem_encaps(ct, ss, pk, coins, (mlkem_set)set);
}

int entry_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, size_t set)
{
    return mlkem_decaps(ss, ct, sk, (mlkem_set)set);
}

int entry_check_public(const uint8_t *pk, size_t bytes, size_t set)
{
    return mlkem_check_public(pk, bytes, (mlkem_set)set);
}

int entry_check_secret(const uint8_t *sk, size_t bytes, size_t ct_bytes, size_t set)
{
    return mlkem_check_secret(sk, bytes, ct_bytes, (mlkem_set)set);
}
