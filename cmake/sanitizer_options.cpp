// Linked into each program of a build with a sanitizer, since tests start some with no variables.
// A finding gets an exit status of its own, because 1 would pass for a refusal.

#include <fstream>
#include <string>

// CMake defines this for the library. Python is running before that comes, and frees little at
// exit.
#ifdef weft_capi_EXPORTS
#define WEFT_OPTIONS "exitcode=86:verify_asan_link_order=0:detect_leaks=0"
#else
#define WEFT_OPTIONS "exitcode=86:print_stacktrace=1"
#endif

#define WEFT_DEFAULTS(name)                                        \
    extern "C" [[gnu::visibility("default")]] const char* name() { \
        return WEFT_OPTIONS;                                       \
    }

WEFT_DEFAULTS(__asan_default_options)
WEFT_DEFAULTS(__ubsan_default_options)
WEFT_DEFAULTS(__tsan_default_options)

// The search for leaks traces its own process, and so fails where a test has strace doing that.
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() {
    std::ifstream status("/proc/self/status");
    int tracer = 0;
    for (std::string word; status >> word;) {
        if (word == "TracerPid:") status >> tracer;
    }
    return tracer;
}
