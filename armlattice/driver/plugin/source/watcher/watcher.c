/* A second plugin, which counts the instructions of each call and sees whether one touches the
 * stack below the stack pointer. Reads ./table and appends a line for each call to ./report.
 *
 * QEMU 7 shows a plugin no registers. So the table says how each instruction moves the stack
 * pointer, and every access that is relative to it gives its value anew. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../qemu_api.h"

EXPORTED int qemu_plugin_version = INTERFACE_VERSION;

void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *instruction,
                                            void (*callback)(unsigned, void *), int flags,
                                            void *data);

/* These mirror armlattice/driver/plugin/watcher.py. */
enum { MOVES, LOSES, ACCESSES };
typedef struct {
    uint64_t pc;
    int kind;
    int64_t offset; /* of its first access, from the stack pointer before it */
    int64_t change; /* of the stack pointer */
} row;

typedef struct {
    uint64_t pc, count;
} block;

static FILE *report;
static row *rows;
static size_t row_count;
static uint64_t begin, end, stack_low, stack_top;

enum { UNKNOWN = 0 };
static int running, is_first_access;
static uint64_t instructions, offender;
static uint64_t sp;
static uint64_t lowest; /* the lower of its values before and after the latest ACCESSES */

static void on_block(unsigned cpu, void *data)
{
    (void)cpu;
    const block *b = data;
    if (b->pc == begin)
        running = 1, instructions = offender = 0, sp = stack_top;
    if (b->pc == end && running) {
        running = 0;
        fprintf(report, "{\"instructions\": %" PRIu64 ", \"below\": %" PRIu64 "}\n", instructions,
                offender);
        fflush(report);
    }
    instructions += b->count;
}

static void on_row(unsigned cpu, void *data)
{
    (void)cpu;
    const row *r = data;
    is_first_access = 1;
    if (r->kind == LOSES)
        sp = UNKNOWN;
    if (r->kind == MOVES && sp != UNKNOWN)
        sp += (uint64_t)r->change;
}

static void judge(uint64_t address, uint64_t limit, uint64_t pc)
{
    if (address < limit && address >= stack_low && limit <= stack_top && running && !offender)
        offender = pc;
}

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void *pc)
{
    (void)cpu, (void)info;
    judge(address, sp, (uintptr_t)pc);
}

static void on_relative_access(unsigned cpu, uint32_t info, uint64_t address, void *data)
{
    (void)cpu, (void)info;
    const row *r = data;
    if (is_first_access) {
        uint64_t before = address - (uint64_t)r->offset;
        sp = before + (uint64_t)r->change;
        lowest = sp < before ? sp : before;
        is_first_access = 0;
    }
    judge(address, lowest, r->pc);
}

static int by_address(const void *pc, const void *other)
{
    uint64_t wanted = *(const uint64_t *)pc, found = ((const row *)other)->pc;
    return (wanted > found) - (wanted < found);
}

static void instrument(struct qemu_plugin_tb *tb)
{
    block *b = malloc(sizeof *b);
    if (!b)
        abort();
    b->count = qemu_plugin_tb_n_insns(tb);
    b->pc = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(tb, 0));
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_block, NO_REGISTERS, b);
    for (size_t k = 0; k < b->count; k++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, k);
        uint64_t pc = qemu_plugin_insn_vaddr(insn);
        row *r = bsearch(&pc, rows, row_count, sizeof *rows, by_address);
        if (r)
            qemu_plugin_register_vcpu_insn_exec_cb(insn, on_row, NO_REGISTERS, r);
        if (r && r->kind == ACCESSES)
            qemu_plugin_register_vcpu_mem_cb(insn, on_relative_access, NO_REGISTERS,
                                             READS_AND_WRITES, r);
        else
            qemu_plugin_register_vcpu_mem_cb(insn, on_access, NO_REGISTERS, READS_AND_WRITES,
                                             (void *)(uintptr_t)pc);
    }
}

static int read_table(FILE *table)
{
    if (fscanf(table, "%" SCNu64 "%" SCNu64 "%" SCNu64 "%" SCNu64 "%zu", &begin, &end, &stack_low,
               &stack_top, &row_count) != 5)
        return 0;
    rows = calloc(row_count + 1, sizeof *rows);
    for (row *r = rows; rows && r < rows + row_count; r++)
        if (fscanf(table, "%" SCNu64 "%d%" SCNd64 "%" SCNd64, &r->pc, &r->kind, &r->offset,
                   &r->change) != 4)
            return 0;
    return rows != NULL;
}

EXPORTED int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info, (void)argc, (void)argv;
    FILE *table = fopen("table", "r");
    report = fopen("report", "a");
    if (!table || !report || !read_table(table))
        return 1;
    fclose(table);
    follow_translations(id, instrument);
    return 0;
}
