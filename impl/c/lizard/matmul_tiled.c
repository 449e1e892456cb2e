/* Lizard's product as the tiled product alone. */
#include "lizard/kernels.h"
#include "tiled.h"

void lizard_matmul(uint16_t *restrict b, const uint16_t *restrict a, const int8_t *restrict s,
                   size_t m, size_t n, size_t l, void *restrict scratch)
{
    tiled_product(b, a, s, m, n, l, scratch);
}
