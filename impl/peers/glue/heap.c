/* A heap for others' code, such as PQClean's sponges. Blocks lie one after another, and the space
 * comes back when the last of them, or all, are freed. So equal calls use equal addresses. */
#include <stddef.h>
#include <stdint.h>

#include "../../harness/platform.h"

#ifdef __ARM_ARCH_7EM__
enum { HEAP_BYTES = 4 << 10 };
#else
enum { HEAP_BYTES = 4 << 20 };
#endif
enum { ALIGNMENT = 16 };

int puts(const char *text);

static _Alignas(ALIGNMENT) uint8_t heap[HEAP_BYTES];
static size_t used, last_start, live_blocks;

static void *allocate(size_t bytes)
{
    if (bytes > HEAP_BYTES - used) {
        puts("it needs a larger heap than impl/peers/glue/heap.c has");
        harness_exit(1);
    }
    last_start = used;
    used += (bytes + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    live_blocks++;
    return heap + last_start;
}

void *malloc(size_t bytes)
{
    return allocate(bytes);
}

void *calloc(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return __builtin_memset(allocate(bytes), 0, bytes);
}

void free(void *block)
{
    if (!block)
        return;
    if (!--live_blocks)
        used = 0;
    else if (block == heap + last_start)
        used = last_start;
}
