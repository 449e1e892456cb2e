/* Assembly macros that put junk in whatever a callee may not rely on. `junk` is a register that
 * holds harness_poison. They leave alone every register that may hold an integer argument. */
#ifndef HARNESS_POISON_H
#define HARNESS_POISON_H

/* clang-format off */
#ifdef __aarch64__
.macro load_poison junk
    adrp    \junk, harness_poison
    ldr     \junk, [\junk, :lo12:harness_poison]
.endm

.macro poison_vector vector, junk
    dup     \vector\().2d, \junk
.endm

.macro poison_upper_half vector, junk
    ins     \vector\().d[1], \junk
.endm

.macro poison_vectors junk, numbers:vararg
.irp n, \numbers
    poison_vector v\n, \junk
.endr
.endm

.macro poison_vector_arguments junk
    poison_vectors \junk, 0, 1, 2, 3, 4, 5, 6, 7
.endm

.macro poison_temporaries junk
    and     x9, \junk, #0xf0000000
    msr     nzcv, x9
.irp n, 9, 10, 11, 12, 13, 14, 15
    mov     x\n, \junk
.endr
    poison_vectors \junk, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
.irp n, 8, 9, 10, 11, 12, 13, 14, 15 /* only the lower halves of these are saved */
    poison_upper_half v\n, \junk
.endr
.endm

#else
.macro load_poison junk
    movw    \junk, #:lower16:harness_poison
    movt    \junk, #:upper16:harness_poison
    ldr     \junk, [\junk]
.endm

.macro poison_vector_arguments junk
.irp pair, d0, d1, d2, d3, d4, d5, d6, d7
    vmov    \pair, \junk, \junk
.endr
.endm

.macro poison_temporaries junk
    msr     APSR_nzcvqg, \junk
#if __ARM_ARCH_PROFILE != 77 /* M, which has no further registers */
.irp vector, q8, q9, q10, q11, q12, q13, q14, q15
    vdup.32 \vector, \junk
.endr
#endif
.endm

/* A stub of the audit build. It poisons all but the arguments, and goes on to the real function. */
.macro entered name
function_begin __wrap_\name
    load_poison r12
    poison_temporaries r12
.rept 32
    push    {r12}
.endr
    add     sp, sp, #32 * 4
    b       __real_\name
function_end __wrap_\name
.endm
#endif
/* clang-format on */

#endif
