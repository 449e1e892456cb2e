/* Outside the constant-time check, declassifying a value does nothing. */
#include "common/secret.h"

void secret_declassify(void *value, size_t bytes)
{
    (void)value, (void)bytes;
}
