// The one exception that reaches the user: `main` prints it and exits with status 1.
#pragma once

#include <stdexcept>
#include <string>

namespace weft {

// Where the user wrote something: a line of a file, or a label such as "command line".
struct Origin {
    std::string file;
    int line = 0;  // from 1; 0 when there is none

    [[nodiscard]] std::string str() const;  // "file:line"
};

class Error : public std::runtime_error {
public:
    // `message` says what failed and why; `hint` says what to do about it.
    explicit Error(const std::string& message, std::string hint = {});
    Error(const Origin& where, const std::string& message, std::string hint = {});

    [[nodiscard]] const std::string& hint() const { return hint_; }

private:
    std::string hint_;
};

// The refusal of a stored file whose format is later than `known`.
class NewerFormat : public Error {
public:
    // `deed` completes the hint "a newer weft ...".
    NewerFormat(const std::string& what, long long found, int known,
                const std::string& deed = "wrote this store");
};

}  // namespace weft
