/* Erases secrets in ways that the optimiser may not remove. Registers are not erased. */
#ifndef COMMON_WIPE_H
#define COMMON_WIPE_H

#include <string.h>

static inline void secret_wipe(void *start, size_t bytes)
{
    memset(start, 0, bytes);
    __asm__ volatile("" : : "r"(start) : "memory");
}

/* Erases the frames of the functions that its caller has called. Those keep their arrays in a
 * structure that the caller wipes, so they hold only small buffers and spilled registers. */
__attribute__((noinline, unused)) static void secret_wipe_stack(void)
{
    unsigned char frames[2048];
    secret_wipe(frames, sizeof frames);
}

#endif
