/* What all the test programs share: buffers, timing, checking the bytes, and telling weft.
 *
 * A program defines exchange(), calls choose_memory() before it starts its library, and then
 * measure(). Valid as C and as C++. */
#pragma once

#include <dlfcn.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sched.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SMALL = 8, LARGE = 1 << 20 };

static int rank;       /* 0 or 1 */
static int on_gpu;     /* where the buffers are */
static char *out, *in; /* LARGE bytes each */

/* Carries `size` bytes from each process's `out` to the other's `in`, `rounds` times. */
static void exchange(size_t size, long rounds);

static void fail(const char* what, long code) {
    fprintf(stderr, "rank %d: %s failed (%ld)\n", rank, what, code);
    _exit(1);
}

static void must(const char* what, long code) {
    if (code != 0) fail(what, code);
}
#define MUST(call) must(#call, (long)(call))

/* CUDA's driver is loaded by name, so that compiling needs no toolkit. */
static void* driver(const char* name) {
    static void* library;
    if (!library) library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL);
    void* function = library ? dlsym(library, name) : NULL;
    if (!function) fail(dlerror(), 0);
    return function;
}
#define CUDA(name, types, values) must(#name, ((int(*) types)driver(#name))values)

/* $DOCTOR_MEMORY=cuda asks for a GPU's. The two share one if there is no other. */
static inline void choose_memory(int local_rank) {
    const char* memory = getenv("DOCTOR_MEMORY");
    on_gpu = memory && strcmp(memory, "cuda") == 0;
    if (!on_gpu) return;
    int count = 0, device = 0;
    void* context = NULL;
    CUDA(cuInit, (unsigned), (0));
    CUDA(cuDeviceGetCount, (int*), (&count));
    CUDA(cuDeviceGet, (int*, int), (&device, count ? local_rank % count : 0));
    CUDA(cuDevicePrimaryCtxRetain, (void**, int), (&context, device));
    CUDA(cuCtxSetCurrent, (void*), (context));
}

static inline void allocate_buffers(void) {
    void* both = NULL;
    if (on_gpu)
        CUDA(cuMemAlloc_v2, (void**, size_t), (&both, 2 * LARGE));
    else
        MUST(posix_memalign(&both, 4096, 2 * LARGE));
    out = (char*)both;
    in = out + LARGE;
}

static void copy(void* to, const void* from, size_t size) {
    if (!on_gpu) {
        memcpy(to, from, size);
        return;
    }
    CUDA(cuMemcpy, (void*, const void*, size_t), (to, from, size));
    CUDA(cuCtxSynchronize, (void), ());
}

/* For a loop that polls: the other process may be waiting for this very core. */
static inline void idle(void) {
    static unsigned spins;
    if (++spins % 256 == 0) sched_yield();
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static unsigned char byte_of(int sender, long batch, size_t at) {
    return (unsigned char)((at + 1) * 2654435761u >> 13) + 101 * sender + 7 * batch;
}

static long rank_0_says(long number) {
    copy(out, &number, sizeof number);
    exchange(sizeof number, 1);
    if (rank == 1) copy(&number, in, sizeof number);
    return number;
}

/* The seconds one way in the best batch. Batches grow until the time is spent, however slow. */
static double time_of(size_t size) {
    static unsigned char bytes[LARGE];
    static long batch;
    double best = 1e9, spent = 0;
    for (long rounds = 1, done = 0; (rounds = rank_0_says(rounds)) > 0; ++batch) {
        for (size_t at = 0; at < size; ++at) bytes[at] = byte_of(rank, batch, at);
        copy(out, bytes, size);
        exchange(size, 1); /* so that both are ready when the clock starts */
        const double start = now();
        exchange(size, rounds);
        const double took = now() - start;
        copy(bytes, in, size);
        for (size_t at = 0; at < size; ++at) {
            if (bytes[at] != byte_of(1 - rank, batch, at)) fail("the check of a byte", (long)at);
        }
        if (took / (2 * rounds) < best) best = took / (2 * rounds);
        spent += took;
        if (took < 0.005) rounds *= 2;
        if (++done > 2 && (spent > 0.1 || done > 20)) rounds = 0;
    }
    return best;
}

/* The kernel's count, which no library's log can get wrong. -1 if it keeps none. */
static long long bytes_over_tcp(void) {
    long long total = 0;
    for (int fd = 0; fd < 4096; ++fd) {
        struct tcp_info info;
        socklen_t size = sizeof info;
        memset(&info, 0, sizeof info);
        if (getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size) != 0) continue;
        /* A sandbox's kernel may leave the counts at zero even for a connection in use. */
        if (size <= offsetof(struct tcp_info, tcpi_bytes_received)) return -1;
        if (info.tcpi_state == 1 && info.tcpi_bytes_received + info.tcpi_bytes_acked == 0)
            return -1;
        total += info.tcpi_bytes_received;
    }
    return total;
}

/* Left to the kernel, the two often start on one core, and the figures are then the scheduler's. */
static void take_different_cores(void) {
    unsigned long allowed[64] = {0}, others = 0;
    unsigned core = 0;
    syscall(SYS_getcpu, &core, NULL, NULL);
    core = (unsigned)rank_0_says(core);
    if (core >= 64 * 64 || syscall(SYS_sched_getaffinity, 0, sizeof allowed, allowed) < 0) return;
    for (unsigned word = 0; word < 64; ++word) {
        const unsigned long first = word == core / 64 ? 1ul << core % 64 : 0;
        others |= allowed[word] &= rank == 0 ? first : ~first;
    }
    if (others) syscall(SYS_sched_setaffinity, 0, sizeof allowed, allowed);
}

static void measure(void) {
    take_different_cores();
    const double small = time_of(SMALL), large = time_of(LARGE);
    const long long tcp = bytes_over_tcp();
    rank_0_says(0); /* neither closes a socket before the other has counted */
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    const char* node = getenv("SLURMD_NODENAME");
    printf("doctor: rank %d checked its data on %s\n", rank, node ? node : host);
    if (rank == 0) {
        printf("doctor: latency %g us\n", small * 1e6);
        printf("doctor: bandwidth %g MB/s\n", LARGE / large / 1e6);
        if (tcp >= 0)
            printf("doctor: the data %s through TCP\n", tcp < LARGE ? "did not go" : "went");
    }
    fflush(stdout);
}
