#include "build/timeline.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>
#include <tuple>

#include "base/error.hpp"
#include "base/terminal.hpp"

namespace weft::build {
namespace {

constexpr Timeline::Track own_track = 1;
constexpr std::string_view trace_opening =
    R"({"traceEvents":[)"
    "\n"
    R"({"ph":"M","pid":1,"tid":1,"ts":0,"name":"process_name","args":{"name":"weft install"}})";
constexpr std::string_view trace_closing = "\n],\"otherData\":{\"version\":1}}\n";

}  // namespace

struct Timeline::Event {
    const char* type;
    Track track;
    Time time;
    std::string_view name;
    std::string_view category;
    Details details;
};

Timeline::Span::Span(Timeline* timeline, std::string_view name) : timeline_(timeline) {
    if (timeline_ != nullptr) timeline_->begin(own_track, "weft", name);
}

Timeline::Span::~Span() {  // NOLINT(bugprone-exception-escape)
    if (timeline_ != nullptr) timeline_->end(own_track);
}

Timeline::Timeline(std::filesystem::path file) : file_(std::move(file)) {
    // Not blocking, or a FIFO would be waited for before it is refused.
    fd_ = Fd(::open(file_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC, 0666));
    if (!fd_ || !append(trace_opening)) {
        const int cause = errno;
        throw Error(
            fmt::format("cannot write the trace {}: {}", file_.string(), std::strerror(cause)),
            cause == ESPIPE || cause == ENXIO ? "name a file, not a pipe or a terminal" : "");
    }
    add_track("weft");
}

Timeline::Track Timeline::add_track(std::string_view name) {
    const Track track = ++tracks_;
    add({"M", track, 0, "thread_name", {}, {{"name", std::string(name)}}});
    add({"M", track, 0, "thread_sort_index", {}, {{"sort_index", static_cast<double>(track)}}});
    return track;
}

void Timeline::begin(Track track, std::string_view category, std::string_view name,
                     const Details& details, std::optional<Time> earlier) {
    add({"B", track, earlier ? *earlier : now(), name, category, details});
}

void Timeline::end(Track track, const Details& details) {
    add({"E", track, now(), {}, {}, details});
}

void Timeline::mark(Track track, std::string_view name, const Details& details) {
    add({"i", track, now(), name, {}, details});
}

void Timeline::count(std::string_view name, const Details& values) {
    add({"C", own_track, now(), name, {}, values});
}

// Viewers sort by time, and could turn a tie inside out.
Timeline::Time Timeline::now() {
    using std::chrono::microseconds;
    const auto passed = duration_cast<microseconds>(std::chrono::steady_clock::now() - start_);
    return latest_ = std::max<Time>(latest_ + 1, passed.count());
}

void Timeline::add(const Event& event) {
    if (!fd_) return;
    using Json = nlohmann::json;
    Json json{{"ph", event.type}, {"pid", 1}, {"tid", event.track}, {"ts", event.time}};
    if (!event.name.empty()) json["name"] = event.name;
    if (!event.category.empty()) json["cat"] = event.category;
    for (const auto& [key, value] : event.details)
        json["args"][key] = std::visit([](const auto& each) { return Json(each); }, value);
    if (append(",\n" + json.dump(-1, ' ', false, Json::error_handler_t::replace))) return;

    warn(fmt::format("the trace {} ends here: {}", file_.string(), std::strerror(errno)));
    // The brackets fit where they were.
    if (append(""))
        std::ignore = ::ftruncate(fd_.get(), static_cast<off_t>(size_ + trace_closing.size()));
    fd_.close();
}

bool Timeline::append(std::string_view text) {
    const std::string bytes = std::string(text).append(trace_closing);
    for (std::size_t done = 0; done < bytes.size();) {
        const auto written = ::pwrite(fd_.get(), bytes.data() + done, bytes.size() - done,
                                      static_cast<off_t>(size_ + done));
        if (written <= 0) return false;
        done += written;
    }
    size_ += text.size();
    return true;
}

}  // namespace weft::build
