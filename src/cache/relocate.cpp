#include "cache/relocate.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::cache {
namespace {

// Linkers store a string that ends another only once, so "1.3" may be the end of "/opt/zlib/1.3".
// This many last bytes of a string are taken to be shared.
constexpr std::size_t shared_tail = 7;
constexpr std::size_t longest_first_line = 127;  // as in spack/hooks/sbang.py

// The new text ends where the old one did, and the entry is moved up to its start. That keeps
// whatever shares its tail, and needs no padding.
void patch_run_path(std::string_view bytes, const Elf::RunPath& path, const PathMap& places,
                    Patch& patch) {
    const std::string_view old = bytes.substr(path.text.offset, path.text.size);
    const std::string text = places.apply(old);
    if (text == old) return;
    if (text.size() > old.size()) {
        if (path.is_rpath) patch.growth.emplace_back("--force-rpath");
        patch.growth.insert(patch.growth.end(), {"--set-rpath", text});
        return;
    }
    const std::size_t gap = old.size() - text.size();
    ElfW(Dyn) entry{};
    std::memcpy(&entry, &bytes[path.entry], sizeof entry);
    entry.d_un.d_val += gap;
    patch.edits.push_back({path.text.offset, std::string(gap, '\0') + text});
    patch.edits.push_back({path.entry, {reinterpret_cast<const char*>(&entry), sizeof entry}});
}

void patch_interpreter(const Elf& elf, const PathMap& places, Patch& patch) {
    std::string text = places.apply(elf.interpreter);
    if (text == elf.interpreter) return;
    if (text.size() >= elf.interpreter_room.size) {
        patch.growth.insert(patch.growth.end(), {"--set-interpreter", text});
        return;
    }
    text.resize(elf.interpreter_room.size);
    patch.edits.push_back({elf.interpreter_room.offset, std::move(text)});
}

// Leading slashes fill the room, since the program may know the string's length. Only where that
// would change a tail that may be shared does the string end early instead.
std::optional<std::string> fitted(std::string_view bytes, const PathMap::Match& match) {
    const auto& [at, from, to] = match;
    if (to.size() > from.size()) return std::nullopt;
    const std::size_t gap = from.size() - to.size();
    const std::string padded = std::string(gap, '/').append(to);
    const std::string_view after = bytes.substr(at + from.size(), shared_tail);
    const std::size_t rest = after.find('\0');
    if (rest == std::string_view::npos) return padded;
    const std::size_t touched = std::min(shared_tail - rest, from.size());
    if (padded.ends_with(from.substr(from.size() - touched))) return padded;
    if (gap > shared_tail) return std::string(to).append(after.substr(0, rest + 1));
    return std::nullopt;
}

Error no_room(const PathMap::Match& match) {
    const auto why = match.to.size() > match.from.size()
                         ? plural(match.to.size() - match.from.size(), "character") + " longer"
                         : "not short enough, for a path that ends otherwise";
    return Error(fmt::format("it holds the path\n    {}\n  and the new one is {}:\n    {}",
                             match.from, why, match.to),
                 "build the cache's packages with config:install_tree:padded_length, or install "
                 "under a shorter root; --no-cache builds from source");
}

// Some languages would choke on a second `#!` line.
std::string disguised(std::string_view command) {
    const auto words = split_words(command);
    const std::string program = words.empty() ? "" : fs::path(words[0]).filename();
    if (program == "lua" || program == "luajit") return fmt::format("--!{}", command);
    if (program == "node") return fmt::format("//!{}", command);
    return program == "php" ? fmt::format("<?php #!{} ?>", command) : fmt::format("#!{}", command);
}

std::string sbang_line(const fs::path& sbang) {
    return "#!/bin/sh " + sbang.string() + '\n';
}

}  // namespace

Patch patch_for(std::string_view bytes, const PathMap& places) {
    const Elf elf = Elf::parse(bytes).value_or(Elf{.loaded = {{0, bytes.size()}}});
    Patch patch;
    std::vector<Elf::Span> done{elf.interpreter_room};
    patch_interpreter(elf, places, patch);
    for (const Elf::RunPath& path : elf.run_paths) {
        patch_run_path(bytes, path, places, patch);
        done.push_back(path.text);
    }

    std::size_t next = 0;
    while (const auto match = places.find(bytes, next)) {
        next = match->at + match->from.size();
        const auto holds_it = [&](const Elf::Span& span) { return span.holds(match->at); };
        if (match->from == match->to || std::ranges::any_of(done, holds_it)) continue;
        if (auto text = fitted(bytes, *match)) {
            patch.edits.push_back({match->at, std::move(*text)});
        } else if (std::ranges::any_of(elf.loaded, holds_it)) {
            throw no_room(*match);
        }
    }
    return patch;
}

std::string relocated_text(std::string_view text, const PathMap& places, const fs::path& sbang) {
    std::string result = places.apply(text);
    const std::size_t end = std::min(result.find('\n'), result.size());
    const std::string first = sbang_line(sbang);
    if (!result.starts_with("#!") || end < longest_first_line || first.size() > longest_first_line)
        return result;
    return first + disguised(std::string_view(result).substr(2, end - 2)) + result.substr(end);
}

void relocate_binary(const fs::path& file, const PathMap& places) {
    Patch patch = patch_for(MappedFile(file).bytes(), places);
    if (!patch.edits.empty()) {
        const Fd fd = open_file(file, O_WRONLY);
        for (const auto& [offset, bytes] : patch.edits) {
            ::lseek(fd.get(), static_cast<off_t>(offset), SEEK_SET);
            fd.write_all(bytes);
        }
    }
    if (patch.growth.empty()) return;
    if (!which("patchelf")) {
        throw Error("its run path must grow, which takes patchelf",
                    "put patchelf on the PATH, or use a cache that was built with "
                    "config:install_tree:padded_length");
    }
    patch.growth.insert(patch.growth.begin(), "patchelf");
    patch.growth.push_back(file);
    if (const auto ran = capture({.argv = patch.growth}, {.merge_err = true}); !ran.status.ok())
        throw Error(fmt::format("patchelf ended with {}: {}", ran.status.str(), trim(ran.out)));
}

bool relocate_text(const fs::path& file, const PathMap& places, const fs::path& sbang) {
    const std::string old = read_file(file);
    const bool is_script = ::access(file.c_str(), X_OK) == 0;
    const std::string text = is_script ? relocated_text(old, places, sbang) : places.apply(old);
    if (text != old) open_file(file, O_WRONLY | O_TRUNC).write_all(text);
    return text.find(sbang.native()) != std::string::npos;
}

}  // namespace weft::cache
