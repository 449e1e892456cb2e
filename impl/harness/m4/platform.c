/* The platform on a bare Cortex-M4. Semihosting carries the driver's input and output, to QEMU or
 * to a debug probe, and the memory protection unit makes its guard pages. */
#include "../platform.h"

#include "../call.h"
#include "clock.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define FAULT_STATUS      REGISTER(0xe000ed28)
#define PROTECTED_ADDRESS REGISTER(0xe000ed34)
#define BUS_ADDRESS       REGISTER(0xe000ed38)
#define MPU_CONTROL       REGISTER(0xe000ed94)
#define MPU_BASE          REGISTER(0xe000ed9c)
#define MPU_ATTRIBUTES    REGISTER(0xe000eda0)
#define DEBUG_CONTROL     REGISTER(0xe000edfc)
#define TRACE_CONTROL     REGISTER(0xe0001000)
#define CYCLE_COUNT       REGISTER(0xe0001004)
#define FLASH_CONTROL     REGISTER(0x40023c00)

enum { OPEN = 1, WRITE = 5, READ = 6, EXIT = 0x18 };
enum { ILLEGAL = 4, MISALIGNED = 7, SEGMENTATION = 11 }; /* the driver speaks of Linux's signals */

extern uint8_t harness_slots[];

static uint32_t harness_ask_host(uint32_t what, const void *arguments)
{
    register uint32_t r0 __asm__("r0") = what;
    register const void *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

void harness_exit(int status)
{
    for (;;)
        harness_ask_host(EXIT, (void *)(status ? 0x20023 : 0x20026));
}

static void harness_transfer(uint32_t what, uintptr_t at, size_t bytes)
{
    static uint32_t handles[2]; /* plus one */
    uint32_t *handle = &handles[what == WRITE];
    if (!*handle)
        *handle =
            1 + harness_ask_host(OPEN, (uint32_t[]){(uintptr_t)":tt", what == WRITE ? 4 : 0, 3});
    while (bytes) {
        uint32_t left = harness_ask_host(what, (uint32_t[]){*handle - 1, at, bytes});
        if (left >= bytes)
            harness_exit(left > bytes);
        at += bytes - left, bytes = left;
    }
}

void harness_read(void *out, size_t bytes)
{
    harness_transfer(READ, (uintptr_t)out, bytes);
}

void harness_write(const void *in, size_t bytes)
{
    harness_transfer(WRITE, (uintptr_t)in, bytes);
}

/* A region has 2^bits bytes in eight parts. A higher number overrides a lower one. */
static void harness_region(uint32_t number, uintptr_t start, uint32_t bits, int access,
                           uint32_t parts)
{
    const uint32_t normal_memory = 1 << 28 | 3 << 17; /* and never executed */
    uint32_t permission = access == ACCESS_WRITE ? 3 : access == ACCESS_READ ? 6 : 0;
    MPU_BASE = start | 1 << 4 | number;
    MPU_ATTRIBUTES = normal_memory | permission << 24 | (~parts & 255) << 8 | (bits - 1) << 1 | 1;
    MPU_CONTROL = 5; /* on, with the default map behind the regions */
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

uint8_t *harness_reserve(size_t bytes)
{
    (void)bytes;
    harness_region(0, 0x10000000, 28, ACCESS_NONE, 255); /* all below the callee's stack */
    harness_region(1, (uintptr_t)harness_slots, 16, ACCESS_NONE, 255);
    return harness_slots;
}

/* The driver opens a slot from its second page, and that closes the rest. Six slots have a region.
 */
void harness_protect(void *start, size_t bytes, int access)
{
    uintptr_t slot = ((uintptr_t)start - (uintptr_t)harness_slots) / HARNESS_SLOT;
    if (slot < 6 && (uintptr_t)start % HARNESS_SLOT == HARNESS_PAGE)
        harness_region(2 + slot, (uintptr_t)start - HARNESS_PAGE, 13, access,
                       ((1u << bytes / HARNESS_PAGE) - 1) << 1);
}

uint32_t harness_open_clock(uint32_t processor)
{
    (void)processor;
    int steady = harness_start_clock((harness_rcc *)0x40023800);
    FLASH_CONTROL = 3 << 9; /* both caches, and no wait state */
    DEBUG_CONTROL |= 1 << 24;
    CYCLE_COUNT = 0;
    TRACE_CONTROL |= 1;
    __asm__ volatile("dsb\n\tisb");
    return (steady ? PINNED : 0) | (CYCLE_COUNT ? COUNTS_CYCLES : 0);
}

/* It wraps after three minutes, so only the low 32 bits of a difference count. */
uint64_t harness_clock(void)
{
    return CYCLE_COUNT;
}

_Noreturn void harness_on_fault(uintptr_t sp, uintptr_t pc)
{
    const uint32_t status = FAULT_STATUS;
    if (sp < (uintptr_t)harness_stack)
        harness_report_fault(SEGMENTATION, (uintptr_t)harness_stack - 1, 0);
    if (status >> 16)
        harness_report_fault(status >> 24 & 1 ? MISALIGNED : ILLEGAL, 0, pc);
    uintptr_t address = status >> 7 & 1 ? PROTECTED_ADDRESS : status >> 15 & 1 ? BUS_ADDRESS : 0;
    harness_report_fault(SEGMENTATION, address, pc);
}
