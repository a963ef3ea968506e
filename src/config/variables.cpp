#include "config/variables.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <ctime>
#include <optional>

#include "base/digest.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "host/host.hpp"
#include "spec/target.hpp"

namespace weft::config {
namespace {

std::string user_name() {
    if (auto name = get_env("USER")) return *name;
    const passwd* account = getpwuid(geteuid());
    return account != nullptr ? account->pw_name : std::to_string(geteuid());
}

std::string today() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    std::array<char, 16> text{};
    std::strftime(text.data(), text.size(), "%F", localtime_r(&now, &local));
    return text.data();
}

std::optional<std::string> builtin(const std::string& name, const Home& home) {
    // weft never writes into Spack's folders, so the names for those mean its own.
    if (name == "spack") return home.data;
    if (name == "env" && !home.environment.empty()) return home.environment;
    if (name == "user_cache_path") return home.cache;
    if (name == "spack_instance_id") return short_digest(home.data.native(), 7);
    if (name == "spack_short_version") return "1.2";
    if (name == "user") return user_name();
    if (name == "tempdir") return get_env("TMPDIR").value_or("/tmp");
    if (name == "date") return today();
    if (name == "platform") return host::Host::detect().platform;
    if (name == "os" || name == "operating_system") return host::Host::detect().os;
    if (name == "target") return host::Host::detect().target;
    if (name == "target_family") {
        const std::string target = host::Host::detect().target;
        const spec::Target* known = spec::find_target(target);
        return known != nullptr ? std::string(known->family().name) : target;
    }
    if (name == "arch" || name == "architecture") {
        const auto host = host::Host::detect();
        return fmt::format("{}-{}-{}", host.platform, host.os, host.target);
    }
    return std::nullopt;
}

std::optional<std::string> home_of(const std::string& user) {
    if (auto own = user.empty() ? get_env("HOME") : std::nullopt) return own;
    const passwd* account = user.empty() ? getpwuid(geteuid()) : getpwnam(user.c_str());
    return account != nullptr ? std::optional<std::string>(account->pw_dir) : std::nullopt;
}

bool in_name(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

}  // namespace

Expansion expand_variables(std::string_view text, const Home& home) {
    std::string result;
    if (text.starts_with('~')) {
        const std::string word(text.substr(0, text.find('/')));
        const auto folder = home_of(word.substr(1));
        if (!folder) return {.unset = word};
        result = *folder;
        text.remove_prefix(word.size());
    }
    for (std::size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos;) {
        result += text.substr(0, dollar);
        text.remove_prefix(dollar + 1);
        const bool braced = text.starts_with('{');
        const std::string_view rest = text.substr(braced ? 1 : 0);
        const std::string name(rest.begin(), std::ranges::find_if_not(rest, in_name));
        if (name.empty() || (braced && !rest.substr(name.size()).starts_with('}'))) {
            result += '$';
            continue;
        }
        auto value = builtin(to_lower(name), home);
        if (!value) value = get_env(name.c_str());
        if (!value) return {.unset = "$" + name};
        result += *value;
        text.remove_prefix(name.size() + (braced ? 2 : 0));
    }
    return {result.append(text)};
}

}  // namespace weft::config
