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
#include "base/file_url.hpp"
#include "base/text.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

using namespace std::chrono_literals;
using Kind = Answer::Kind;

constexpr int most_redirects = 10;
constexpr long seconds_to_store = 900;  // a server may be silent while it files a large upload
constexpr std::size_t most_of_a_page = 4096;
constexpr std::chrono::milliseconds longest_pause = 60s;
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

// A site that inspects TLS adds its authority to the host's list, or names a list in a variable.
// libcurl reads no such variable, and one from conda-forge would trust only a list of its own.
const char* authorities_file() {
    if (const char* file = std::getenv("SSL_CERT_FILE")) return file;
    for (const char* file :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
        if (std::error_code absent; fs::exists(file, absent)) return file;
    }
    return nullptr;
}

// It holds the connections.
CURL* handle_of_this_thread() {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    thread_local const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                                curl_easy_cleanup);
    if (started != CURLE_OK || !curl) throw Error("cannot start libcurl");
    return curl.get();
}

// One request and its response. Redirects are left to the caller, who vets each.
class Transfer {
public:
    Transfer(const Request& request, const std::string& address, bool is_origin, const Sink& sink)
        : sink_(sink), is_http_(Url::parse(address).scheme != "ftp"), body_(request.body) {
        set(CURLOPT_URL, address.c_str());
        if (request.proxy) set(CURLOPT_PROXY, request.proxy->c_str());
        set(CURLOPT_USERAGENT, "weft");
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_CONNECTTIMEOUT, long{request.timeout_seconds});
        set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        set(CURLOPT_LOW_SPEED_TIME,
            request.body.empty() ? 3L * request.timeout_seconds : seconds_to_store);
        set(CURLOPT_ERRORBUFFER, reason_.data());
        set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
        set(CURLOPT_WRITEDATA, this);
        set(CURLOPT_HEADERFUNCTION, &Transfer::receive_header);
        set(CURLOPT_HEADERDATA, this);
        set_method(request.method);
        for (const std::string& header : request.headers) add_header(header);
        if (is_origin && !request.authorization.empty())
            add_header("Authorization: " + request.authorization);
        if (const char* file = authorities_file()) set(CURLOPT_CAINFO, file);
        if (const char* folder = std::getenv("SSL_CERT_DIR")) set(CURLOPT_CAPATH, folder);
    }
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer() {
        curl_easy_reset(curl_);
        curl_slist_free_all(headers_);
    }

    Answer perform() {
        const CURLcode code = curl_easy_perform(curl_);
        if (thrown_) std::rethrow_exception(thrown_);
        const long status = answer_.status = get<long>(CURLINFO_RESPONSE_CODE);
        if (is_http_ && status >= 400) {
            const bool may_pass = status >= 500 || status == 408 || status == 429;
            answer_.kind = may_pass ? Kind::interrupted : Kind::missing;
            answer_.why = fmt::format("HTTP {}", status);
            answer_.is_final = status == 404 || status == 410;
        } else if (code != CURLE_OK && answer_.page.size() < most_of_a_page) {
            answer_.kind = kind_of(code, status);
            answer_.why = reason_[0] != '\0' ? reason_.data() : curl_easy_strerror(code);
            answer_.is_final = code == CURLE_REMOTE_FILE_NOT_FOUND;
        }
        return std::move(answer_);
    }

    [[nodiscard]] const char* redirect() const { return get<const char*>(CURLINFO_REDIRECT_URL); }

private:
    template <class Value>
    void set(CURLoption option, Value value) {
        curl_easy_setopt(curl_, option, value);
    }

    template <class Value>
    [[nodiscard]] Value get(CURLINFO what) const {
        Value value{};
        curl_easy_getinfo(curl_, what, &value);
        return value;
    }

    void set_method(const std::string& method) {
        if (method == "HEAD") set(CURLOPT_NOBODY, 1L);
        if (method == "GET" || method == "HEAD") return;
        set(CURLOPT_CUSTOMREQUEST, method.c_str());
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body_.size()));
        set(CURLOPT_POSTFIELDS, body_.empty() ? "" : body_.data());
    }

    void add_header(const std::string& line) {
        headers_ = curl_slist_append(headers_, line.c_str());
        set(CURLOPT_HTTPHEADER, headers_);
    }

    static std::size_t receive_header(char* bytes, std::size_t, std::size_t size,
                                      void* data) noexcept {
        if (const auto header = split_once({bytes, size}, ':')) {
            static_cast<Transfer*>(data)->answer_.headers[to_lower(header->first)] =
                trim(header->second);
        }
        return size;
    }

    static std::size_t receive(char* bytes, std::size_t, std::size_t size, void* data) noexcept {
        auto& self = *static_cast<Transfer*>(data);
        if (self.is_http_ && self.get<long>(CURLINFO_RESPONSE_CODE) >= 300)
            return self.answer_.page.append(bytes, size).size() < most_of_a_page ? size : 0;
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
    bool is_http_;
    std::string_view body_;
    std::array<char, CURL_ERROR_SIZE> reason_{};
    std::exception_ptr thrown_;
    Answer answer_;
    CURL* curl_ = handle_of_this_thread();
    curl_slist* headers_ = nullptr;
};

}  // namespace

std::string Answer::header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

Answer download(const Request& request, const Sink& sink) {
    if (const auto file = local_path(request.address)) return copy_file(*file, sink);

    const Url origin = Url::parse(request.address);
    std::string address = request.address;
    for (int hops = 0; hops <= most_redirects; ++hops) {
        const Url url = Url::parse(address);
        // A query is often a signature that lets its bearer in.
        const std::string shown = without_credentials(address.substr(0, address.find('?')));
        const std::string lead = hops > 0 ? "redirects to " + shown + ", " : "";
        if (url.scheme != "https" && url.scheme != "http" && url.scheme != "ftp") {
            return {Kind::unreachable, lead + "not an http, https or ftp URL"};
        }
        const auto& barred = request.barred_hosts;
        if (!url.has_server_of(origin) &&
            std::find(barred.begin(), barred.end(), url.host) != barred.end()) {
            return {Kind::missing, lead + "not followed while offline"};
        }
        Transfer transfer(request, address, url.has_server_of(origin), sink);
        Answer answer = transfer.perform();
        answer.is_from_elsewhere = !url.has_server_of(origin);
        if (answer.kind != Kind::delivered || transfer.redirect() == nullptr) return answer;
        address = transfer.redirect();
    }
    return {Kind::missing, "too many redirects"};
}

Answer with_retries(const std::function<Answer()>& attempt) {
    Answer answer = attempt();
    for (const auto pause : pauses_between_attempts) {
        if (answer.kind != Kind::interrupted) break;
        const std::chrono::seconds asked(std::atoi(answer.header("retry-after").c_str()));
        std::this_thread::sleep_for(
            std::clamp<std::chrono::milliseconds>(asked, pause, longest_pause));
        answer = attempt();
    }
    return answer;
}

}  // namespace weft::source
