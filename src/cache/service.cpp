#include "cache/service.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cache/wire.hpp"

namespace weft::cache {

Service::Call::Call(Service& service, const Json& request)
    : service_(service), id_(service.next_id_++) {
    if (!service.child_) service.start();
    service.send({{"id", id_}, {"request", request}});
    service.inboxes_[id_];
}

Service::Call::~Call() {
    const auto inbox = service_.inboxes_.extract(id_);
    if (inbox && !inbox.mapped().report.done) service_.hang_up("it was stopped");
}

int Service::Call::poll_fd() const {
    const auto inbox = service_.inboxes_.find(id_);
    if (inbox == service_.inboxes_.end()) return -1;
    return (inbox->second.is_news ? service_.always_ready_ : service_.socket_).get();
}

Report Service::Call::advance() {
    service_.listen();
    Report report = std::exchange(service_.inboxes_.at(id_), {}).report;
    if (report.done) service_.inboxes_.erase(id_);
    return report;
}

Json Service::Call::finish() {
    while (true) {
        pollfd watched{poll_fd(), POLLIN, 0};
        ::poll(&watched, 1, -1);
        const Report report = advance();
        for (const std::string& note : report.notes) info(note);
        for (const std::string& warning : report.warnings) warn(warning);
        if (report.error) throw Error(*report.error);
        if (report.done) return Json::parse(report.result);
    }
}

void Service::start() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw_errno("cannot start weft-cache");
    socket_ = Fd(ends[0]);
    const Fd theirs(ends[1]);
    always_ready_ = open_to_read("/dev/null");
    // In a group of its own, so that Ctrl-C reaches weft alone and is not reported as a failure.
    child_.emplace(
        Command{.argv = {program_}, .in = theirs.get(), .out = theirs.get(), .own_group = true});
    send(settings_);
}

// If the program has ended, `listen` will say so.
void Service::send(const Json& message) {
    const std::string line = message.dump() + '\n';
    for (std::string_view rest = line; !rest.empty();) {
        const auto sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return;
        if (sent > 0) rest.remove_prefix(sent);
    }
}

void Service::listen() {
    while (child_) {
        std::array<char, 1 << 14> block;  // NOLINT(*-member-init): only what is read is used
        const auto size = ::recv(socket_.get(), block.data(), block.size(), MSG_DONTWAIT);
        if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
        if (size <= 0) return hang_up("weft-cache ended with " + child_->wait().str());
        partial_line_.append(block.data(), size);
        const std::size_t whole = partial_line_.rfind('\n') + 1;
        for (const auto line : split_lines(std::string_view(partial_line_).substr(0, whole)))
            hear(line);
        partial_line_.erase(0, whole);
    }
}

void Service::hear(std::string_view line) {
    const Json reply = Json::parse(line);
    auto& [report, is_news] = inboxes_.at(reply.at("id"));
    is_news = true;
    if (reply.contains("phase")) report.phases.push_back(reply["phase"]);
    if (reply.contains("note")) report.notes.push_back(reply["note"]);
    if (reply.contains("warning")) report.warnings.push_back(reply["warning"]);
    report.bytes = reply.value("bytes", std::uint64_t{0});
    report.total_bytes = reply.value("total", std::uint64_t{0});
    if (reply.contains("error")) report.error = reply["error"].get<Complaint>().error();
    if (reply.contains("result")) report.result = reply["result"].dump();
    report.done = report.error || !report.result.empty();
}

void Service::hang_up(const std::string& why) {
    child_.reset();
    socket_.close();
    partial_line_.clear();
    for (auto& [id, inbox] : inboxes_) {
        if (!inbox.report.done) inbox = {{.done = true, .error = Error(why)}, true};
    }
}

}  // namespace weft::cache
