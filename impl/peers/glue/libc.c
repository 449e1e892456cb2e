/* The few functions of the C library that others' code calls besides those of the harness. */
#include <stddef.h>

#include "../../harness/platform.h"

int printf(const char *format, ...);

_Noreturn void exit(int status)
{
    printf("it called exit(%d)\n", status);
    harness_exit(1);
}

_Noreturn void abort(void)
{
    printf("it called abort()\n");
    harness_exit(1);
}

_Noreturn void __assert_fail(const char *text, const char *file, unsigned line, const char *in)
{
    printf("%s:%u: %s: the assertion `%s` failed\n", file, line, in, text);
    harness_exit(1);
}

size_t strlen(const char *text)
{
    size_t bytes = 0;
    while (((const volatile char *)text)[bytes]) /* or the compiler would call strlen here */
        bytes++;
    return bytes;
}

void explicit_bzero(void *start, size_t bytes)
{
    __builtin_memset(start, 0, bytes);
    __asm__ volatile("" : : "r"(start) : "memory");
}
