#include "config/defaults.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "base/text.hpp"

namespace weft::config {
namespace {

struct Providers {
    std::string_view virtuals;
    std::string_view best_first;
};

constexpr auto providers = std::to_array<Providers>({
    {"awk", "gawk"},
    {"armci", "armcimpi"},
    {"blas lapack", "openblas"},
    {"c cxx fortran", "gcc llvm intel-oneapi-compilers"},
    {"cuda-lang", "cuda"},
    {"daal", "intel-oneapi-daal"},
    {"elf", "elfutils"},
    {"fftw-api", "fftw amdfftw"},
    {"flame", "libflame amdlibflame"},
    {"fortran-rt", "gcc-runtime intel-oneapi-runtime"},
    {"fuse", "libfuse"},
    {"gl", "glx osmesa"},
    {"glu", "mesa-glu openglu"},
    {"golang", "go gcc"},
    {"go-or-gccgo-bootstrap", "go-bootstrap gcc"},
    {"hip-lang", "llvm-amdgpu"},
    {"iconv", "libiconv"},
    {"ipp", "intel-oneapi-ipp"},
    {"java", "openjdk jdk"},
    {"jpeg", "libjpeg-turbo libjpeg"},
    {"libc", "glibc musl"},
    {"libgfortran", "gcc-runtime"},
    {"libglx", "mesa+glx"},
    {"libifcore", "intel-oneapi-runtime"},
    {"libllvm", "llvm"},
    {"lua-lang", "lua lua-luajit-openresty lua-luajit"},
    {"luajit", "lua-luajit-openresty lua-luajit"},
    {"mariadb-client", "mariadb-c-client mariadb"},
    {"mkl", "intel-oneapi-mkl"},
    {"mpe", "mpe2"},
    {"mpi", "openmpi mpich"},
    {"mysql-client", "mysql mariadb-c-client"},
    {"opencl", "pocl"},
    {"onedal", "intel-oneapi-dal"},
    {"pbs", "openpbs torque"},
    {"pil", "py-pillow"},
    {"pkgconfig", "pkgconf pkg-config"},
    {"qmake", "qt-base qt"},
    {"rpc", "libtirpc"},
    {"scalapack", "netlib-scalapack amdscalapack"},
    {"sycl", "hipsycl"},
    {"szip", "libaec libszip"},
    {"tbb", "intel-tbb"},
    {"unwind", "libunwind"},
    {"uuid", "util-linux-uuid libuuid"},
    {"wasi-sdk", "wasi-sdk-prebuilt"},
    {"xkbdata-api", "xkeyboard-config xkbdata"},
    {"xxd", "xxd-standalone vim"},
    {"yacc", "bison byacc"},
    {"ziglang", "zig"},
    {"zlib-api", "zlib-ng+compat zlib"},
});

// What only a vendor or the system can supply.
constexpr std::string_view not_buildable =
    "cce cray-fftw cray-libsci cray-mpich cray-mvapich2 cray-pmi egl essl fj fujitsu-mpi "
    "fujitsu-ssl2 glibc hpcx-mpi mpt musl opengl spectrum-mpi xl";

// Compilers and build tools, of which a graph may have two.
constexpr std::string_view duplicable =
    "c cxx gcc llvm cmake gmake python python-venv py-cython py-flit-core py-pip py-setuptools "
    "py-versioneer py-wheel xcb-proto";

Value list_of(std::string_view words) {
    Value list = Value::list();
    for (const auto word : split_words(words)) list.items.push_back(Value::of(std::string(word)));
    return list;
}

Value map_of(std::string key, Value value) {
    Value map = Value::map();
    map.items.push_back(std::move(value).named(std::move(key)));
    return map;
}

void add_to_each(Value& map, std::string_view keys, const Value& value) {
    for (const auto key : split_words(keys)) map.items.emplace_back(value).key = key;
}

}  // namespace

Value default_packages() {
    Value preferred = Value::map();
    preferred.items.reserve(2 * std::size(providers));
    for (const auto& row : providers) add_to_each(preferred, row.virtuals, list_of(row.best_first));
    Value packages = map_of("all", map_of("providers", std::move(preferred)));
    add_to_each(packages, not_buildable, map_of("buildable", Value::of("false")));
    add_to_each(packages, "iconv", map_of("prefer", list_of("libiconv")));
    return packages;
}

Value default_concretizer() {
    Value limits = Value::map();
    add_to_each(limits, duplicable, Value::of("2"));
    add_to_each(limits, "default fortran", Value::of("1"));
    Value concretizer = map_of("duplicates", map_of("max_dupes", std::move(limits)));
    add_to_each(concretizer, "reuse unify", Value::of("true"));
    return concretizer;
}

}  // namespace weft::config
