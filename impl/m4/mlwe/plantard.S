// Kyber's transforms with Plantard's multiplication, after Huang, Zhang, Zhao, Liu, Cheung, Koc and
// Chen (TCHES 2022), in two passes. The floating-point registers hold twiddles and half of the data,
// so that one pass covers four layers, as Abdulrahman, Hwang, Kannwischer and Sprenkels do (ACNS 2022).
// The forward transform takes sizes up to q to at most 4.6q, and the inverse takes q to q/2 + 1.
// Both save s16-s23.
#include "layers.h"

    field 3329, 17, 256, 1
    product_bound 32768                         // any halfword
    .set .Lhalf, .Lproduct

.macro constants label
    .pushsection .rodata
    .balign 4
\label:
.endm

// The twiddle of remainder `index` after `depth` layers.
.macro tree_word depth, index
    node \depth + 1, 2 * (\index)
    power_word .Lnode
.endm
.macro power_word e, factor=1
    power \e
    prepared (.Lw * \factor % .Lq)
    .word .Lc
.endm

.macro add_subtract top, bottom, product
    usub16  data\bottom, data\top, \product
    uadd16  data\top, data\top, \product
    .set .Lbound\top, .Lbound\top + .Lhalf
    .set .Lbound\bottom, .Lbound\top
    require_halfword .Lbound\top
.endm

// Butterflies on pairs of registers, with the twiddle that is loaded.
.macro pairs top, bottom, more:vararg
    times   temp, data\bottom, twiddle
    add_subtract \top, \bottom, temp
    .ifnb \more
        pairs \more
    .endif
.endm
.macro cached from, list:vararg
    vmov    twiddle, s\from
    pairs \list
.endm
.macro listed list:vararg
    ldr     twiddle, [table], #4
    pairs \list
.endm

.macro load first, stride
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        ldr.w data\i, [poly, #\first + \i * \stride]
        .set .Lbound\i, .Lbound
    .endr
.endm

.macro begin name, words, last=s22
function_begin \name
    push.w  {r4-r11, lr}
    vpush   {s16-s23}
    load_modulus
    address table, \words
    vldm    table!, {s8-\last}
.endm

.macro until_end label
    vmov    temp, s23
    cmp.w   poly, temp
    bne.w   \label
.endm

.macro set_end bytes
    add.w   temp, poly, #\bytes
    vmov    s23, temp
.endm

.macro finish name
    vpop    {s16-s23}
    pop.w   {r4-r11, pc}
function_end \name
.endm

// The fourth layer: the odd words are multiplied and put aside, and later meet the even ones.
// [aside
.macro aside i, from
    vmov    twiddle, s\from
    times   temp, data\i, twiddle
    vmov    s\i, temp
.endm
.macro meet i, upper, lower
    vmov    temp, s\i
    usub16  twiddle, data\i, temp
    uadd16  data\i, data\i, temp
    str.w   twiddle, [poly, #\lower]
    .if \i
        str.w data\i, [poly, #\upper]
    .endif
.endm
// aside]

constants .Lforward
    .irp depth, 0, 1, 2, 3
        .set .Lindex, 0
        .rept 1 << \depth
            tree_word \depth, .Lindex
            .set .Lindex, .Lindex + 1
        .endr
    .endr
    .set .Lindex, 0
    .rept 16
        tree_word 4, .Lindex
        .irp k, 0, 1
            tree_word 5, 2 * .Lindex + \k
            tree_word 6, 4 * .Lindex + 2 * \k; tree_word 6, 4 * .Lindex + 2 * \k + 1
        .endr
        .set .Lindex, .Lindex + 1
    .endr
    .popsection

.macro far_layers first
    load \first, 64
    cached 8, 0, 4, 1, 5, 2, 6, 3, 7
    cached 9, 0, 2, 1, 3
    cached 10, 4, 6, 5, 7
    cached 11, 0, 1; cached 12, 2, 3; cached 13, 4, 5; cached 14, 6, 7
.endm

// A store costs nothing extra just after a load, so each twiddle's load has one.
.macro fetch_and_store i, at
    ldr     twiddle, [table], #4
    str.w   data\i, [poly, #\at]
.endm

    .globl  mlwe_kyber_noise
    .thumb_set mlwe_kyber_noise, mlwe_kyber_forward
begin mlwe_kyber_forward, .Lforward
    .set .Lbound, .Lq
    set_end 32
1:  far_layers 32
    aside 0, 15; aside 1, 16; aside 2, 17; aside 3, 18; aside 4, 19; aside 5, 20; aside 6, 21; aside 7, 22
    far_layers 0
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        meet \i, 64 * \i, 64 * \i + 32
    .endr
    str     data0, [poly], #4
    until_end 1b

    .set .Lbound, .Lbound7 + .Lhalf
    sub.w   poly, poly, #32
    set_end 512
2:  load 0, 4
    listed 0, 4, 1, 5, 2, 6, 3, 7
    listed 0, 2, 1, 3
    listed 0, 1
    fetch_and_store 1, 4
    pairs 2, 3
    fetch_and_store 2, 8
    pairs 4, 6, 5, 7
    fetch_and_store 3, 12
    pairs 4, 5
    fetch_and_store 4, 16
    pairs 6, 7
    str.w   data5, [poly, #20]
    str.w   data6, [poly, #24]
    str.w   data7, [poly, #28]
    str     data0, [poly], #32
    until_end 2b
    .if 10 * .Lbound7 > 46 * .Lq
        .error "the results can pass their range"
    .endif
finish mlwe_kyber_forward

// The inverse is a cyclic transform from near partners to far ones, and then a twist of every word.
// Many of the first layers' twiddles are 1, and need no multiplication.
.macro plain sum, difference, a, b
    uadd16  \sum, \a, \b
    usub16  \difference, \a, \b
.endm

// Three layers on eight neighbouring words. A plain butterfly needs a third register, so the words
// start where its moves bring them home. The inputs are small enough for three plain layers.
.macro near_layers first
    .set .Lat, \first
    .irp register, data0, data1, data2, data3, data4, data5, data6, data7
        ldr.w \register, [poly, #.Lat]
        .set .Lat, .Lat + 4
    .endr
    plain temp, data1, data0, data1
    plain data0, data3, data2, data3
    plain twiddle, data2, temp, data0                 // word 0 is in `twiddle`
    plain temp, data5, data4, data5
    plain data0, data7, data6, data7
    plain data4, data6, temp, data0
    plain data0, data4, twiddle, data4
    .irp i, 1, 3, 5, 7
        .set .Lbound\i, 2 * .Lbound
    .endr
    .set .Lbound2, 4 * .Lbound
    .set .Lbound0, 8 * .Lbound
    .set .Lbound4, 8 * .Lbound
    require_halfword .Lbound0
    cached 12, 1, 3, 5, 7, 2, 6
    cached 10, 1, 5
    cached 14, 3, 7
.endm

// Powers of the inverse of 17^2, which has order 128.
.macro cyclic_word e
    power_word 256 - 2 * (\e)
.endm
.macro twist_word word
    power_word 256 - (\word), .Lscale
.endm
    .set .Lscale, 512                           // R / 128

constants .Linverse_words
    .irp k, 0, 1, 2, 3, 4, 5, 6, 7
        cyclic_word 8 * \k
    .endr
    .set .Lindex, 0
    .rept 16
        cyclic_word 4 * .Lindex
        cyclic_word 2 * .Lindex; cyclic_word 2 * .Lindex + 32
        .irp k, 0, 1, 2, 3
            cyclic_word .Lindex + 16 * \k
        .endr
        .irp k, 1, 2, 3, 4, 5, 6, 7, 0
            twist_word .Lindex + 16 * \k
        .endr
        .set .Lindex, .Lindex + 1
    .endr
    .popsection

.macro twist i
    times   data\i, data\i, twiddle
    fetch_and_store \i, 64 * \i
.endm

begin mlwe_kyber_inverse, .Linverse_words, s15
    .set .Lbound, .Lq
    set_end 512
1:  near_layers 32
    aside 0, 8; aside 1, 9; aside 2, 10; aside 3, 11; aside 4, 12; aside 5, 13; aside 6, 14; aside 7, 15
    near_layers 0
    vmov    twiddle, s8                         // times 1, so that the sums of eight have room again
    times   data0, data0, twiddle
    times   data4, data4, twiddle
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        meet \i, 4 * \i, 4 * \i + 32
    .endr
    str     data0, [poly], #64
    until_end 1b

    .set .Lbound, .Lbound2 + .Lhalf             // the largest that is left
    sub.w   poly, poly, #512
    set_end 64
2:  load 0, 64
    listed 0, 1, 2, 3, 4, 5, 6, 7
    listed 0, 2, 4, 6
    listed 1, 3, 5, 7
    listed 0, 4; listed 1, 5; listed 2, 6; listed 3, 7
    ldr     twiddle, [table], #4
    .irp i, 1, 2, 3, 4, 5, 6, 7
        twist \i
    .endr
    times   data0, data0, twiddle
    str     data0, [poly], #4
    until_end 2b
finish mlwe_kyber_inverse
