! The same as sum.c, through the Fortran 2008 bindings.
program sum
    use, intrinsic :: iso_fortran_env, only: int64
    use mpi_f08
    implicit none
    integer(int64), parameter :: last = 1000000
    integer(int64) :: term, share, total
    integer :: rank, ranks

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)

    share = 0
    do term = 1 + rank, last, ranks
        share = share + term
    end do

    call MPI_Allreduce(share, total, 1, MPI_INTEGER8, MPI_SUM, MPI_COMM_WORLD)
    if (rank == 0) print '(i0, " ranks: 1 + ... + ", i0, " = ", i0)', ranks, last, total

    call MPI_Finalize()
    if (total /= last * (last + 1) / 2) error stop
end program
