// The vector table, the start-up code and the entry to every fault.
#include "asm.h"

    .section .vectors, "a"
    .word   harness_slots           // the driver's stack ends where its slots start
    .word   harness_reset
    .rept 14
    .word   harness_fault
    .endr

function_begin harness_reset
    ldr     r0, =0xe000ed88         // CPACR: allow the floating-point unit
    mov     r1, #0xf << 20
    str     r1, [r0]
    dsb
    isb
    ldr     r0, =harness_data
    ldr     r1, =harness_image
    ldr     r2, =harness_bss
    subs    r2, r2, r0
    bl      memcpy
    ldr     r0, =harness_bss
    movs    r1, #0
    ldr     r2, =harness_free
    subs    r2, r2, r0
    bl      memset
    b       harness_serve
function_end harness_reset

// The stack may be what has failed, so the report gets a fresh one.
function_begin harness_fault
    mov     r0, sp
    ldr     r1, =0xe000ef34         // FPCCR: drop the lazy save to that stack
    movs    r2, #0
    str     r2, [r1]
    ldr     r1, =0x20000000
    cmp     r0, r1
    ite     hs
    ldrhs   r1, [r0, #24]           // the faulting instruction
    movlo   r1, #0
    ldr     sp, =harness_slots
    b       harness_on_fault
function_end harness_fault
    .ltorg
