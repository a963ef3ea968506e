#include "cache/program/gzip.hpp"

#include <archive_entry.h>

#include <array>

#include "base/error.hpp"
#include "base/terminal.hpp"

namespace weft::cache {

void check(const Handle& handle, la_ssize_t status) {
    if (status >= ARCHIVE_WARN) return;
    const char* why = archive_error_string(handle.get());
    throw Error(why != nullptr ? why : "the archive is damaged");
}

Writer::Writer(Kind kind, Bytes output) : output_(std::move(output)) {
    archive* handle = handle_.get();
    if (kind == Kind::tar) {
        settle(archive_write_set_format_pax_restricted(handle));
    } else {
        settle(archive_write_set_format_raw(handle));
        settle(archive_write_add_filter_gzip(handle));
        settle(archive_write_set_options(handle, "gzip:!timestamp"));
    }
    settle(archive_write_set_bytes_per_block(handle, 1 << 16));
    settle(archive_write_set_bytes_in_last_block(handle, 1));
    const auto pass_on = [](archive*, void* data, const void* bytes, size_t size) -> la_ssize_t {
        auto& self = *static_cast<Writer*>(data);
        try {
            self.output_({static_cast<const char*>(bytes), size});
            return static_cast<la_ssize_t>(size);
        } catch (...) {  // it must not unwind through C
            self.thrown_ = std::current_exception();
            return -1;
        }
    };
    settle(archive_write_open(handle, this, nullptr, pass_on, nullptr));
    if (kind == Kind::tar) return;
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    begin(entry.get());
}

// Freeing one that was not closed writes its end, which nobody wants by then.
Writer::~Writer() {
    output_ = [](std::string_view) {};
}

void Writer::begin(archive_entry* entry) {
    settle(archive_write_header(handle_.get(), entry));
}

void Writer::write(std::string_view bytes) {
    if (!bytes.empty()) settle(archive_write_data(handle_.get(), bytes.data(), bytes.size()));
}

void Writer::close() {
    settle(archive_write_close(handle_.get()));
}

void Writer::settle(la_ssize_t status) {
    if (thrown_) std::rethrow_exception(thrown_);
    check(handle_, status);
}

std::string gzipped(std::string_view bytes) {
    std::string result;
    Writer writer(Writer::Kind::gzip, [&](std::string_view block) { result += block; });
    writer.write(bytes);
    writer.close();
    return result;
}

std::string gunzipped(std::string bytes, std::uint64_t limit) {
    if (!bytes.starts_with("\x1f\x8b")) return bytes;
    const Handle reader(archive_read_new(), archive_read_free);
    archive_entry* entry = nullptr;
    check(reader, archive_read_support_filter_gzip(reader.get()));
    check(reader, archive_read_support_format_raw(reader.get()));
    check(reader, archive_read_open_memory(reader.get(), bytes.data(), bytes.size()));
    check(reader, archive_read_next_header(reader.get(), &entry));
    std::string text;
    for (std::array<char, 1 << 16> block{};;) {
        const la_ssize_t size = archive_read_data(reader.get(), block.data(), block.size());
        check(reader, size);
        if (size <= 0) return text;
        if (text.append(block.data(), size).size() > limit)
            throw Error("it expands to more than " + format_bytes(limit));
    }
}

}  // namespace weft::cache
