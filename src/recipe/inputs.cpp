#include "recipe/inputs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/error.hpp"
#include "base/process.hpp"

namespace weft::recipe {
namespace {

std::int64_t nanoseconds(const timespec& time) {
    return (std::int64_t{time.tv_sec} * 1'000'000'000) + time.tv_nsec;
}

// Must agree with `stamp` in python/weft_worker/probes.py. The change time is there because `cp -p`
// and `touch` can set the other.
// It is on the stack because a check makes one for each recipe.
class Stamp {
public:
    explicit Stamp(const struct stat& status) {
        append(status.st_size);
        append(nanoseconds(status.st_mtim));
        append(nanoseconds(status.st_ctim));
    }

    [[nodiscard]] std::string_view text() const { return {text_.data(), size_ - 1}; }

private:
    static constexpr std::size_t widest = 20;  // of a 64-bit number with its sign

    void append(std::int64_t number) {
        char* const start = text_.data() + size_;
        size_ += std::to_chars(start, start + widest, number).ptr - start;
        text_[size_++] = ':';
    }

    std::array<char, 3 * (widest + 1)> text_{};
    std::size_t size_ = 0;
};

std::string roots_serving(const std::string& name, const std::vector<Repository>& repositories) {
    std::string roots;
    for (const auto& repository : repositories) {
        const bool related = (name + ".").starts_with(repository.name + ".") ||
                             repository.name.starts_with(name + ".");
        // The embedded one can be imported whether it is listed or not.
        if (related && !repository.embedded()) roots += repository.root.string() + "\n";
    }
    return roots;
}

}  // namespace

Input::Kind input_kind(std::string_view name) {
    constexpr std::array<std::string_view, 6> names{"file",    "path",       "variable",
                                                    "program", "repository", "host"};
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) throw Error(fmt::format("a worker names the input '{}'", name));
    return static_cast<Input::Kind>(found - names.begin());
}

std::string observe(Input::Kind kind, const char* key, const std::vector<Repository>& repositories,
                    int folder) {
    struct stat status {};
    switch (kind) {
        case Input::Kind::file:
            return ::fstatat(folder, key, &status, 0) == 0 ? std::string(Stamp(status).text()) : "";
        case Input::Kind::path:
            return ::fstatat(folder, key, &status, 0) == 0 ? std::to_string(status.st_mode) : "";
        case Input::Kind::variable: {
            // Only a digest is kept, since the value may be a secret.
            const char* value = std::getenv(key);
            return value == nullptr ? "" : std::to_string(std::hash<std::string_view>{}(value));
        }
        case Input::Kind::program:
            return which(key).value_or("").string();
        case Input::Kind::repository:
            return roots_serving(key, repositories);
        case Input::Kind::host: {
            utsname system{};
            ::uname(&system);
            return fmt::format("{} {}", &system.nodename[0], &system.release[0]);
        }
    }
    return "";
}

bool still_holds(Input::Kind kind, const char* key, std::string_view state,
                 const std::vector<Repository>& repositories, int folder) {
    if (kind != Input::Kind::file) return observe(kind, key, repositories, folder) == state;
    struct stat status {};
    return ::fstatat(folder, key, &status, 0) == 0 ? Stamp(status).text() == state : state.empty();
}

Input file_input(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {Input::Kind::file, path, ""};
    // File times move in steps: of a clock tick, or on Lustre of a second. A change later in the
    // same step would leave the stamp as it is, so let the step end first.
    using namespace std::chrono_literals;
    const auto step = status.st_ctim.tv_nsec == 0 ? 1000ms : 10ms;
    const auto age = std::chrono::system_clock::now().time_since_epoch() -
                     std::chrono::nanoseconds(nanoseconds(status.st_ctim));
    if (age >= 0s && age < step) std::this_thread::sleep_for(step - age);
    return {Input::Kind::file, path, std::string(Stamp(status).text())};
}

}  // namespace weft::recipe
