// Preloaded into weft and all that it starts. It counts their calls that change files, and kills
// before a chosen one. It can also play a file system that gives no locks, or one that stalls.
//
//   FAULTS_PAGE      a file that holds `struct Page`
//   FAULTS_IN_BUILD  set by a recipe
//   FAULTS_NO_LOCKS  the errno of every request for a lock
//   FAULTS_STALLS    a folder: calls that name a file in it now and then wait, which widens races
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

struct Page {
    long point;      // the number of the fatal call, from 1
    long kills_all;  // as when a node dies
    atomic_long calls;
    atomic_long weft;  // the first process
};

static struct Page* page;

__attribute__((constructor)) static void attach(void) {
    const char* file = getenv("FAULTS_PAGE");
    if (file == NULL) return;
    const int fd = (int)syscall(SYS_openat, AT_FDCWD, file, O_RDWR);
    page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (page == MAP_FAILED) abort();
    close(fd);
    long nobody = 0;
    atomic_compare_exchange_strong(&page->weft, &nobody, getpid());
}

static void count(void) {
    if (page == NULL) return;
    const long number = ++page->calls;
    if (page->point == 0 || number < page->point) return;
    if (number == page->point) kill((pid_t)page->weft, SIGKILL);
    if (page->kills_all) raise(SIGKILL);
    // A tiny build would end by itself, and prove nothing.
    while (getenv("FAULTS_IN_BUILD") != NULL) pause();
}

static void count_if_file(int fd) {
    struct stat status;
    if (page != NULL && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 0)
        count();
}

static void stall(const char* path) {
    const char* folder = getenv("FAULTS_STALLS");
    if (folder == NULL || strncmp(path, folder, strlen(folder)) != 0) return;
    unsigned char dice[2];
    if (getrandom(dice, sizeof dice, 0) == sizeof dice && dice[0] % 16 == 0) usleep(dice[1] * 200U);
}

static void count_at(const char* path) {
    stall(path);
    count();
}

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

#define HOOK(type, name, before, parameters, ...) \
    type name parameters {                        \
        before;                                   \
        return NEXT(name)(__VA_ARGS__);           \
    }

typedef const char* Path;

HOOK(int, access, stall(a), (Path a, int m), a, m)
HOOK(int, lstat, stall(a), (Path a, struct stat* s), a, s)
HOOK(int, stat, stall(a), (Path a, struct stat* s), a, s)
HOOK(int, chmod, count_at(a), (Path a, mode_t m), a, m)
HOOK(int, fchmodat, count(), (int d, Path a, mode_t m, int f), d, a, m, f)
HOOK(int, fdatasync, count(), (int d), d)
HOOK(int, fsync, count(), (int d), d)
HOOK(int, ftruncate64, count(), (int d, off64_t n), d, n)
HOOK(int, link, count_at(a), (Path a, Path b), a, b)
HOOK(int, mkdir, count_at(a), (Path a, mode_t m), a, m)
HOOK(char*, mkdtemp, count(), (char* a), a)
HOOK(int, remove, count_at(a), (Path a), a)
HOOK(int, rename, count_at(a), (Path a, Path b), a, b)
HOOK(int, renameat2, count_at(a), (int d, Path a, int e, Path b, unsigned f), d, a, e, b, f)
HOOK(int, rmdir, count_at(a), (Path a), a)
HOOK(int, symlink, count_at(b), (Path a, Path b), a, b)
HOOK(int, syncfs, count(), (int d), d)
HOOK(int, unlink, count_at(a), (Path a), a)
HOOK(int, unlinkat, count(), (int d, Path a, int f), d, a, f)
HOOK(ssize_t, pwrite, count_if_file(d), (int d, const void* b, size_t n, off_t o), d, b, n, o)
HOOK(ssize_t, pwrite64, count_if_file(d), (int d, const void* b, size_t n, off64_t o), d, b, n, o)
HOOK(ssize_t, write, count_if_file(d), (int d, const void* b, size_t n), d, b, n)

#define HOOK_OPEN(name)                           \
    int name(Path path, int flags, ...) {         \
        va_list rest;                             \
        va_start(rest, flags);                    \
        const int mode = va_arg(rest, int);       \
        va_end(rest);                             \
        stall(path);                              \
        if (flags & (O_CREAT | O_TRUNC)) count(); \
        return NEXT(name)(path, flags, mode);     \
    }

HOOK_OPEN(open)
HOOK_OPEN(open64)

static int is_refused(int command) {
    const int is_about_locks = command == F_GETLK || command == F_SETLK || command == F_SETLKW ||
                               (command >= F_OFD_GETLK && command <= F_OFD_SETLKW);
    const char* error = is_about_locks ? getenv("FAULTS_NO_LOCKS") : NULL;
    if (error != NULL) errno = atoi(error);
    return error != NULL;
}

#define HOOK_FCNTL(name)                                                     \
    int name(int fd, int command, ...) {                                     \
        va_list rest;                                                        \
        va_start(rest, command);                                             \
        void* argument = va_arg(rest, void*);                                \
        va_end(rest);                                                        \
        return is_refused(command) ? -1 : NEXT(name)(fd, command, argument); \
    }

HOOK_FCNTL(fcntl)
HOOK_FCNTL(fcntl64)
