#include "recipe/update.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "base/digest.hpp"
#include "base/lock.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "recipe/encode.hpp"
#include "recipe/stale_check.hpp"
#include "recipe/workers.hpp"

namespace weft::recipe {
namespace {

// From this many recipes on, the wait is long enough to need explaining.
constexpr std::size_t many = 500;

// Keeps one object for each distinct input.
class InputPool {
public:
    const Input* add(Input input) { return &*inputs_.insert(std::move(input)).first; }

private:
    std::set<Input> inputs_;
};

// What can be kept of the index that is there.
class Previous {
public:
    Previous(const fs::path& path, const Python& python, const Repository& repository,
             InputPool& pool)
        : file_(IndexFile::open(path)) {
        if (!file_) return;
        const auto& directory = file_->directory();
        const auto* outside = file_->read<fb::Inputs>(directory.outside());
        const auto* inside = file_->read<fb::Inputs>(directory.inside());
        const auto* ledger = file_->read<fb::Ledger>(directory.ledger());
        if (outside == nullptr || inside == nullptr || ledger == nullptr) return;
        if (ledger->recipes()->size() != directory.entries()->size()) return;

        StaleCheck check(*file_, repository, python.repositories());
        current_ = check.current() && file_->read<fb::Graph>(directory.graph()) != nullptr;
        const auto load = [&](const fb::Inputs& stored, const std::string& prefix) {
            for (const auto* input : *stored.items()) {
                const bool changed = check.changed(inputs_.size());
                inputs_.push_back(
                    changed ? nullptr
                            : pool.add({static_cast<Input::Kind>(input->kind()),
                                        prefix + input->key()->str(), input->state()->str()}));
            }
        };
        load(*outside, "");
        load(*inside, repository.root.string() + "/");
        if (auto api = unchanged(*ledger->api())) {
            api_ = std::move(*api);
            ledger_ = ledger;
        }
    }

    [[nodiscard]] bool current() const { return current_; }
    [[nodiscard]] const std::vector<const Input*>& api() const { return api_; }
    std::unique_ptr<IndexFile> release() { return std::move(file_); }

    [[nodiscard]] std::optional<IndexContents::Entry> keep(const std::string& name,
                                                           Retry retry) const {
        if (ledger_ == nullptr) return std::nullopt;
        const auto& entries = *file_->directory().entries();
        const auto at = lower_bound(entries, name);
        if (at == entries.size() || view(entries.Get(at)->name()) != name) return std::nullopt;
        if (retry == Retry::broken && entries.Get(at)->broken()) return std::nullopt;
        auto inputs = unchanged(*ledger_->recipes()->Get(at));
        const auto recipe = file_->bytes(*entries.Get(at)->recipe());
        if (!inputs || root_in<fb::Recipe>(recipe) == nullptr) return std::nullopt;
        return IndexContents::Entry{name, recipe, std::move(*inputs)};
    }

private:
    [[nodiscard]] std::optional<std::vector<const Input*>> unchanged(const fb::Uses& uses) const {
        std::vector<const Input*> inputs;
        for (const auto number : *uses.inputs()) {
            if (number >= inputs_.size() || inputs_[number] == nullptr) return std::nullopt;
            inputs.push_back(inputs_[number]);
        }
        return inputs;
    }

    std::unique_ptr<IndexFile> file_;
    const fb::Ledger* ledger_ = nullptr;  // null if nothing can be kept
    std::vector<const Input*> inputs_;    // null where changed
    std::vector<const Input*> api_;
    bool current_ = false;
};

class Update {
public:
    Update(const Python& python, const Repository& repository)
        : python_(python), repository_(repository) {}

    std::unique_ptr<IndexFile> run(const fs::path& path, Retry retry) {
        Previous previous(path, python_, repository_, pool_);
        contents_.api = previous.api();
        for (auto& [name, folder] : list_folders()) {
            if (auto kept = previous.keep(name, retry)) {
                contents_.entries.push_back(std::move(*kept));
            } else {
                plan(name, (repository_.packages() / folder / "package.py").string());
            }
        }
        if (previous.current() && names_.empty()) return previous.release();

        read_planned();
        try {
            return write(path);
        } catch (const Error& error) {
            warn(fmt::format("the index of {} cannot be kept: {}", repository_.name, error.what()));
            return write(TempDir().path() / "index");  // a mapped file needs no name
        }
    }

private:
    std::unique_ptr<IndexFile> write(const fs::path& path) {
        write_index(path, repository_, contents_);
        auto file = IndexFile::open(path);
        if (!file) throw Error("cannot read back the index " + path.string());
        return file;
    }

    struct Planned {
        std::size_t entry;
        const Input* file;
    };

    // Each package's name and folder.
    std::map<std::string, std::string> list_folders() {
        const auto packages = repository_.packages();
        contents_.listing.push_back(pool_.add(file_input((packages / ".").string())));
        std::map<std::string, std::string> folders;
        std::error_code error;
        for (const auto& entry : fs::directory_iterator(packages, error)) {
            auto folder = entry.path().filename().string();
            auto name = repository_.package_in(folder);
            if (!name.empty()) folders.emplace(std::move(name), std::move(folder));
        }
        // Git keeps no empty folder, so a repository with no recipes yet may lack it.
        if (error && error != std::errc::no_such_file_or_directory) {
            throw Error(fmt::format("cannot list {}: {}", packages.string(), error.message()));
        }
        return folders;
    }

    void plan(const std::string& name, const std::string& file) {
        const auto* input = now(Input::Kind::file, file);
        if (input->state.empty()) {
            contents_.listing.push_back(input);  // a folder that may yet get a recipe
            return;
        }
        names_.push_back(name);
        planned_.push_back({contents_.entries.size(), input});
        contents_.entries.push_back({name});
    }

    void read_planned() {
        std::optional<Progress> progress;
        if (names_.size() >= many) {
            info(fmt::format("Indexing {} recipes of {}", names_.size(), repository_.name));
            progress.emplace("indexing", names_.size());
        }
        const auto store = [&](std::size_t position, std::string recipe) {
            auto& entry = contents_.entries[planned_[position].entry];
            entry.recipe = recipes_.emplace_back(std::move(recipe));
            entry.inputs.push_back(planned_[position].file);
            if (flatbuffers::GetRoot<fb::Recipe>(entry.recipe.data())->failure() != nullptr) {
                // Another Python may accept it.
                entry.inputs.push_back(now(Input::Kind::variable, "WEFT_PYTHON"));
            }
            if (progress) progress->set(recipes_.size());
        };
        const auto report = [&](std::size_t position, std::string_view words) {
            store(position, take(position, words));
        };
        const auto crash = [&](std::size_t position, const std::string& how) {
            // What it had read died with the worker, so give it an input that never matches.
            auto& file = planned_[position].file;
            file = pool_.add({Input::Kind::file, file->key, "unknown"});
            store(position, encode_failure({file->key}, "Python crashed on this recipe: " + how));
        };
        read_recipes(python_, repository_, names_, {report, crash});
    }

    // Notes a report's inputs, and encodes the rest.
    std::string take(std::size_t position, std::string_view report) {
        Words words(report);
        read_inputs(words, contents_.api);
        read_inputs(words, contents_.entries[planned_[position].entry].inputs);
        if (words.text() == "recipe") {
            return encode_recipe(names_[position], planned_[position].file->key, words, specs_);
        }
        Origin where{std::string(words.text())};
        where.line = static_cast<int>(words.number());
        return encode_failure(where, words.text());
    }

    void read_inputs(Words& words, std::vector<const Input*>& into) {
        for (auto left = words.number(); left > 0; --left) {
            const auto kind = input_kind(words.text());
            std::string key(words.text());
            const auto stamp = words.text();
            const auto* input = kind == Input::Kind::file
                                    ? pool_.add({kind, std::move(key), std::string(stamp)})
                                    : now(kind, key);
            if (std::ranges::find(into, input) == into.end()) into.push_back(input);
        }
    }

    const Input* now(Input::Kind kind, const std::string& key) {
        auto& input = observed_[{kind, key}];
        if (input == nullptr) {
            input = pool_.add({kind, key, observe(kind, key.c_str(), python_.repositories())});
        }
        return input;
    }

    const Python& python_;
    const Repository& repository_;
    InputPool pool_;
    std::map<std::pair<Input::Kind, std::string>, const Input*> observed_;
    SpecCache specs_;
    IndexContents contents_;
    std::vector<std::string> names_;  // of the recipes to read
    std::vector<Planned> planned_;    // one for each of those
    std::deque<std::string> recipes_;
};

}  // namespace

fs::path index_path(const fs::path& cache, const Python& python, const Repository& repository) {
    utsname system{};
    ::uname(&system);
    const auto identity =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", WEFT_VERSION, system.sysname, system.machine,
                    fs::weakly_canonical(python.layout().python()).string(),
                    repository.root.string(), repository.subdirectory, repository.api_major);
    return cache /
           fmt::format("{}-{}.v{}", repository.name, short_digest(identity), format_version);
}

std::unique_ptr<IndexFile> update_index(const fs::path& path, const Python& python,
                                        const Repository& repository, Retry retry) {
    std::optional<FileLock> lock;
    try {
        lock = FileLock::wait_for(path.string() + ".lock", LockMode::exclusive,
                                  "index " + repository.name);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it only spares work done twice
    }
    return Update(python, repository).run(path, retry);
}

}  // namespace weft::recipe
