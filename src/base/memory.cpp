#include "base/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace weft {

void prefer_huge_pages() {
#ifdef __GLIBC__
    constexpr int stretch = 96 << 20;
    constexpr int largest_block = 32 << 20;  // glibc's limit for what it keeps in the heap
    constexpr int usual_padding = 128 << 10;
    mallopt(M_MMAP_THRESHOLD, largest_block);
    mallopt(M_TRIM_THRESHOLD, 2 * stretch);

    // A block too large for the heap as it is makes glibc grow it, by the padding as well.
    char* const start = static_cast<char*>(sbrk(0));
    mallopt(M_TOP_PAD, stretch);
    void* volatile block = std::malloc(largest_block / 2);
    mallopt(M_TOP_PAD, usual_padding);
    std::free(block);
    madvise(start, static_cast<char*>(sbrk(0)) - start, MADV_HUGEPAGE);
#endif
}

}  // namespace weft
