// uintptr_t harness_enter(harness_entry *entry, const uintptr_t arguments[8])
// Calls entry with the registers of harness_before and stores them to harness_after. It trusts no
// register after the call. The QEMU plugin measures from harness_begin to harness_end.
#include "asm.h"
#include "poison.h"

.macro address register, symbol
    adrp    \register, \symbol
    add     \register, \register, :lo12:\symbol
.endm

// ldp or stp on every callee-saved register. x18 is among them because Apple reserves it.
.macro each_saved move, at
    \move   d8, d9, [\at]
    \move   d10, d11, [\at, #16]
    \move   d12, d13, [\at, #32]
    \move   d14, d15, [\at, #48]
    \move   x18, x19, [\at, #64]
    \move   x20, x21, [\at, #80]
    \move   x22, x23, [\at, #96]
    \move   x24, x25, [\at, #112]
    \move   x26, x27, [\at, #128]
    \move   x28, x29, [\at, #144]
.endm

// Room for armlattice/backends/gem5/stage.py to tell gem5 of the measurement. That destroys x0.
.macro mark name
    .globl  \name
\name:
    nop
    nop
.endm

function_begin harness_enter
    address x9, saved
    each_saved stp, x9
    mov     x10, sp
    stp     x10, x30, [x9, #160]
    mov     x16, x0
    mov     x17, x1
    address x9, harness_before
    each_saved ldp, x9
    ldr     x10, [x9, #160]
    mov     sp, x10
    load_poison x8
    poison_vector_arguments x8
    poison_temporaries x8
    ldp     x6, x7, [x1, #48]
    ldp     x4, x5, [x1, #32]
    ldp     x2, x3, [x1, #16]
    mark    harness_mark_begin
    ldp     x0, x1, [x17]
    b       harness_begin           // so that a translation block starts there
    .globl  harness_begin, harness_end
harness_begin:
    blr     x16
harness_end:
    mov     x17, x0
    mark    harness_mark_end
    mov     x0, x17
    address x9, harness_after
    each_saved stp, x9
    mov     x10, sp
    str     x10, [x9, #160]
    address x9, saved
    each_saved ldp, x9
    ldp     x10, x30, [x9, #160]
    mov     sp, x10
    ret
function_end harness_enter

// The kernel's stack depends on the environment, and with it the cache sets that it falls in.
function_begin _start
    address x0, own_stack_top
    mov     sp, x0
    b       harness_main
function_end _start

// Room for armlattice/driver/plugin/hints.py to divert prefetches, which QEMU hides from plugins.
// It fills in the two additions and the branch; the reads of harness_hints spell out the address.
    .globl  harness_stubs, harness_stubs_end
harness_stubs:
.rept 256
    stp     x0, x1, [sp, #-32]!
    add     x0, x0, #0
    add     x0, x0, #0
    str     x2, [sp, #16]
    address x1, harness_hints
    ubfx    x2, x0, #16, #16
    ldrb    w2, [x1, x2]
    and     x0, x0, #0xffff
    ldrb    w2, [x1, x0]
    ldr     x2, [sp, #16]
    ldp     x0, x1, [sp], #32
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
saved:
    .space  176
