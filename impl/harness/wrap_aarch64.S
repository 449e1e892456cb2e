// Stubs for the audit build, which is linked with --wrap for each name in CALLEES, each function
// that a line `entered` in ENTERED names, and each divider.
#include "asm.h"
#include "poison.h"

.macro spoil vector
    dup     \vector\().2d, x2
.endm

.macro spoil_upper vector
    ins     \vector\().d[1], x2
.endm

// Calls the real function, then destroys every register that a callee may, except the result in x0-x1.
.macro scramble name
.ifnb \name
function_begin __wrap_\name
    ldr     x16, =returns           // return addresses go on a stack of their own, because the
    ldr     x17, [x16]              // callee may have arguments on the real one
    add     x17, x17, #8
    str     x17, [x16]
    str     x30, [x16, x17]
    bl      __real_\name
    ldr     x16, =returns
    ldr     x17, [x16]
    ldr     x30, [x16, x17]
    sub     x17, x17, #8
    str     x17, [x16]
    ldr     x2, =0xdeadbeefdeadbeef
.irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
    mov     x\n, x2
.endr
.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    spoil   v\n
.endr
.irp n, 8, 9, 10, 11, 12, 13, 14, 15 // a callee keeps only the lower halves of these
    spoil_upper v\n
.endr
    ret
    .ltorg
function_end __wrap_\name
.endif
.endm

// An argument of `bits` bits leaves the rest of its register undefined.
.macro poison_above n, bits
.if \bits == 0
    mov     x\n, x17
.elseif \bits < 64
    bfi     x\n, x17, #\bits, #64 - \bits
.endif
.endm

// Poisons all but the arguments, and goes on to the real function. Each b is the width of an
// argument. `plain` is 0 if the prototype is unknown, so that any of x0-x8 and v0-v7 may be in use.
.macro entered name, plain=0, b0=64, b1=64, b2=64, b3=64, b4=64, b5=64, b6=64, b7=64
function_begin __wrap_\name
    load_poison x17
    poison_temporaries x17
    poison_above 0, \b0; poison_above 1, \b1; poison_above 2, \b2; poison_above 3, \b3
    poison_above 4, \b4; poison_above 5, \b5; poison_above 6, \b6; poison_above 7, \b7
.if \plain
    poison_vector_arguments x17
.endif
.rept 8
    stp     q16, q16, [sp, #-32]!
.endr
    add     sp, sp, #8 * 32
    b       __real_\name
function_end __wrap_\name
.endm

// Shows the operands of a 128-bit library division in the trace.
.macro reveal name
function_begin __wrap_\name
    stp     x0, x1, [sp, #-48]!
    stp     x2, x3, [sp, #16]
    str     x30, [sp, #32]
.irp at, 0, 8, 16, 24
    ldr     x0, [sp, #\at]
    bl      harness_reveal
.endr
    ldr     x30, [sp, #32]
    ldp     x2, x3, [sp, #16]
    ldp     x0, x1, [sp], #48
    b       __real_\name
function_end __wrap_\name
.endm

ENTERED
.irp name, CALLEES
    scramble \name
.endr
.irp name, __udivti3, __divti3, __umodti3, __modti3
    reveal  \name
.endr

    .bss
    .balign 8
returns:
    .space  2048
