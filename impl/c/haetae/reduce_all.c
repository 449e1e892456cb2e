#include "haetae/reduce.h"

void haetae_freeze_all(int32_t *a, size_t count)
{
    for (size_t i = 0; i < count; i++)
        a[i] = haetae_freeze(a[i]);
}

void haetae_centre_all(int32_t *a, size_t count)
{
    for (size_t i = 0; i < count; i++)
        a[i] = haetae_reduce32_2q(a[i]);
}
