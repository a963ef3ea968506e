// Rank 0 puts and gets from the host, which needs no nvcc. The barriers run NVSHMEM's own kernels.
#include <nvshmem_host.h>

#include "pair.h"

static void exchange(size_t size, long rounds) {
    nvshmem_barrier_all();
    while (rank == 0 && rounds-- > 0) {
        nvshmem_putmem(in, out, size, 1);
        nvshmem_quiet();
        nvshmem_getmem(in, out, size, 1);
    }
    nvshmem_barrier_all();
}

int main() {
    become_two();
    choose_memory(rank);
    nvshmemx_uniqueid_t id = NVSHMEMX_UNIQUEID_INITIALIZER;
    if (rank == 0) MUST(nvshmemx_get_uniqueid(&id));
    const void* theirs = swap(&id, sizeof id, nullptr);
    if (rank == 1) memcpy(&id, theirs, sizeof id);
    nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
    MUST(nvshmemx_set_attr_uniqueid_args(rank, 2, &id, &attributes));
    MUST(nvshmemx_hostlib_init_attr(NVSHMEMX_INIT_WITH_UNIQUEID, &attributes));

    out = static_cast<char*>(nvshmem_malloc(2 * LARGE));
    if (out == nullptr) fail("nvshmem_malloc", 0);
    in = out + LARGE;
    // A peer whose heap is mapped here is reached by the GPU's own loads and stores.
    printf("doctor: the peer is reached by %s\n", nvshmem_ptr(out, 1 - rank) ? "p2p" : "network");
    measure();
    nvshmem_free(out);
    nvshmemx_hostlib_finalize();
}
