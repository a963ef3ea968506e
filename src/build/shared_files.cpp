#include "build/shared_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.hpp"

namespace weft::build {

void append_to(const fs::path& file, std::string_view text) {
    open_file(file, O_WRONLY | O_APPEND).write_all(text);
}

std::string Tail::read() {
    const Fd fd(::open(file_.c_str(), O_RDONLY | O_CLOEXEC));
    if (!fd || ::lseek(fd.get(), static_cast<off_t>(offset_), SEEK_SET) < 0) return {};
    auto lines = fd.read_all();
    lines.resize(lines.rfind('\n') + 1);
    offset_ += lines.size();
    return lines;
}

// Opening a folder makes NFS ask the server about it, and forget its missing names if it changed.
bool has_by_now(const store::Store& store, const spec::Node& node) {
    if (store.has(node)) return true;
    fs::path folder = store.root();
    const auto opens = [&] { return Fd(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)).get() >= 0; };
    for (const auto& name : store.metadata(node).lexically_relative(store.root())) {
        opens();
        folder /= name;
    }
    return opens() && store.has(node);
}

}  // namespace weft::build
