// Each rank adds up its share of 1..1000000, and MPI adds up the shares.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
    const long long last = 1000000;
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    long long share = 0;
    for (long long term = 1 + rank; term <= last; term += ranks) share += term;

    long long sum = 0;
    MPI_Allreduce(&share, &sum, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("%d ranks: 1 + ... + %lld = %lld\n", ranks, last, sum);

    MPI_Finalize();
    return sum == last * (last + 1) / 2 ? 0 : 1;
}
