#include "trace.h"

#include <inttypes.h>
#include <stdlib.h>

static uint32_t *events; /* the harness keeps everything below 4 GiB */
static uint64_t recorded, capacity, position, calls;
static const instruction *branch; /* the last instruction of the previous block */
static const instruction *ending; /* that of the current one */
static uint64_t outside;          /* the last such instruction that is not the harness's own */
static struct {
    const char *what;
    uint64_t pc, caller;
} difference;

void trace_begin(void)
{
    if (remove("restart") == 0)
        calls = recorded = 0;
    calls++;
    position = 0;
    difference.what = NULL;
}

static void event(uint64_t address, const char *what, const instruction *cause)
{
    if (calls == 2) {
        if (recorded == capacity) {
            capacity = 2 * capacity + 4096;
            events = realloc(events, capacity * sizeof *events);
            if (!events)
                abort();
        }
        events[recorded++] = (uint32_t)address;
    } else if (calls > 2 && !difference.what &&
               (position >= recorded || events[position] != (uint32_t)address)) {
        difference.what = what;
        difference.pc = cause->pc;
        difference.caller = cause->flags & HARNESS ? outside : cause->pc;
    }
    position++;
}

void trace_block(instruction *const *block, size_t count)
{
    branch = ending ? ending : block[0];
    ending = block[count - 1];
    if (!(branch->flags & HARNESS))
        outside = branch->pc;
    event(block[0]->pc, "branch", branch);
}

void trace_access(const instruction *i, uint64_t address)
{
    event(address, "address", i);
}

void trace_end(FILE *out)
{
    event(0, "branch", ending); /* so that a trace which stops early differs too */
    fprintf(out, "{\"events\": %" PRIu64, position);
    if (difference.what)
        fprintf(out, ", \"differs\": \"%s\", \"pc\": %" PRIu64 ", \"caller\": %" PRIu64,
                difference.what, difference.pc, difference.caller);
    fputs("}\n", out);
}
