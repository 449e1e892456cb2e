// Direct Mapping: the three evaluations of scabbard/kernels.h. Base Armv8-A.
// The slides overwrite v8-v15, which a callee must save, so other registers stand in for those.
#include "asm.h"

// Applies an instruction to 16 coefficients, which fill two registers.
.macro on_two op, d0, d1, a0, a1, b0, b1
    \op     v\d0\().8h, v\a0\().8h, v\b0\().8h
    \op     v\d1\().8h, v\a1\().8h, v\b1\().8h
.endm

// void scabbard_evaluate(uint16_t out[9][16], const uint16_t a[64]): Algorithm 3.
function_begin scabbard_evaluate
// [evaluate
    ld1     {v26.8h, v27.8h}, [x1], #32     // a0
    ld1     {v22.8h, v23.8h}, [x1], #32     // a1
    ld1     {v4.8h, v5.8h}, [x1], #32       // a2
    ld1     {v0.8h, v1.8h}, [x1]            // a3
    on_two  add, 2, 3, 0, 1, 4, 5           // a2 + a3
    on_two  add, 24, 25, 22, 23, 26, 27     // a0 + a1
    on_two  add, 6, 7, 0, 1, 22, 23         // a1 + a3
    on_two  add, 20, 21, 4, 5, 26, 27       // a0 + a2
    on_two  add, 18, 19, 2, 3, 24, 25       // all four
    st1     {v0.8h-v3.8h}, [x0], #64
    st1     {v4.8h-v7.8h}, [x0], #64
    st1     {v18.8h-v21.8h}, [x0], #64
    st1     {v22.8h-v25.8h}, [x0], #64
    st1     {v26.8h, v27.8h}, [x0]
// evaluate]
    ret
function_end scabbard_evaluate

// void scabbard_toom3(uint16_t out[5][256], const uint16_t a[768]): Algorithm 4, eight times.
function_begin scabbard_toom3
    add     x6, x1, #512
    add     x7, x1, #1024
    add     x2, x0, #512
    add     x3, x0, #1024
    add     x4, x0, #1536
    add     x5, x0, #2048
    mov     x8, #8
1:  ld1     {v0.8h-v3.8h}, [x1], #64
    ld1     {v4.8h-v7.8h}, [x6], #64
    ld1     {v24.8h-v27.8h}, [x7], #64
    st1     {v0.8h-v3.8h}, [x0], #64
    st1     {v24.8h-v27.8h}, [x5], #64
    on_two  add, 20, 21, 0, 1, 24, 25
    on_two  add, 22, 23, 2, 3, 26, 27
    on_two  add, 16, 17, 20, 21, 4, 5
    on_two  add, 18, 19, 22, 23, 6, 7
    st1     {v16.8h-v19.8h}, [x2], #64      // at 1
    on_two  sub, 16, 17, 20, 21, 4, 5
    on_two  sub, 18, 19, 22, 23, 6, 7
    st1     {v16.8h-v19.8h}, [x3], #64      // at -1
    on_two  add, 16, 17, 16, 17, 24, 25
    on_two  add, 18, 19, 18, 19, 26, 27
    .irp r, 16, 17, 18, 19
        shl v\r\().8h, v\r\().8h, #1
    .endr
    on_two  sub, 16, 17, 16, 17, 0, 1
    on_two  sub, 18, 19, 18, 19, 2, 3
    st1     {v16.8h-v19.8h}, [x4], #64      // at -2
    subs    x8, x8, #1
    b.ne    1b
    ret
function_end scabbard_toom3

.macro shift_two d0, d1, a0, a1, by
    shl     v\d0\().8h, v\a0\().8h, #\by
    shl     v\d1\().8h, v\a1\().8h, #\by
.endm

// void scabbard_toom4(uint16_t out[7][64], const uint16_t a[256])
// The slides print no listing, and say that the method is the same.
function_begin scabbard_toom4
    mov     x8, #4
1:
slothy_start:                               // for `armlattice schedule`
    ldp     q2, q3, [x1, #128]
    ldp     q4, q5, [x1, #256]
    ldp     q6, q7, [x1, #384]
    ldp     q0, q1, [x1], #32
    stp     q6, q7, [x0, #768]
    on_two  add, 16, 17, 0, 1, 4, 5
    on_two  add, 18, 19, 2, 3, 6, 7
    on_two  add, 20, 21, 16, 17, 18, 19
    on_two  sub, 22, 23, 16, 17, 18, 19
    stp     q20, q21, [x0, #128]            // at 1
    stp     q22, q23, [x0, #256]            // at -1
    shift_two 16, 17, 0, 1, 2
    shift_two 18, 19, 2, 3, 2
    on_two  add, 16, 17, 16, 17, 4, 5
    on_two  add, 18, 19, 18, 19, 6, 7
    shift_two 16, 17, 16, 17, 1
    on_two  add, 20, 21, 16, 17, 18, 19
    on_two  sub, 22, 23, 16, 17, 18, 19
    stp     q20, q21, [x0, #384]            // at 1/2
    stp     q22, q23, [x0, #512]            // at -1/2
    shift_two 16, 17, 6, 7, 1
    on_two  add, 16, 17, 16, 17, 4, 5
    shift_two 16, 17, 16, 17, 1
    on_two  add, 16, 17, 16, 17, 2, 3
    shift_two 16, 17, 16, 17, 1
    on_two  add, 16, 17, 16, 17, 0, 1
    stp     q16, q17, [x0, #640]            // at 2
    stp     q0, q1, [x0], #32
slothy_end:
    subs    x8, x8, #1
    b.ne    1b
    ret
function_end scabbard_toom4
