#include "cache/remote.hpp"

#include "base/file.hpp"
#include "base/file_url.hpp"
#include "base/process.hpp"

namespace weft::cache {

Remote Remote::of(const config::Mirror& mirror, const config::Connection& connection) {
    const auto value = [](const config::Connection::Credential& credential) {
        return get_env(credential.variable.c_str()).value_or(credential.text);
    };
    Remote remote{mirror.name, connection.url, connection.view, value(connection.user),
                  value(connection.password)};
    remote.is_signed = mirror.is_signed && !remote.is_registry();
    return remote;
}

bool Remote::is_registry() const {
    return url.starts_with("oci://") || url.starts_with("oci+http://");
}

std::optional<fs::path> Remote::folder() const {
    return local_path(url);
}

bool Remote::may_hold_binaries() const {
    const auto top = folder();
    std::error_code absent;
    return !url.empty() && !url.starts_with("ftp:") &&
           (!top || fs::exists(*top / "v3", absent) || fs::exists(*top / "build_cache", absent));
}

}  // namespace weft::cache
