#include "recipe/stale_check.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "recipe/workers.hpp"

namespace weft::recipe {
namespace {

constexpr std::size_t batch = 128;

Fd open_folder(const fs::path& folder) {
    return Fd(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace

StaleCheck::StaleCheck(const IndexFile& file, const Repository& repository,
                       const std::vector<Repository>& all)
    : all_(all), outside_(file.read<fb::Inputs>(file.directory().outside())) {
    const bool same_commit = view(file.directory().commit()) == repository.commit;
    if (outside_ == nullptr) return;
    if (repository.commit.empty() || !same_commit) {
        inside_ = file.read<fb::Inputs>(file.directory().inside());
        if (inside_ == nullptr) return;
        root_ = open_folder(repository.root);
        packages_ = open_folder(repository.packages());
        packages_prefix_ = repository.subdirectory + "/";
    }
    usable_ = same_commit;
    changed_.resize(outside_->items()->size() + (inside_ ? inside_->items()->size() : 0));

    const auto helpers =
        std::min<std::size_t>(changed_.size() / (4 * batch), usable_cpus(most_cpus) - 1);
    for (std::size_t i = 0; i < helpers; ++i) threads_.emplace_back([this] { work(); });
}

bool StaleCheck::current() {
    work();
    threads_.clear();
    return usable_ && std::ranges::find(changed_, 1) == changed_.end();
}

void StaleCheck::work() {
    for (std::size_t first = 0; (first = next_.fetch_add(batch)) < changed_.size();) {
        const auto outside = outside_->items()->size();
        for (auto i = first; i < std::min(first + batch, changed_.size()); ++i) {
            const auto* input =
                i < outside ? outside_->items()->Get(i) : inside_->items()->Get(i - outside);
            changed_[i] = has_changed(*input) ? 1 : 0;
        }
    }
}

bool StaleCheck::has_changed(const fb::Input& input) const {
    const auto kind = static_cast<Input::Kind>(input.kind());
    auto key = view(input.key());
    int folder = root_.get();
    // One component less to walk, in nearly every path.
    if (packages_ && kind == Input::Kind::file && key.starts_with(packages_prefix_)) {
        key.remove_prefix(packages_prefix_.size());
        folder = packages_.get();
    }
    if (key.empty()) key = ".";  // the folder itself
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): FlatBuffers ends it with a NUL
    return !still_holds(kind, key.data(), view(input.state()), all_, folder);
}

}  // namespace weft::recipe
