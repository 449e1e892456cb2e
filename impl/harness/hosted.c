/* The platform and the call on the host, through the C library. */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "call.h"
#include "platform.h"

#ifdef __linux__
#include <sys/syscall.h>

#include "counter.h"
#endif

uint8_t harness_stack[1]; /* unused: the callee shares this program's stack */
static int replies;

void harness_exit(int status)
{
    _exit(status);
}

void harness_read(void *out, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t moved = read(0, (uint8_t *)out + done, bytes - done);
        if (moved <= 0)
            harness_exit(moved < 0);
        done += (size_t)moved;
    }
}

void harness_write(const void *in, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t moved = write(replies, (const uint8_t *)in + done, bytes - done);
        if (moved <= 0)
            harness_exit(1);
        done += (size_t)moved;
    }
}

uint8_t *harness_reserve(size_t bytes)
{
    uint8_t *at = mmap(NULL, bytes + HARNESS_PAGE, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (at == MAP_FAILED)
        harness_exit(1);
    return at + -(uintptr_t)at % HARNESS_PAGE;
}

void harness_protect(void *start, size_t bytes, int access)
{
    if (mprotect(start, bytes, access))
        harness_exit(1);
}

static int counter = -1;

uint32_t harness_open_clock(uint32_t processor)
{
#ifdef __linux__
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(processor, &only);
    uint32_t pinned = sched_setaffinity(0, sizeof only, &only) ? 0 : PINNED;
    counter = (int)syscall(SYS_perf_event_open, &harness_cycle_event, 0, (long)processor, -1, 0);
    if (!harness_clock()) /* a virtual machine may offer a counter that never moves */
        counter = -1;
    return pinned | (counter < 0 ? 0 : COUNTS_CYCLES);
#else
    (void)processor;
    return 0;
#endif
}

uint64_t harness_clock(void)
{
    uint64_t cycles = 0;
    if (counter >= 0)
        return read(counter, &cycles, sizeof cycles) > 0 ? cycles : 0;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The callee's frames will lie where this one does. */
__attribute__((noinline, no_sanitize("address"))) void harness_poison_stack(uint8_t pattern)
{
    volatile uint8_t frames[1 << 16];
    for (size_t i = 0; i < sizeof frames; i++)
        frames[i] = pattern;
}

/* The QEMU plugin traces from one of these to the other. The stores keep them distinct. */
static volatile int inside;

__attribute__((noinline)) void harness_begin(void)
{
    inside = 1;
}

__attribute__((noinline)) void harness_end(void)
{
    inside = 0;
}

uintptr_t harness_call(harness_entry *entry, const uintptr_t arguments[HARNESS_ARGUMENTS],
                       uint32_t *clobbered)
{
    *clobbered = 0;
    harness_begin();
    uintptr_t result = harness_call_directly(entry, arguments);
    harness_end();
    return result;
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    (void)context;
    harness_report_fault(signal, (uintptr_t)info->si_addr, 0);
}

int main(void)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    static const int signals[] = {SIGILL, SIGBUS, SIGFPE, SIGSEGV};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    replies = dup(1);
    dup2(2, 1); /* a variant's printf must not end up among the replies */
    harness_serve();
}
