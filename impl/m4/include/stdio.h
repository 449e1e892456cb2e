/* The firmware has no C library. impl/harness/print.c defines these, where it is linked. */
#ifndef M4_STDIO_H
#define M4_STDIO_H

#include <stddef.h>

typedef struct stream FILE;
extern FILE *stdout, *stderr;

int printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
int fprintf(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
int puts(const char *text);
int fputs(const char *text, FILE *stream);
int putchar(int letter);
int fflush(FILE *stream);

#endif
