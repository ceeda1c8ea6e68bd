#include "utils/anycall/events.h"

#include <linux/perf_event.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <ctime>

#include "common/io/diagnostics.h"
#include "utils/anycall/tracepoint.h"

// Not every version says so itself.
extern "C" {
#include <event-parse.h>
}

namespace ac::admin {
namespace {

constexpr size_t bytes_for_all_cpus = 32 << 20;
constexpr size_t min_bytes_for_a_cpu = 1 << 20;
constexpr int patience_ms = 20;

template <typename T>
T value_at(std::string_view bytes, size_t offset = 0) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
}

uint64_t now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000ULL + time.tv_nsec;
}

}  // namespace

// The layout of the tracepoint's events, as the loaded module describes it.
class CallEvents::Format {
  public:
    Format() {
        if (!ac_mount_tracefs()) throw Error(with_cause("cannot mount tracefs", errno));
        int size = 0;
        const std::unique_ptr<char, decltype(&free)> text(
            ac_read_tracepoint_format("anycall_call_exit", &size), free);
        if (!text) throw Error(with_cause("cannot find the module's tracepoint", errno));
        if (!parser_ ||
            tep_parse_format(parser_.get(), &event_, text.get(), size, "anycall") != 0) {
            throw Error("cannot parse the format of the module's tracepoint");
        }
    }

    int id() const { return event_->id; }

    std::string_view field(std::string_view event, const char* name) const {
        tep_record record = {.size = static_cast<int>(event.size()),
                             .data = const_cast<char*>(event.data())};
        int size = 0;
        const void* bytes = tep_get_field_raw(nullptr, event_, name, &record, &size, 0);
        if (bytes == nullptr) throw Error("the loaded module is from another build");
        return {static_cast<const char*>(bytes), static_cast<size_t>(size)};
    }

    std::string text(std::string_view event, const char* name) const {
        const std::string_view bytes = field(event, name);
        return std::string(bytes.substr(0, bytes.find('\0')));
    }

  private:
    std::unique_ptr<tep_handle, decltype(&tep_free)> parser_{tep_alloc(), tep_free};
    tep_event* event_ = nullptr;
};

void CallEvents::Unmap::operator()(void* memory) const { munmap(memory, size); }

CallEvents::~CallEvents() = default;

CallEvents::CallEvents(pid_t process) : format_(std::make_unique<Format>()) {
    const long cpus = sysconf(_SC_NPROCESSORS_CONF);
    const size_t bytes = std::max(std::bit_floor(bytes_for_all_cpus / cpus), min_bytes_for_a_cpu);
    perf_event_attr wanted = {.type = PERF_TYPE_TRACEPOINT, .size = sizeof wanted};
    wanted.config = format_->id();
    wanted.sample_period = 1;
    wanted.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW;
    wanted.read_format = PERF_FORMAT_LOST;
    wanted.inherit = wanted.watermark = wanted.use_clockid = 1;
    wanted.wakeup_watermark = min_bytes_for_a_cpu / 8;
    wanted.clockid = CLOCK_MONOTONIC;

    for (long cpu = 0; cpu < cpus; cpu++) {
        UniqueFd event(static_cast<int>(
            syscall(SYS_perf_event_open, &wanted, process, cpu, -1, PERF_FLAG_FD_CLOEXEC)));
        if (!event && errno == ENODEV) continue;
        if (!event) throw Error(with_cause("cannot listen to the module's tracepoint", errno));
        const size_t size = getpagesize() + bytes;
        void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, event.get(), 0);
        if (memory == MAP_FAILED) throw Error(with_cause("cannot map a trace buffer", errno));
        buffers_.push_back({std::move(event), {memory, Unmap{size}}});
    }
}

KernelCall CallEvents::decode(std::string_view sample) const {
    // The process, the thread, the time, and the event's size come first.
    const std::string_view event = sample.substr(20);
    return {.time = value_at<uint64_t>(sample, 8),
            .task = value_at<uint32_t>(sample, 4),
            .number = value_at<uint32_t>(format_->field(event, "call")),
            .arguments = value_at<decltype(KernelCall::arguments)>(format_->field(event, "args")),
            .result = value_at<int64_t>(format_->field(event, "result")),
            .texts = {format_->text(event, "text"), format_->text(event, "text2")},
            .bytes = std::string(format_->field(event, "bytes"))};
}

void CallEvents::drain(const Buffer& buffer) {
    auto* control = static_cast<perf_event_mmap_page*>(buffer.memory.get());
    const std::string_view ring(static_cast<char*>(buffer.memory.get()) + control->data_offset,
                                control->data_size);
    const __u64 head = std::atomic_ref(control->data_head).load(std::memory_order_acquire);
    const size_t size = head - control->data_tail;
    std::string records(ring.substr(control->data_tail % ring.size(), size));
    records += ring.substr(0, size - records.size());
    std::atomic_ref(control->data_tail).store(head, std::memory_order_release);

    for (std::string_view rest = records; !rest.empty();) {
        const auto header = value_at<perf_event_header>(rest, 0);
        if (header.type == PERF_RECORD_SAMPLE) {
            pending_.push_back(decode(rest.substr(sizeof header, header.size - sizeof header)));
        }
        rest.remove_prefix(header.size);
    }
}

// A thread may move to another CPU while the buffers are read, one after another. So what
// happened after the reading began waits for the next time.
std::vector<KernelCall> CallEvents::take() {
    const uint64_t began = now();
    for (const Buffer& buffer : buffers_) drain(buffer);
    std::ranges::stable_sort(pending_, {}, &KernelCall::time);
    const auto later = std::ranges::upper_bound(pending_, began, {}, &KernelCall::time);
    std::vector<KernelCall> calls(std::move_iterator(pending_.begin()), std::move_iterator(later));
    pending_.erase(pending_.begin(), later);
    return calls;
}

void CallEvents::wait() const {
    std::vector<pollfd> events;
    events.reserve(buffers_.size());
    for (const Buffer& buffer : buffers_) events.push_back({buffer.event.get(), POLLIN});
    poll(events.data(), events.size(), patience_ms);
}

uint64_t CallEvents::lost() const {
    uint64_t total = 0;
    for (const Buffer& buffer : buffers_) {
        std::array<uint64_t, 2> count_and_lost{};
        if (read(buffer.event.get(), &count_and_lost, sizeof count_and_lost) > 0) {
            total += count_and_lost[1];
        }
    }
    return total;
}

}  // namespace ac::admin
