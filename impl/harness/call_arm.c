/* Calls through call_TARGET.S, which seeds the callee-saved registers and reads them back. */
#include <string.h>

#include "call.h"
#include "platform.h"

#ifdef __aarch64__
#define INTEGERS 12 /* x18-x29 */
#else
#define INTEGERS 8 /* r4-r11 */
#endif

typedef struct {
    uint64_t vectors[8]; /* d8-d15 */
    uintptr_t integers[INTEGERS];
    uintptr_t sp;
} registers;

registers harness_before, harness_after;
_Alignas(HARNESS_PAGE) uint8_t harness_stack[HARNESS_PAGE + HARNESS_STACK_BYTES];

uintptr_t harness_enter(harness_entry *entry, const uintptr_t *arguments);

/* Each saved register gets a value of its own, so that a callee cannot exchange two unseen. */
static uintptr_t seed(unsigned index)
{
    return (uintptr_t)(0xc2b2ae3d27d4eb4f * (index + 1)) ^ harness_poison;
}

void harness_poison_stack(uint8_t pattern)
{
    memset(harness_stack + HARNESS_PAGE, pattern, HARNESS_STACK_BYTES);
}

uintptr_t harness_call(harness_entry *entry, const uintptr_t arguments[HARNESS_ARGUMENTS],
                       uint32_t *clobbered)
{
    if (!harness_before.sp) {
        harness_protect(harness_stack, HARNESS_PAGE, ACCESS_NONE);
        /* Armv7 passes arguments 5 to 8 in these 16 bytes. */
        harness_before.sp = (uintptr_t)(harness_stack + sizeof harness_stack - 16);
    }
    if (harness_before.integers[0] != seed(0)) {
        for (unsigned i = 0; i < 8; i++)
            harness_before.vectors[i] = (uint64_t)seed(INTEGERS + i) << 32 ^ seed(INTEGERS + 8 + i);
        for (unsigned i = 0; i < INTEGERS; i++)
            harness_before.integers[i] = seed(i);
    }
    uintptr_t result = harness_enter(entry, arguments);
    *clobbered = (uint32_t)(harness_after.sp != harness_before.sp) << (8 + INTEGERS);
    for (unsigned i = 0; i < 8; i++)
        *clobbered |= (uint32_t)(harness_after.vectors[i] != harness_before.vectors[i]) << i;
    for (unsigned i = 0; i < INTEGERS; i++)
        *clobbered |= (uint32_t)(harness_after.integers[i] != harness_before.integers[i])
                      << (8 + i);
    return result;
}
