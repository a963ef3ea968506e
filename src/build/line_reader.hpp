// Follows a pipe or a growing file, and hands out whole lines only.
#pragma once

#include <string>

#include "base/fd.hpp"

namespace weft::build {

class LineReader {
public:
    LineReader() = default;
    explicit LineReader(Fd fd) : fd_(std::move(fd)) { fd_.set_nonblocking(); }

    std::string read() {
        for (auto size = std::string::npos; size != pending_.size();) {
            size = pending_.size();
            fd_.read_some(pending_);
        }
        auto lines = pending_.substr(0, pending_.rfind('\n') + 1);
        pending_.erase(0, lines.size());
        return lines;
    }

private:
    Fd fd_;
    std::string pending_;
};

}  // namespace weft::build
