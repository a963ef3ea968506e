// gzip, by libarchive.
#pragma once

#include <archive.h>

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace weft::cache {

using Handle = std::unique_ptr<archive, int (*)(archive*)>;
using Bytes = std::function<void(std::string_view)>;

// Throws an Error for all but success, and a warning about a name's encoding.
void check(const Handle& handle, la_ssize_t status);

// An archive that is written to a function. What that throws comes out of `write` or `close`.
class Writer {
public:
    enum class Kind : bool { tar, gzip };

    Writer(Kind kind, Bytes output);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    void begin(archive_entry* entry);  // of a tar
    void write(std::string_view bytes);
    void close();

private:
    void settle(la_ssize_t status);

    Bytes output_;
    std::exception_ptr thrown_;
    Handle handle_{archive_write_new(), archive_write_free};
};

std::string gzipped(std::string_view bytes);
// What is not compressed is given back as it is.
std::string gunzipped(std::string bytes, std::uint64_t limit);

}  // namespace weft::cache
