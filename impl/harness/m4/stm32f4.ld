/* An STM32F405 or F407. The callee's stack comes first, so that it overflows into nothing. */
MEMORY
{
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 1024K
    ram (rw)   : ORIGIN = 0x20000000, LENGTH = 64K /* the other half is for the driver's slots */
}
ENTRY(harness_reset)

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text .text.*) } > flash
    .rodata : { *(.rodata .rodata.*) . = ALIGN(4); } > flash
    .stack (NOLOAD) : { *(.bss.harness_stack) } > ram
    .data : { harness_data = .; *(.data .data.*) . = ALIGN(4); } > ram AT > flash
    .bss : { harness_bss = .; *(.bss .bss.* COMMON) . = ALIGN(4); harness_free = .; } > ram
    /DISCARD/ : { *(.ARM.exidx*) }

    harness_image = LOADADDR(.data);
    harness_slots = ORIGIN(ram) + LENGTH(ram);
    ASSERT(harness_slots - harness_free >= 1024, "static data leave the driver no stack")
}
