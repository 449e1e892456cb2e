/* The firmware has no C library. impl/harness/string.c defines what the compiler does not inline.
 */
#ifndef M4_STRING_H
#define M4_STRING_H

#include <stddef.h>

#define memcmp  __builtin_memcmp
#define memcpy  __builtin_memcpy
#define memmove __builtin_memmove
#define memset  __builtin_memset
#define strlen  __builtin_strlen

#endif
