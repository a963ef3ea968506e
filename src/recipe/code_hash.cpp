#include "recipe/code_hash.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace weft::recipe {
namespace {

using namespace std::string_view_literals;

constexpr std::array directives{"build_system"sv, "can_splice"sv, "conflicts"sv,    "depends_on"sv,
                                "extends"sv,      "license"sv,    "maintainers"sv,  "patch"sv,
                                "provides"sv,     "requires"sv,   "redistribute"sv, "resource"sv,
                                "variant"sv,      "version"sv};
constexpr std::array metadata{"homepage"sv,   "url"sv,  "urls"sv, "list_url"sv,
                              "list_depth"sv, "git"sv,  "svn"sv,  "hg"sv,
                              "cvs"sv,        "pypi"sv, "tags"sv, "maintainers"sv};

bool among(std::span<const std::string_view> words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

struct Token {
    std::string_view text;  // of a string: without its quotes
    bool is_string = false;
    int depth = 0;  // the brackets around it; a bracket is outside itself

    [[nodiscard]] bool is(std::string_view word) const { return !is_string && text == word; }
};

struct Statement {
    std::size_t indent = 0;
    std::vector<Token> tokens;
};

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
}

// Cuts source into logical lines. It has compiled, so it need not be checked.
class Scanner {
public:
    explicit Scanner(std::string_view source) : rest_(source) {}

    bool next(Statement& statement) {
        statement.tokens.clear();
        while (statement.tokens.empty() && !rest_.empty()) {
            statement.indent = std::min(rest_.find_first_not_of(" \t"), rest_.size());
            read_line(statement.tokens);
        }
        return !statement.tokens.empty();
    }

private:
    std::string_view take(std::size_t size) {
        const auto taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void read_line(std::vector<Token>& tokens) {
        for (int depth = 0; !rest_.empty();) {
            const char c = rest_.front();
            if (c == '\n' && depth <= 0) {
                take(1);
                return;
            }
            if (c == '#') {
                take(rest_.find('\n'));
            } else if (c == '\\') {
                take(2);
            } else if (std::isspace(static_cast<unsigned char>(c)) != 0) {
                take(1);
            } else if (c == '"' || c == '\'') {
                tokens.push_back({read_string(), true, depth});
            } else if (is_word_character(c)) {
                const auto end = std::ranges::find_if_not(rest_, is_word_character);
                tokens.push_back({take(end - rest_.begin()), false, depth});
            } else {
                if (c == ')' || c == ']' || c == '}') --depth;
                tokens.push_back({take(1), false, depth});
                if (c == '(' || c == '[' || c == '{') ++depth;
            }
        }
    }

    std::string_view read_string() {
        const bool triple = rest_.starts_with(R"(""")") || rest_.starts_with("'''");
        const auto quote = take(triple ? 3 : 1);
        std::size_t size = 0;
        while (size < rest_.size() &&
               (rest_[size] != quote[0] || !rest_.substr(size).starts_with(quote))) {
            size += rest_[size] == '\\' ? 2 : 1;
        }
        const auto content = take(size);
        take(quote.size());
        return content;
    }

    std::string_view rest_;
};

bool is_docstring(const std::vector<Token>& tokens) {
    return tokens.back().is_string && std::ranges::all_of(tokens, [](const Token& token) {
               return token.is_string || token.is("r") || token.is("u");
           });
}

// `name(...)` and no more, or an assignment to an attribute that only describes the package.
bool is_declaration(const std::vector<Token>& tokens, bool in_class) {
    if (tokens.size() < 3 || tokens[0].is_string) return false;
    if (tokens[1].is("=")) return in_class && among(metadata, tokens[0].text);
    return tokens[1].is("(") && among(directives, tokens[0].text) &&
           std::ranges::count(tokens, 0, &Token::depth) == 3;
}

// Writes statements, holding back the head of a block until something is written within it.
class Printer {
public:
    void add(const Statement& statement) {
        const auto& tokens = statement.tokens;
        // The branches of an `if` stand or fall together.
        const bool continues = tokens[0].is("else") || tokens[0].is("elif");
        std::string earlier_branches;
        for (; !blocks_.empty() && blocks_.back().indent >= statement.indent; blocks_.pop_back()) {
            if (continues) earlier_branches = std::move(blocks_.back().unwritten);
        }
        const bool in_class = !blocks_.empty() && blocks_.back().in_class;
        const bool in_function = !blocks_.empty() && blocks_.back().in_function;
        if (is_docstring(tokens) || (tokens.size() == 1 && tokens[0].is("pass"))) return;
        if (!in_function && is_declaration(tokens, in_class)) return;

        const bool is_class = tokens[0].is("class");
        const bool is_function = tokens[0].is("def") || tokens[0].is("async");
        blocks_.push_back({statement.indent, earlier_branches + line(tokens), in_class || is_class,
                           in_function || is_function});
        if (!tokens.back().is(":") || in_function || is_function || is_class) {
            for (auto& block : blocks_) code_ += std::exchange(block.unwritten, {});
        }
    }

    std::string finish() { return std::move(code_); }

private:
    struct Block {
        std::size_t indent;
        std::string unwritten;
        bool in_class;
        bool in_function;
    };

    [[nodiscard]] std::string line(const std::vector<Token>& tokens) const {
        std::string text(blocks_.size(), '\t');
        for (const auto& token : tokens) {
            // A string's length goes before it, so that its content needs no escapes.
            if (token.is_string) text += std::to_string(token.text.size()) + '"';
            text += token.text;
            text += ' ';
        }
        text.back() = '\n';
        return text;
    }

    std::vector<Block> blocks_;
    std::string code_;
};

}  // namespace

std::string canonical_code(std::string_view source) {
    if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
    const auto text = replace_all(replace_all(source, "\r\n", "\n"), "\r", "\n");
    Scanner scanner(text);
    Printer printer;
    for (Statement statement; scanner.next(statement);) printer.add(statement);
    return printer.finish();
}

}  // namespace weft::recipe
