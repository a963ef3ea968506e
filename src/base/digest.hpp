// Digests, and the two ways weft spells them. Digests are raw bytes in a std::string, so that
// `hex` and `base32` serve every algorithm.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

// The checksums a recipe may give.
enum class Algorithm { md5, sha1, sha224, sha256, sha384, sha512 };

[[nodiscard]] std::string_view name(Algorithm algorithm);

// A checksum's length names its algorithm. Empty if `checksum` is not hexadecimal or fits none.
[[nodiscard]] std::optional<Algorithm> algorithm_of(std::string_view checksum);

class Hasher {
public:
    explicit Hasher(Algorithm algorithm = Algorithm::sha256);
    Hasher(Hasher&&) noexcept;
    Hasher& operator=(Hasher&&) noexcept;
    ~Hasher();

    Hasher& update(std::string_view bytes);
    [[nodiscard]] std::string finish();  // raw bytes; the hasher is spent

    struct State;

private:
    std::unique_ptr<State> state_;
};

[[nodiscard]] std::string sha256(std::string_view bytes);  // raw bytes
[[nodiscard]] std::string digest_file(const std::filesystem::path& file,
                                      Algorithm algorithm = Algorithm::sha256);  // raw bytes

[[nodiscard]] std::string hex(std::string_view bytes);
[[nodiscard]] std::string base32(std::string_view bytes);  // RFC 4648, lower case, no padding

// The start of the SHA-256 of `text` in base32, to name a file after it.
[[nodiscard]] std::string short_digest(std::string_view text, std::size_t length = 16);

}  // namespace weft
