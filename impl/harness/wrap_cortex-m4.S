// Stubs for the audit build, which is linked with --wrap for each name in CALLEES, and for each
// function that a line `entered` in ENTERED names.
#include "asm.h"
#include "poison.h"

// Calls the real function, then destroys every register that a callee may, except the result in r0-r1.
// Return addresses go on a stack of their own, because the callee may have arguments on the real one.
.macro scramble name
.ifnb \name
function_begin __wrap_\name
    push    {r0}
    ldr     r12, =returns
    ldr     r0, [r12]
    adds    r0, r0, #4
    str     r0, [r12]
    str     lr, [r12, r0]
    pop     {r0}
    bl      __real_\name
    ldr     r12, =returns
    ldr     r2, [r12]
    ldr     lr, [r12, r2]
    subs    r2, r2, #4
    str     r2, [r12]
    ldr     r2, =0xdeadbeef
    mov     r3, r2
    mov     r12, r2
.irp pair, d0, d1, d2, d3, d4, d5, d6, d7
    vmov    \pair, r2, r3
.endr
    bx      lr
    .ltorg
function_end __wrap_\name
.endif
.endm

ENTERED
.irp name, CALLEES
    scramble \name
.endr

    .bss
    .balign 4
returns:
    .space  256
