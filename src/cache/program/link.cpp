#include "cache/program/link.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "source/program/url.hpp"

namespace weft::cache {
namespace {

using source::Answer;
using source::Request;
using source::Url;
using Kind = Answer::Kind;

constexpr std::uint64_t most_of_an_archive = std::uint64_t{64} << 30;
constexpr const char* manifest_types =
    "Accept: application/vnd.oci.image.manifest.v1+json, "
    "application/vnd.docker.distribution.manifest.v2+json, */*";

// oci://HOST/NAME is served at https://HOST/v2/NAME. A name with no host is Docker Hub's.
std::string registry_address(const std::string& url) {
    const std::string_view image = std::string_view(url).substr(url.find("://") + 3);
    auto [host, name] = split_once(image, '/').value_or(std::pair{"", image});
    std::string path = to_lower(name.substr(0, name.find_first_of(":@")));
    if (host.find_first_of(".:") == std::string_view::npos && host != "localhost") {
        path = fmt::format("{}/{}", host.empty() ? "library" : host, path);
        host = "index.docker.io";
    }
    return fmt::format("{}://{}/v2/{}", url.starts_with("oci+http:") ? "http" : "https", host,
                       path);
}

std::string base64(const std::string& text) {
    std::string encoded((text.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                    reinterpret_cast<const unsigned char*>(text.data()),
                    static_cast<int>(text.size()));
    return encoded;
}

// From `Bearer realm="https://...",scope="repository:a:pull,push"`.
std::string parameter(std::string_view challenge, const std::string& name) {
    const std::size_t at = to_lower(challenge).find(name + "=\"");
    if (at == std::string::npos) return {};
    challenge.remove_prefix(at + name.size() + 2);
    return std::string(challenge.substr(0, challenge.find('"')));
}

// A registry says why in JSON.
std::string reason_in(const std::string& page) {
    const auto document = nlohmann::json::parse(page, nullptr, false);
    const nlohmann::json::json_pointer message("/errors/0/message");
    if (!document.contains(message) || !document[message].is_string()) return {};
    return ", " + document[message].dump(-1, ' ', true);
}

void require_at_most(std::uint64_t size, std::uint64_t limit, const std::string& address) {
    if (size <= limit) return;
    throw Error(fmt::format("{} is larger than {}, the most that it may be",
                            without_credentials(address), format_bytes(limit)));
}

}  // namespace

Link::Link(Remote remote, int timeout_seconds)
    : remote_(std::move(remote)),
      base_(remote_.is_registry() ? registry_address(remote_.url) : remote_.url),
      timeout_seconds_(timeout_seconds) {
    if (remote_.folder() || base_.starts_with("http://") || base_.starts_with("https://")) return;
    throw Error(fmt::format("weft cannot use a cache at {}", without_credentials(base_)),
                "give the mirror an https:// URL, or `binary: false`");
}

std::string Link::address_of(const std::string& path) const {
    return source::join_url(base_, path);
}

bool Link::has(const std::string& path) {
    if (const auto folder = remote_.folder()) return std::filesystem::exists(*folder / path);
    return ask({.address = address_of(path), .method = "HEAD"}).has_value();
}

std::optional<std::string> Link::read(const std::string& path, std::uint64_t limit) {
    auto reply = ask({.address = address_of(path)}, limit);
    return reply ? std::optional(std::move(reply->body)) : std::nullopt;
}

std::optional<Link::Reply> Link::ask(Request request, std::uint64_t limit) {
    Reply reply;
    reply.answer = source::with_retries([&] {
        reply.body.clear();
        return attempt(request, [&](std::string_view block, std::uint64_t total) {
            require_at_most(std::max<std::uint64_t>(total, reply.body.size() + block.size()), limit,
                            request.address);
            reply.body += block;
        });
    });
    if (reply.answer.kind == Kind::delivered) return reply;
    // A bucket that may not be listed answers 403 for what it lacks.
    const bool is_anonymous = !remote_.is_registry() && request.authorization.empty() &&
                              without_credentials(base_) == base_;
    if (reply.answer.is_final || (reply.answer.status == 403 && is_anonymous)) return {};
    throw failure(request, reply.answer);
}

void Link::upload(const std::function<Request()>& open) {
    Request request;
    const Answer answer =
        source::with_retries([&] { return attempt(request = open(), [](auto, auto) {}); });
    if (answer.kind != Kind::delivered) throw failure(request, answer);
}

std::string Link::read(const Blob& blob, std::uint64_t limit) {
    std::string bytes;
    fetch(
        blob, limit, [&] { bytes.clear(); }, [&](std::string_view block, auto) { bytes += block; });
    return bytes;
}

void Link::download(const Blob& blob, const Fd& file, const Watch& watch) {
    std::uint64_t done = 0;
    const auto restart = [&] {
        if (std::exchange(done, 0) == 0) return;
        if (::ftruncate(file.get(), 0) != 0) throw_errno("cannot start a download again");
        ::lseek(file.get(), 0, SEEK_SET);
    };
    fetch(blob, most_of_an_archive, restart, [&](std::string_view block, std::uint64_t total) {
        file.write_all(block);
        watch(done += block.size(), total);
    });
}

void Link::fetch(const Blob& blob, std::uint64_t limit, const std::function<void()>& restart,
                 const source::Sink& sink) {
    const auto algorithm = algorithm_of(blob.checksum);
    if (!algorithm || *algorithm < Algorithm::sha256)
        throw Error("a file's checksum is not SHA-256 or stronger");
    Request request{.address = address_of(blob.path)};
    require_at_most(blob.size, limit, request.address);
    const Answer answer = source::with_retries([&] {
        restart();
        Hasher hasher(*algorithm);
        std::uint64_t size = 0;
        Answer got = attempt(request, [&](std::string_view block, std::uint64_t total) {
            require_at_most(size += block.size(), blob.size > 0 ? blob.size : limit,
                            request.address);
            hasher.update(block);
            sink(block, total);
        });
        if (got.kind != Kind::delivered || hex(hasher.finish()) == blob.checksum) return got;
        // A proxy may cut a file short and call it whole.
        return Answer{remote_.folder() ? Kind::missing : Kind::interrupted,
                      size < blob.size
                          ? fmt::format("it ends after {} of {} bytes", size, blob.size)
                          : "it does not match its checksum"};
    });
    if (answer.kind != Kind::delivered) throw failure(request, answer);
}

Answer Link::attempt(Request& request, const source::Sink& sink) {
    request.timeout_seconds = timeout_seconds_;
    if (remote_.is_registry() && request.headers.empty()) request.headers = {manifest_types};
    // An upload may be sent on to another server, which gets no credentials.
    if (!Url::parse(request.address).has_server_of(Url::parse(base_)))
        return source::download(request, sink);
    {
        const std::scoped_lock lock(mutex_);
        request.authorization = authorization_;
    }
    Answer answer = source::download(request, sink);
    if (answer.status != 401 || answer.is_from_elsewhere) return answer;
    request.authorization = log_in(answer.header("www-authenticate"));
    if (request.authorization.empty()) return answer;
    {
        const std::scoped_lock lock(mutex_);
        authorization_ = request.authorization;
    }
    return source::download(request, sink);
}

std::string Link::log_in(const std::string& challenge) {
    std::string basic =
        remote_.password.empty() ? "" : "Basic " + base64(remote_.user + ':' + remote_.password);
    if (!to_lower(challenge).starts_with("bearer ")) return basic;

    Request request{.address = parameter(challenge, "realm"),
                    .timeout_seconds = timeout_seconds_,
                    .authorization = basic};
    const std::string scheme = Url::parse(request.address).scheme;
    if (scheme != "https" && scheme != Url::parse(base_).scheme)
        throw Error("the server asks for a login that is not over https");
    for (const char* name : {"service", "scope"}) {
        request.address +=
            fmt::format("{}{}={}", request.address.find('?') == std::string::npos ? '?' : '&', name,
                        source::url_escaped(parameter(challenge, name)));
    }
    std::string body;
    const Answer answer = source::with_retries([&] {
        body.clear();
        return source::download(request, [&](std::string_view block, std::uint64_t) {
            require_at_most((body += block).size(), most_of_a_manifest, request.address);
        });
    });
    if (answer.kind != Kind::delivered) throw failure(request, answer);
    const auto grant = nlohmann::json::parse(body, nullptr, false);
    for (const char* key : {"token", "access_token"}) {
        if (!grant.contains(key) || !grant[key].is_string()) continue;
        const std::string token = grant[key];
        if (token.find_first_of("\r\n") == std::string::npos) return "Bearer " + token;
    }
    throw Error("the server's login gave no token");
}

Error Link::failure(const Request& request, const Answer& answer) const {
    const std::string address = request.address.substr(0, request.address.find('?'));
    const bool is_refusal = answer.status == 401 || answer.status == 403;
    return Error(
        fmt::format("{}: {}{}{}", without_credentials(address), answer.why, reason_in(answer.page),
                    answer.kind == Kind::interrupted ? ", after several attempts" : ""),
        !is_refusal                ? ""
        : remote_.password.empty() ? "give the mirror an access_pair, and set its variables"
                                   : "the server does not accept the mirror's access_pair");
}

}  // namespace weft::cache
