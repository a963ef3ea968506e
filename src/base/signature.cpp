#include "base/signature.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace weft {
namespace {

constexpr std::size_t longest_command = 120;

// Another user wrote it, and a terminal will show it.
std::string harmless(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return text;
}

std::string own_identity() {
    utsname system{};
    ::uname(&system);
    return fmt::format("1 {} {} {}", ::geteuid(), system.nodename, ::getpid());
}

std::string own_command() {
    const Fd file(::open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC));
    const std::string words = file ? file.read_all() : "";
    std::string command = "weft";
    for (const auto word : split(std::string_view(words).substr(words.find('\0') + 1), '\0')) {
        if (!word.empty()) command += ' ' + without_credentials(std::string(word));
    }
    if (command.size() > longest_command) command = command.substr(0, longest_command) + "...";
    return harmless(command);
}

std::string tag_of(ByteRange range, LockMode mode) {
    return fmt::format("{}{:x} ", mode == LockMode::shared ? 'r' : 'w', range.start);
}

std::string user_name(const std::string& uid) {
    const passwd* entry = ::getpwuid(static_cast<uid_t>(std::strtoul(uid.c_str(), nullptr, 10)));
    return entry != nullptr ? entry->pw_name : "user " + uid;
}

}  // namespace

std::vector<std::string> signatures_for(const std::vector<std::pair<ByteRange, LockMode>>& held) {
    const std::string heading = own_identity() + '\n' + own_command() + '\n';
    std::vector<std::string> pages{heading};
    for (const auto& [range, mode] : held) {
        const std::string tag = tag_of(range, mode);
        if (pages.back().size() + tag.size() > signature_size) pages.push_back(heading);
        pages.back() += tag;
    }
    for (std::string& page : pages) page.resize(signature_size, ' ');
    return pages;
}

std::optional<std::string> signer_in_the_way(std::string_view page, LockMode mode,
                                             const std::vector<ByteRange>& ranges) {
    const auto lines = split(page, '\n');
    if (lines.size() != 3 || lines[0] == own_identity()) return {};
    const auto who = split_words(lines[0]);
    if (who.size() != 4 || who[0] != "1") return {};
    const auto is_in_the_way = [&](ByteRange range) {
        const auto holds = [&](LockMode as) {
            return lines[2].find(tag_of(range, as)) != std::string_view::npos;
        };
        return holds(LockMode::exclusive) ||
               (mode == LockMode::exclusive && holds(LockMode::shared));
    };
    if (std::ranges::none_of(ranges, is_in_the_way)) return {};
    return harmless(fmt::format("{} on {}, pid {}: {}", user_name(std::string(who[1])), who[2],
                                who[3], lines[1]));
}

}  // namespace weft
