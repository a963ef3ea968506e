// Each rank writes its own line of the file named by the argument, with MPI-IO.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc != 2) MPI_Abort(MPI_COMM_WORLD, 2);

    // Unlike those of messages, the errors of files are by default only returned.
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);

    char line[32];
    const int length = snprintf(line, sizeof line, "rank %7d\n", rank);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, (MPI_Offset)rank * length, line, length, MPI_CHAR,
                          MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    MPI_Finalize();
    return 0;
}
