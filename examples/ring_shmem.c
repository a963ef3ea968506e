// Each process writes its number into the memory of the next, with OpenSHMEM.
#include <shmem.h>
#include <stdio.h>

static int from_left = -1;  // static, so that other processes can reach it

int main(void) {
    shmem_init();
    const int me = shmem_my_pe();
    const int count = shmem_n_pes();

    shmem_int_p(&from_left, me, (me + 1) % count);
    shmem_barrier_all();
    printf("%d heard from %d\n", me, from_left);

    shmem_finalize();
    return from_left == (me + count - 1) % count ? 0 : 1;
}
