// Stubs for the audit build, which is linked with --wrap for each name in CALLEES, each function
// that a line `entered` in ENTERED names, and each divider.
#include "asm.h"
#include "poison.h"

// Calls the real function, then destroys every register that a callee may, except the result in r0-r1.
.macro scramble name
.ifnb \name
function_begin __wrap_\name
    ldr     r12, =returns
    str     lr, [r12, #4]
    ldr     lr, [r12]               // return addresses go on a stack of their own, because the
    add     lr, lr, #4              // callee may have arguments on the real one
    str     lr, [r12]
    add     lr, lr, r12
    ldr     r12, [r12, #4]
    str     r12, [lr, #4]
    bl      __real_\name
    ldr     r12, =returns
    ldr     r2, [r12]
    add     r3, r12, r2
    ldr     lr, [r3, #4]
    sub     r2, r2, #4
    str     r2, [r12]
    ldr     r2, =0xdeadbeef
    mov     r3, r2
    mov     r12, r2
.irp vector, q0, q1, q2, q3, q8, q9, q10, q11, q12, q13, q14, q15
    vdup.32 \vector, r2
.endr
    bx      lr
    .ltorg
function_end __wrap_\name
.endif
.endm

// Shows the operands of a library division in the trace.
.macro reveal name, words
function_begin __wrap_\name
    push    {r0-r3, r12, lr}
    bl      harness_reveal
.if \words == 4
    ldrd    r0, r1, [sp, #8]
    bl      harness_reveal
.endif
    pop     {r0-r3, r12, lr}
    b       __real_\name
function_end __wrap_\name
.endm

ENTERED
.irp name, CALLEES
    scramble \name
.endr
.irp name, __aeabi_uidiv, __aeabi_idiv, __aeabi_uidivmod, __aeabi_idivmod
    reveal  \name, 2
.endr
.irp name, __aeabi_uldivmod, __aeabi_ldivmod
    reveal  \name, 4
.endr

    .bss
    .balign 4
returns:
    .space  1024
