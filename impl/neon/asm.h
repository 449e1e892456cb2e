/* Opens and closes an assembly function for ELF and for Mach-O, which wants a leading underscore
 * and has no .type or .size. */
#ifndef NEON_ASM_H
#define NEON_ASM_H

/* clang-format off */
#ifdef __arm__
    .syntax unified
#if __ARM_ARCH_PROFILE == 77 /* M */
    .thumb
#else
    .arm
#endif
#endif

.macro function_begin name
    .text
    .p2align 4
#ifdef __MACH__
    .globl _\name
_\name:
#else
    .globl \name
    .type \name, %function
\name:
#endif
.endm

.macro function_end name
#ifdef __ELF__
    .size \name, . - \name
#endif
.endm

#ifdef __ELF__
    .pushsection .note.GNU-stack, "", %progbits
    .popsection
#endif
/* clang-format on */

#endif
