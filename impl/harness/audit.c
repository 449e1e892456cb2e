#include "audit.h"

#include "common/secret.h"

#ifdef __ARM_ARCH_7EM__
static uint8_t recorded[1 << 12];
#else
static uint8_t recorded[1 << 16];
#endif
static size_t position;
static uint32_t replaying;

void harness_begin_secrets(uint32_t replay)
{
    position = 0;
    replaying = 0 - replay;
}

/* Recording and replaying touch the same addresses, since this runs inside the trace. */
void secret_declassify(void *value, size_t bytes)
{
    uint8_t *public = value;
    for (size_t i = 0; i < bytes; i++) {
        uint8_t *entry = &recorded[position++ % sizeof recorded];
        secret_keep(entry, &public[i], 1, secret_opaque(replaying));
        public[i] = *entry;
    }
}

void harness_reveal(uint64_t value)
{
    static volatile uint8_t table[256];
    for (unsigned i = 0; i < 8; i++, value >>= 8)
        (void)table[value & 255];
}
