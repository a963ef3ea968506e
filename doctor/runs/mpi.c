#include <mpi.h>

#include "measure.h"

static void exchange(size_t size, long rounds) {
    while (rounds-- > 0) {
        if (rank == 0) MPI_Send(out, (int)size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Request request;
        MPI_Irecv(in, (int)size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &request);
        for (int done = 0; !done; idle()) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        if (rank == 1) MPI_Send(out, (int)size, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
}

/* MPI cannot tell it yet: a GPU must be chosen before MPI_Init. */
static int local_rank(void) {
    const char* names[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"};
    for (int i = 0; i < 3; ++i) {
        if (getenv(names[i])) return atoi(getenv(names[i]));
    }
    return 0;
}

int main(int argc, char** argv) {
    choose_memory(local_rank());
    MPI_Init(&argc, &argv);
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != 2) fail("starting as one job of two processes", size);

    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &size);
    MPI_Comm_free(&node);
    printf("doctor: the peer is reached by %s\n", size == 2 ? "shm" : "netmod");

    allocate_buffers();
    measure();
    return MPI_Finalize();
}
