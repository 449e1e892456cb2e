/* The firmware has no C library. impl/peers/glue defines these for others' code. */
#ifndef M4_STDLIB_H
#define M4_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define abs          __builtin_abs

void *malloc(size_t bytes);
void *calloc(size_t count, size_t size);
void free(void *block);
_Noreturn void exit(int status);
_Noreturn void abort(void);

#endif
