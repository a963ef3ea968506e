#include "build/unpacking.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "build/develop.hpp"
#include "build/fetch.hpp"
#include "source/fetcher.hpp"

namespace weft::build {
namespace {

void fetch_into(const Stage& stage, const spec::NodePtr& node, const Worker& worker,
                const UnpackOptions& options) {
    auto job = with_sources(options.fetching, worker.sources({node}).at(node->hash));
    stage.receive(job.sources);
    source::fetch_now(options.source_program, job);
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
