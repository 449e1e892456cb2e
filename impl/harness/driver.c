/* Serves calls that arrive on standard input; armlattice/driver/session.py is the other end.
 * Each pointer argument gets a slot of its own, with inaccessible pages on both sides. */
#include <string.h>

#include "audit.h"
#include "call.h"
#include "platform.h"

#define CANARY_BYTES 256
#define JUNK         0xa5

enum { POINTER = 1, SENT = 2, RETURNED = 4, WRITABLE = 8, ALIASED = 16, DIRTIED = 32 };
enum { DONE = 0x454e4f44, FAULT = 0x544c5546 };

typedef struct {
    uint32_t flags;
    uint32_t value;  /* a scalar, or a buffer's length */
    uint32_t offset; /* of the buffer in its open pages; if ALIASED, the argument that it shares */
    uint32_t open;   /* bytes of the slot to make accessible */
} argument;

typedef struct {
    uint32_t entry;
    uint32_t replay;  /* see audit.h */
    uint32_t repeats; /* if not 0, time this many calls on the processor below */
    uint32_t processor;
    uint32_t register_poison, stack_poison; /* a byte each; the stack is left as it is for 0 */
    uint32_t streamed; /* if not 0, make this many calls, each on inputs of its own */
    uint32_t returns;  /* whether each of those sends its result after its outputs */
    argument arguments[HARNESS_ARGUMENTS];
} request;

typedef struct {
    uint32_t kind;
    uint32_t result;    /* or a fault's signal */
    uint32_t clobbered; /* see call.h */
    uint32_t trampled;  /* two bits for each argument's canaries */
    uint32_t clock;     /* see harness_open_clock */
    uint32_t overflow;  /* the fault was a stack overflow */
    uint64_t elapsed, place, pc;
} reply;

static uint8_t *arena;
uintptr_t harness_poison;

static uint8_t *slot(unsigned index)
{
    return arena + index * HARNESS_SLOT + HARNESS_PAGE;
}

static void open_slot(unsigned index, uint32_t bytes, int access)
{
    static uint32_t open[HARNESS_ARGUMENTS];
    if (open[index] > bytes)
        harness_protect(slot(index) + bytes, open[index] - bytes, ACCESS_NONE);
    open[index] = bytes;
    if (bytes)
        harness_protect(slot(index), bytes, access);
}

/* The canaries lie on the sides of a buffer that do not touch a guard page. */
static size_t canary_start(const argument *a)
{
    return a->offset > CANARY_BYTES ? a->offset - CANARY_BYTES : 0;
}

static size_t canary_end(const argument *a)
{
    size_t end = a->offset + a->value + CANARY_BYTES;
    return end < a->open ? end : a->open;
}

static int is_junk(const uint8_t *from, const uint8_t *to)
{
    uint8_t changed = 0;
    while (from < to)
        changed |= *from++ ^ JUNK;
    return !changed;
}

static int owns_slot(const argument *a)
{
    return (a->flags & (POINTER | ALIASED)) == POINTER;
}

static void time_calls(reply *done, const request *r, const uintptr_t *values)
{
    static uint32_t opened, clock;
    if (!opened++)
        clock = harness_open_clock(r->processor);
    uint64_t start = harness_clock();
    for (uint32_t i = 0; i < r->repeats; i++)
        done->result = (uint32_t)harness_call_directly(harness_entries[r->entry], values);
    done->elapsed = harness_clock() - start;
    done->clock = clock;
}

static void write_outputs(const request *r, const uintptr_t *values)
{
    for (unsigned i = 0; i < HARNESS_ARGUMENTS; i++)
        if (r->arguments[i].flags & RETURNED)
            harness_write((const void *)values[i], r->arguments[i].value);
}

/* Reads, calls and writes by turns, with every array at one address throughout. */
static void stream_calls(reply *done, const request *r, const uintptr_t *values)
{
    for (uint32_t call = 0; call < r->streamed; call++) {
        for (unsigned i = 0; i < HARNESS_ARGUMENTS; i++)
            if (r->arguments[i].flags & SENT)
                harness_read((void *)values[i], r->arguments[i].value);
        uint32_t clobbered;
        done->result = (uint32_t)harness_call(harness_entries[r->entry], values, &clobbered);
        done->clobbered |= clobbered;
        write_outputs(r, values);
        if (r->returns)
            harness_write(&done->result, sizeof done->result);
    }
}

static void serve_one(void)
{
    request r;
    reply done = {.kind = DONE};
    uintptr_t values[HARNESS_ARGUMENTS];
    harness_read(&r, sizeof r);

    for (unsigned i = 0; i < HARNESS_ARGUMENTS; i++) {
        const argument *a = &r.arguments[i];
        values[i] = a->flags & ALIASED ? values[a->offset] : a->value;
        if (owns_slot(a)) {
            open_slot(i, a->open, ACCESS_WRITE);
            size_t end = a->offset + a->value;
            memset(slot(i) + canary_start(a), JUNK, a->offset - canary_start(a));
            memset(slot(i) + end, JUNK, canary_end(a) - end);
            if (a->flags & DIRTIED)
                memset(slot(i) + a->offset, JUNK, a->value);
            values[i] = (uintptr_t)(slot(i) + a->offset);
        }
        if (a->flags & SENT && !r.streamed)
            harness_read((void *)values[i], a->value);
        if (owns_slot(a) && !(a->flags & WRITABLE))
            open_slot(i, a->open, ACCESS_READ);
    }

    harness_begin_secrets(r.replay);
    harness_poison = r.register_poison * (UINTPTR_MAX / UINT8_MAX);
    if (r.stack_poison)
        harness_poison_stack((uint8_t)r.stack_poison);
    if (r.repeats)
        time_calls(&done, &r, values);
    else if (r.streamed)
        stream_calls(&done, &r, values);
    else
        done.result = (uint32_t)harness_call(harness_entries[r.entry], values, &done.clobbered);

    for (unsigned i = 0; i < HARNESS_ARGUMENTS; i++) {
        const argument *a = &r.arguments[i];
        if (owns_slot(a)) {
            int before = is_junk(slot(i) + canary_start(a), slot(i) + a->offset);
            int after = is_junk(slot(i) + a->offset + a->value, slot(i) + canary_end(a));
            done.trampled |= ((before ? 0u : 1u) | (after ? 0u : 2u)) << 2 * i;
        }
    }
    harness_write(&done, sizeof done);
    if (!r.streamed)
        write_outputs(&r, values);
}

void harness_serve(void)
{
    arena = harness_reserve(HARNESS_ARGUMENTS * HARNESS_SLOT);
    for (;;)
        serve_one();
}

void harness_report_fault(int signal, uintptr_t address, uintptr_t pc)
{
    reply fault = {
        .kind = FAULT, .result = (uint32_t)signal, .place = address - (uintptr_t)arena, .pc = pc};
    fault.overflow = address - ((uintptr_t)harness_stack - HARNESS_STACK_BYTES) <
                     HARNESS_STACK_BYTES + HARNESS_PAGE;
    harness_write(&fault, sizeof fault);
    harness_exit(1);
}
