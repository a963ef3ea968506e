#include "source/program/download.hpp"

#include <curl/curl.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <exception>
#include <memory>
#include <thread>

#include "base/error.hpp"
#include "base/file.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

using namespace std::chrono_literals;
using Kind = Answer::Kind;

constexpr int most_redirects = 10;
constexpr std::array pauses_between_attempts{250ms, 1000ms};

Answer copy_file(const fs::path& file, const Sink& sink) {
    std::error_code code;
    const auto size = fs::file_size(file, code);
    if (code) return {Kind::missing, code.message(), code == std::errc::no_such_file_or_directory};
    const Fd fd(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!fd) return {Kind::missing, std::strerror(errno)};
    for (std::string block; fd.read_some(block); block.clear()) sink(block, size);
    return {};
}

Kind kind_of(CURLcode code, long status) {
    switch (code) {
        case CURLE_HTTP_RETURNED_ERROR:
            return status >= 500 || status == 408 || status == 429 ? Kind::interrupted
                                                                   : Kind::missing;
        case CURLE_PARTIAL_FILE:
        case CURLE_GOT_NOTHING:
        case CURLE_RECV_ERROR:
        case CURLE_SEND_ERROR:
        case CURLE_HTTP2:
        case CURLE_HTTP2_STREAM:
            return Kind::interrupted;
        case CURLE_OPERATION_TIMEDOUT:
            return status != 0 ? Kind::interrupted : Kind::unreachable;
        case CURLE_REMOTE_FILE_NOT_FOUND:
        case CURLE_REMOTE_ACCESS_DENIED:
            return Kind::missing;
        default:
            return Kind::unreachable;
    }
}

// One request and its response. Redirects are left to the caller, who vets each.
class Transfer {
public:
    Transfer(const Request& request, const std::string& address, const Sink& sink) : sink_(sink) {
        if (!curl_) throw Error("cannot start libcurl");
        set(CURLOPT_URL, address.c_str());
        if (request.proxy) set(CURLOPT_PROXY, request.proxy->c_str());
        set(CURLOPT_USERAGENT, "weft");
        set(CURLOPT_FAILONERROR, 1L);
        set(CURLOPT_CONNECTTIMEOUT, long{request.timeout_seconds});
        set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        set(CURLOPT_LOW_SPEED_TIME, 3L * request.timeout_seconds);
        set(CURLOPT_ERRORBUFFER, reason_.data());
        set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
        set(CURLOPT_WRITEDATA, this);
        // Sites that inspect TLS name their authority so; libcurl itself reads no such variable.
        if (const char* file = std::getenv("SSL_CERT_FILE")) set(CURLOPT_CAINFO, file);
        if (const char* folder = std::getenv("SSL_CERT_DIR")) set(CURLOPT_CAPATH, folder);
    }

    Answer perform() {
        const CURLcode code = curl_easy_perform(curl_.get());
        if (thrown_) std::rethrow_exception(thrown_);
        if (code == CURLE_OK) return {};
        const auto status = get<long>(CURLINFO_RESPONSE_CODE);
        if (code == CURLE_HTTP_RETURNED_ERROR) {
            return {kind_of(code, status), fmt::format("HTTP {}", status),
                    status == 404 || status == 410};
        }
        return {kind_of(code, status),
                reason_[0] != '\0' ? reason_.data() : curl_easy_strerror(code),
                code == CURLE_REMOTE_FILE_NOT_FOUND};
    }

    [[nodiscard]] const char* redirect() const { return get<const char*>(CURLINFO_REDIRECT_URL); }

private:
    template <class Value>
    void set(CURLoption option, Value value) {
        curl_easy_setopt(curl_.get(), option, value);
    }

    template <class Value>
    [[nodiscard]] Value get(CURLINFO what) const {
        Value value{};
        curl_easy_getinfo(curl_.get(), what, &value);
        return value;
    }

    static std::size_t receive(char* bytes, std::size_t, std::size_t size, void* data) noexcept {
        auto& self = *static_cast<Transfer*>(data);
        if (self.get<long>(CURLINFO_RESPONSE_CODE) / 100 == 3) return size;  // a redirect's page
        try {
            const auto total = self.get<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
            self.sink_({bytes, size}, total > 0 ? static_cast<std::uint64_t>(total) : 0);
            return size;
        } catch (...) {  // it must not unwind through C
            self.thrown_ = std::current_exception();
            return 0;
        }
    }

    const Sink& sink_;
    std::array<char, CURL_ERROR_SIZE> reason_{};
    std::exception_ptr thrown_;
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

Answer download(const Request& request, const Sink& sink) {
    if (const auto file = local_path(request.address)) return copy_file(*file, sink);

    const Url origin = Url::parse(request.address);
    std::string address = request.address;
    for (int hops = 0; hops <= most_redirects; ++hops) {
        const Url url = Url::parse(address);
        const std::string lead =
            hops > 0 ? "redirects to " + without_credentials(address) + ", " : "";
        if (url.scheme != "https" && url.scheme != "http" && url.scheme != "ftp") {
            return {Kind::unreachable, lead + "not an http, https or ftp URL"};
        }
        const auto& barred = request.barred_hosts;
        if (std::tie(url.host, url.port) != std::tie(origin.host, origin.port) &&
            std::find(barred.begin(), barred.end(), url.host) != barred.end()) {
            return {Kind::missing, lead + "not followed while offline"};
        }
        Transfer transfer(request, address, sink);
        Answer answer = transfer.perform();
        if (answer.kind != Kind::delivered || transfer.redirect() == nullptr) return answer;
        address = transfer.redirect();
    }
    return {Kind::missing, "too many redirects"};
}

Answer with_retries(const std::function<Answer()>& attempt) {
    Answer answer = attempt();
    for (const auto pause : pauses_between_attempts) {
        if (answer.kind != Kind::interrupted) break;
        std::this_thread::sleep_for(pause);
        answer = attempt();
    }
    return answer;
}

}  // namespace weft::source
