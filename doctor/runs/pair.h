/* Two processes for a library that has no launcher: srun's two tasks, or else two forks. They swap
 * addresses through files in the working folder, which they must share to run this program at all.
 */
#pragma once

#include <dirent.h>
#include <signal.h>
#include <sys/wait.h>

#include "measure.h"

static char job[64];

static void become_two(void) {
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS"), *task = getenv("SLURM_PROCID");
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (tasks && task && atoi(tasks) == 2) {
        snprintf(job, sizeof job, "%s.%s", getenv("SLURM_JOB_ID"), getenv("SLURM_STEP_ID"));
        rank = atoi(task);
        return;
    }
    snprintf(job, sizeof job, "%d", (int)getpid());
    pid_t children[2];
    for (rank = 0; rank < 2; ++rank) {
        if ((children[rank] = fork()) == 0) return;
        if (children[rank] < 0) fail("fork", -1);
    }
    for (int left = 2, status = 0; left > 0; --left) {
        const int ended = wait(&status) == children[1];
        if (status == 0) continue;
        if (WIFSIGNALED(status))
            fprintf(stderr, "rank %d: %s\n", ended, strsignal(WTERMSIG(status)));
        if (left == 2) kill(children[1 - ended], SIGKILL);
        exit(1);
    }
    exit(0);
}

/* Gives the other process's bytes for ours, until the next call. `meanwhile` may be null. */
static void* swap(const void* ours, size_t size, void (*meanwhile)(void)) {
    static char theirs[1 << 16];
    static int turn;
    char draft[128], name[128];
    snprintf(draft, sizeof draft, "%s.%d", job, rank);
    snprintf(name, sizeof name, "%s.%d.%d", job, rank, ++turn);
    FILE* file = fopen(draft, "w");
    if (!file || fwrite(ours, 1, size, file) != size || fclose(file) || rename(draft, name))
        fail("writing in the working folder", -1);
    snprintf(name, sizeof name, "%s.%d.%d", job, 1 - rank, turn);
    while (!(file = fopen(name, "r"))) {
        closedir(opendir(".")); /* makes NFS forget that the file was not there */
        if (meanwhile) meanwhile();
        usleep(1000);
    }
    if (fread(theirs, 1, sizeof theirs, file) == 0) fail("reading in the working folder", -1);
    fclose(file);
    unlink(name);
    return theirs;
}
