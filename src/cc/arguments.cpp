#include "cc/arguments.hpp"

#include <utility>

namespace weft::cc {
namespace {

// A way to hand the linker one word. "-rpath" and its folder may come in separate words, with
// other arguments between them, so each way remembers whether it owes a folder.
struct Channel {
    enum class Spelling { direct, wl, xlinker } spelling;
    bool awaits_run_path = false;
};

class Sorter {
public:
    Sorter(const Words& words, const Call& call, const Settings& settings)
        : next_(words.begin()),
          end_(words.end()),
          call_(call),
          keep_(settings.text("COMPILER_FLAGS_KEEP")),
          replacements_(settings.flags("COMPILER_FLAGS_REPLACE")),
          unwanted_tags_(settings.text("DTAGS_TO_STRIP")) {}

    Arguments run() && {
        while (next_ != end_) {
            const std::string& word = *next_++;
            if (keep_.matches(word)) {
                sorted_.rest.push_back(word);
            } else if (std::string edited = replaced(word); !edited.empty()) {
                take(std::move(edited));
            }
        }
        // An option without its value is passed on, for the tool to complain about.
        for (const Channel& channel : {direct_, xlinker_, wl_}) {
            if (channel.awaits_run_path) pass_to_linker(channel, "-rpath");
        }
        return std::move(sorted_);
    }

private:
    // "old|new" replaces the start of a word, and "old*|new" all of a word that starts so.
    [[nodiscard]] std::string replaced(std::string word) const {
        for (const std::string_view rule : replacements_) {
            const auto end = rule.find_first_of("*|");
            if (end != std::string_view::npos && word.starts_with(rule.substr(0, end))) {
                word.replace(0, rule[end] == '*' ? word.size() : end,
                             rule.substr(rule.find('|') + 1));
            }
        }
        return word;
    }

    void take(std::string word) {
        if (take_folder(word, "-isystem", sorted_.system_includes) ||
            take_folder(word, "-I", sorted_.includes) ||
            take_folder(word, "-L", sorted_.library_paths)) {
            return;
        }
        // Autoconf before 2.70 mistakes this option of Intel's compilers for a library.
        if (call_.links() && word.starts_with("-loopopt")) return;

        if (word == "-l" && next_ != end_) {
            sorted_.rest.push_back(word + *next_++);
        } else if (word == "-Xlinker" && next_ != end_) {
            take_linker_word(xlinker_, *next_++);
        } else if (word.starts_with("-Wl,") && !word.starts_with("-Wl,-Wl,")) {  // NAG nests them
            for (auto& piece : pieces(word.substr(4), ",")) take_linker_word(wl_, std::move(piece));
        } else if (call_.mode == Mode::linker) {
            take_linker_word(direct_, std::move(word));
        } else if (word != unwanted_tags_) {
            sorted_.rest.push_back(std::move(word));
        }
    }

    bool take_folder(const std::string& word, std::string_view option, Words& folders) {
        if (!word.starts_with(option) || (word == option && next_ == end_)) return false;
        folders.push_back(word == option ? *next_++ : word.substr(option.size()));
        return true;
    }

    void take_linker_word(Channel& channel, std::string word) {
        if (std::exchange(channel.awaits_run_path, false)) {
            sorted_.run_paths.push_back(std::move(word));
        } else if (word == "-rpath" || word == "--rpath") {
            channel.awaits_run_path = true;
        } else if (word.starts_with("-rpath=") || word.starts_with("--rpath=")) {
            // An empty run path would mean the working directory.
            word.erase(0, word.find('=') + 1);
            if (!word.empty()) sorted_.run_paths.push_back(std::move(word));
        } else if (word != unwanted_tags_) {
            pass_to_linker(channel, word);
        }
    }

    void pass_to_linker(const Channel& channel, const std::string& word) {
        if (channel.spelling == Channel::Spelling::xlinker) sorted_.rest.emplace_back("-Xlinker");
        sorted_.rest.push_back(channel.spelling == Channel::Spelling::wl ? "-Wl," + word : word);
    }

    Words::const_iterator next_;
    Words::const_iterator end_;
    const Call& call_;
    Pattern keep_;
    Words replacements_;
    std::string unwanted_tags_;
    Channel direct_{Channel::Spelling::direct};
    Channel wl_{Channel::Spelling::wl};
    Channel xlinker_{Channel::Spelling::xlinker};
    Arguments sorted_;
};

}  // namespace

Arguments sort_out(const Words& words, const Call& call, const Settings& settings) {
    return Sorter(words, call, settings).run();
}

}  // namespace weft::cc
