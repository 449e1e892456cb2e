// uintptr_t harness_enter(harness_entry *entry, const uintptr_t arguments[8])
// Calls entry with the registers of harness_before and stores them to harness_after. It trusts no
// register after the call. The QEMU plugin measures from harness_begin to harness_end.
#include "asm.h"
#include "poison.h"

function_begin harness_enter
    push    {r4-r12, lr}
    vpush   {d8-d15}
    ldr     r2, =saved_sp
    str     sp, [r2]
    mov     r12, r0
    ldr     r0, =harness_before
    vldm    r0!, {d8-d15}
    ldm     r0!, {r4-r11}
    ldr     sp, [r0]
    add     lr, r1, #16
    load_poison r0
    poison_vector_arguments r0
    poison_temporaries r0
    ldm     lr, {r0-r3}
    stm     sp, {r0-r3}
    ldmdb   lr, {r0-r3}
    // The branch starts a translation block. Newer linkers refuse one to a global that has no type.
    b.w     1f
    .globl  harness_begin, harness_end
1:
harness_begin:
    blx     r12
harness_end:
    ldr     r1, =harness_after
    vstm    r1!, {d8-d15}
    stm     r1!, {r4-r11}
    str     sp, [r1]
    ldr     r2, =saved_sp
    ldr     sp, [r2]
    vpop    {d8-d15}
    pop     {r4-r12, pc}
function_end harness_enter
    .ltorg

    .bss
    .balign 4
saved_sp:
    .space  4
