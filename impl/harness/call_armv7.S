// uintptr_t harness_enter(harness_entry *entry, const uintptr_t arguments[8])
// Calls entry with the registers of harness_before and stores them to harness_after. It trusts no
// register after the call. The QEMU plugin measures from harness_begin to harness_end.
#include "asm.h"
#include "poison.h"

.macro address register, symbol
    movw    \register, #:lower16:\symbol
    movt    \register, #:upper16:\symbol
.endm

// Room for armlattice/backends/gem5/stage.py to tell gem5 of the measurement. That destroys r0-r1.
.macro mark name
    .globl  \name
\name:
    nop
    nop
.endm

function_begin harness_enter
    push    {r4-r12, lr}
    vpush   {d8-d15}
    address r2, saved_sp
    str     sp, [r2]
    mov     r12, r0
    address lr, harness_before
    vldm    lr!, {d8-d15}
    ldm     lr!, {r4-r11}
    ldr     sp, [lr]
    add     lr, r1, #16
    load_poison r0
    poison_vector_arguments r0
    poison_temporaries r0
    ldm     lr, {r0-r3}
    stm     sp, {r0-r3}
    mark    harness_mark_begin
    ldmdb   lr, {r0-r3}
    b       harness_begin           // so that a translation block starts there
    .globl  harness_begin, harness_end
harness_begin:
    blx     r12
harness_end:
    mov     r12, r0
    mark    harness_mark_end
    mov     r0, r12
    address r1, harness_after
    vstm    r1!, {d8-d15}
    stm     r1!, {r4-r11}
    str     sp, [r1]
    address r2, saved_sp
    ldr     sp, [r2]
    vpop    {d8-d15}
    pop     {r4-r12, pc}
function_end harness_enter

// The kernel's stack depends on the environment, and with it the cache sets that it falls in.
function_begin _start
    address r0, own_stack_top
    mov     sp, r0
    b       harness_main
function_end _start

// Room for armlattice/driver/plugin/hints.py to divert prefetches, which QEMU hides from plugins.
// It fills in the two additions and the branch; the reads of harness_hints spell out the address.
    .globl  harness_stubs, harness_stubs_end
harness_stubs:
.rept 256
    push    {r0-r2}
    add     r0, r0, #0
    add     r0, r0, #0
    address r1, harness_hints
    ldrb    r2, [r1, r0, lsr #16]
    uxth    r0, r0
    ldrb    r2, [r1, r0]
    pop     {r0-r2}
    b       .
.endr
harness_stubs_end:

    .data
    .long   1                       // gem5 cannot load a program whose only data is .bss

    .bss
    .globl  harness_hints
harness_hints:
    .space  65536
    .balign 16
    .space  65536
own_stack_top:
saved_sp:
    .space  4
