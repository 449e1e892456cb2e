/* One call to the code under test. */
#ifndef HARNESS_CALL_H
#define HARNESS_CALL_H

#include <stdint.h>

#define HARNESS_ARGUMENTS 8
#ifdef __ARM_ARCH_7EM__
#define HARNESS_STACK_BYTES (48 << 10)
#else
#define HARNESS_STACK_BYTES (1 << 20)
#endif

typedef void harness_entry(void);
extern harness_entry *const harness_entries[];

/* The callee's own stack, with a guard page below it. */
extern uint8_t harness_stack[];

/* What the registers hold that carry no argument, when the callee starts. */
extern uintptr_t harness_poison;

/* Fills the stack that the callee will use. */
void harness_poison_stack(uint8_t pattern);

#ifdef __clang__
__attribute__((no_sanitize("function"))) /* every argument travels in one word, whatever its type */
#endif
static inline uintptr_t
harness_call_directly(harness_entry *entry, const uintptr_t *a)
{
    typedef uintptr_t word;
    word (*function)(word, word, word, word, word, word, word, word) = (__typeof__(function))entry;
    return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

/* Calls entry(arguments...). `*clobbered` gets a bit for each register that did not survive, in
 * the order that call_TARGET.S stores them. */
uintptr_t harness_call(harness_entry *entry, const uintptr_t arguments[HARNESS_ARGUMENTS],
                       uint32_t *clobbered);

#endif
