/* The constant-time check: compares the instruction and data addresses of successive calls.
 * The first call warms up, the second is recorded, and each later one is compared with it.
 * If a file ./restart has appeared, the next call counts as the first again. */
#ifndef PLUGIN_TRACE_H
#define PLUGIN_TRACE_H

#include <stdio.h>

#include "table.h"

void trace_begin(void);
void trace_block(instruction *const *block, size_t count);
void trace_access(const instruction *i, uint64_t address);

/* Writes a line of JSON with the first difference, if any. */
void trace_end(FILE *out);

#endif
