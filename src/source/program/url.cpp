#include "source/program/url.hpp"

#include <curl/curl.h>

#include <memory>

#include "base/text.hpp"

namespace weft::source {
namespace {

std::string adopt(char* text) {
    const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
    return text != nullptr ? text : "";
}

}  // namespace

Url Url::parse(const std::string& text) {
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
    if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) !=
        CURLUE_OK) {
        return {};
    }
    const auto part = [&](CURLUPart which) {
        char* value = nullptr;
        curl_url_get(url.get(), which, &value, CURLU_DEFAULT_PORT);
        return adopt(value);
    };
    std::string host = to_lower(part(CURLUPART_HOST));
    if (host.ends_with('.')) host.pop_back();
    return {part(CURLUPART_SCHEME), host, part(CURLUPART_PORT), part(CURLUPART_PATH)};
}

std::string resolve_url(const std::string& base, const std::string& reference) {
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
    char* whole = nullptr;
    if (curl_url_set(url.get(), CURLUPART_URL, base.c_str(), 0) == CURLUE_OK &&
        curl_url_set(url.get(), CURLUPART_URL, reference.c_str(), 0) == CURLUE_OK) {
        curl_url_get(url.get(), CURLUPART_URL, &whole, 0);
    }
    return adopt(whole);
}

std::string url_escaped(const std::string& text) {
    return adopt(curl_easy_escape(nullptr, text.c_str(), 0));
}

std::string file_name(std::string_view address) {
    address = address.substr(0, address.find_first_of("?#"));
    // SourceForge ends its links so.
    if (address.ends_with("/download")) address = address.substr(0, address.rfind('/'));
    return std::string(address.substr(address.rfind('/') + 1));
}

std::string join_url(std::string_view base, std::string_view path) {
    return std::string(base).append(base.ends_with('/') ? "" : "/").append(path);
}

}  // namespace weft::source
