#include "build/unpacking.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/terminal.hpp"
#include "build/develop.hpp"
#include "source/fetcher.hpp"

namespace weft::build {
namespace {

void fetch_into(const Stage& stage, const spec::NodePtr& node, const Worker& worker,
                const UnpackOptions& options) {
    auto answer = worker.sources({node}).at(node->hash);
    if (const auto* failure = std::get_if<RecipeFailed>(&answer)) throw Error(failure->message);
    source::Job job = options.fetching;
    job.sources = std::move(std::get<0>(answer));
    for (auto& source : job.sources) source.destination = stage.path / source.destination;

    source::Fetcher fetcher(options.source_program, job);
    for (const auto& event : fetcher.finish()) {
        if (const auto* warning = std::get_if<source::Warning>(&event)) warn(warning->message);
    }
    if (const auto& failure = fetcher.failure()) throw Error(failure->message, failure->hint);
    stage.note_unpacked();
}

}  // namespace

void unpack_into(const Stage& stage, const spec::NodePtr& node, const Worker& worker,
                 const UnpackOptions& options) {
    if (!stage.is_unpacked()) {
        if (!develop_folder(*node)) stage.empty();
        fetch_into(stage, node, worker, options);
    }
    const Fd events = memory_file("");
    auto command = worker.unpack(node, stage.path, options.patch, events);
    command.out = STDERR_FILENO;
    const ExitStatus status = Child(command).wait();
    if (status.ok()) return;
    ::lseek(events.get(), 0, SEEK_SET);
    for (const auto& event : Worker::read_events(events.read_all())) {
        if (const auto* failure = std::get_if<RecipeFailed>(&event)) throw Error(failure->message);
    }
    throw Error("the recipe of " + node->name + " ended with " + status.str());
}

}  // namespace weft::build
