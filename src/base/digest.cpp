#include "base/digest.hpp"

// OpenSSL 3 deprecates these functions for EVP, whose first use loads providers and a
// configuration file: longer than a whole `weft find` may take.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>

#include <array>
#include <cstdint>

#include "base/file.hpp"

namespace weft {

struct Hasher::State {
    virtual ~State() = default;
    virtual void update(std::string_view bytes) = 0;
    virtual void finish(unsigned char* digest) = 0;
    std::size_t size = 0;
};

namespace {

template <class Context, auto Init, auto Update, auto Final>
struct OpenSslState final : Hasher::State {
    OpenSslState() { Init(&context); }
    void update(std::string_view bytes) override { Update(&context, bytes.data(), bytes.size()); }
    void finish(unsigned char* digest) override { Final(digest, &context); }
    Context context{};
};

template <class Context, auto Init, auto Update, auto Final>
std::unique_ptr<Hasher::State> start() {
    return std::make_unique<OpenSslState<Context, Init, Update, Final>>();
}

struct Kind {
    std::string_view name;
    std::size_t size;
    std::unique_ptr<Hasher::State> (*start)();
};

// In the order of `Algorithm`.
constexpr std::array<Kind, 6> kinds{{
    {"md5", 16, start<MD5_CTX, MD5_Init, MD5_Update, MD5_Final>},
    {"sha1", 20, start<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final>},
    {"sha224", 28, start<SHA256_CTX, SHA224_Init, SHA224_Update, SHA224_Final>},
    {"sha256", 32, start<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final>},
    {"sha384", 48, start<SHA512_CTX, SHA384_Init, SHA384_Update, SHA384_Final>},
    {"sha512", 64, start<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final>},
}};

const Kind& kind_of(Algorithm algorithm) {
    return kinds.at(static_cast<std::size_t>(algorithm));
}

}  // namespace

std::string_view name(Algorithm algorithm) {
    return kind_of(algorithm).name;
}

std::optional<Algorithm> algorithm_of(std::string_view checksum) {
    if (checksum.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) return {};
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        if (checksum.size() == 2 * kinds[i].size) return static_cast<Algorithm>(i);
    }
    return {};
}

Hasher::Hasher(Algorithm algorithm) : state_(kind_of(algorithm).start()) {
    state_->size = kind_of(algorithm).size;
}
Hasher::Hasher(Hasher&&) noexcept = default;
Hasher& Hasher::operator=(Hasher&&) noexcept = default;
Hasher::~Hasher() = default;

Hasher& Hasher::update(std::string_view bytes) {
    state_->update(bytes);
    return *this;
}

std::string Hasher::finish() {
    std::string digest(state_->size, '\0');
    state_->finish(reinterpret_cast<unsigned char*>(digest.data()));
    return digest;
}

std::string sha256(std::string_view bytes) {
    return Hasher().update(bytes).finish();
}

std::string digest_file(const std::filesystem::path& file, Algorithm algorithm) {
    const Fd fd = open_to_read(file);
    Hasher hasher(algorithm);
    std::string block;
    while (fd.read_some(block)) {
        hasher.update(block);
        block.clear();
    }
    return hasher.finish();
}

std::string hex(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    text.reserve(2 * bytes.size());
    for (const unsigned char byte : bytes) {
        text += digits[byte >> 4U];
        text += digits[byte & 15U];
    }
    return text;
}

std::string base32(std::string_view bytes) {
    constexpr std::string_view digits = "abcdefghijklmnopqrstuvwxyz234567";
    std::string text;
    std::uint32_t pending = 0;
    unsigned bits = 0;
    for (const unsigned char byte : bytes) {
        pending = pending << 8U | byte;
        for (bits += 8; bits >= 5; bits -= 5) text += digits[pending >> (bits - 5) & 31U];
    }
    if (bits > 0) text += digits[pending << (5 - bits) & 31U];
    return text;
}

std::string short_digest(std::string_view text, std::size_t length) {
    return base32(sha256(text)).substr(0, length);
}

}  // namespace weft
