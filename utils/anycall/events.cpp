#include "utils/anycall/events.h"

#include <fcntl.h>
#include <linux/mount.h>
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

namespace ac::admin {
namespace {

constexpr size_t bytes_for_all_cpus = 32 << 20;
constexpr size_t min_bytes_for_a_cpu = 1 << 20;
constexpr int patience_ms = 20;

UniqueFd descriptor_from(long result) { return UniqueFd(static_cast<int>(result)); }

// Where tracefs is not mounted, this makes a mount that is attached nowhere.
UniqueFd open_tracefs() {
    if (access("/sys/kernel/tracing/events", F_OK) == 0) {
        return UniqueFd(open("/sys/kernel/tracing", O_PATH | O_CLOEXEC));
    }
    const UniqueFd context = descriptor_from(syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC));
    if (!context || syscall(SYS_fsconfig, context.get(), FSCONFIG_CMD_CREATE, 0L, 0L, 0L) != 0) {
        throw Error(with_cause("cannot mount tracefs", errno));
    }
    return descriptor_from(syscall(SYS_fsmount, context.get(), FSMOUNT_CLOEXEC, 0));
}

std::string read_format() {
    const UniqueFd tracefs = open_tracefs();
    if (!tracefs) throw Error(with_cause("cannot open tracefs", errno));
    const UniqueFd file(
        openat(tracefs.get(), "events/anycall/anycall_call_exit/format", O_RDONLY | O_CLOEXEC));
    std::string text;
    const int error = file ? read_all(file.get(), text) : errno;
    if (error != 0) throw Error(with_cause("cannot find the module's tracepoint", error));
    return text;
}

size_t number_after(const std::string& format, const std::string& label) {
    const size_t at = format.find(label);
    if (at == std::string::npos) throw Error("the loaded module is from another build");
    return strtoul(&format[at + label.size()], nullptr, 10);
}

template <typename T>
T value_at(std::string_view bytes, size_t offset) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
}

// A field of varying size is a word with the size in its upper half, and the place in its lower.
std::string_view array_at(std::string_view event, size_t offset) {
    const auto word = value_at<uint32_t>(event, offset);
    return event.substr(word & 0xffff, word >> 16);
}

std::string text_at(std::string_view event, size_t offset) {
    const std::string_view text = array_at(event, offset);
    return std::string(text.substr(0, text.find('\0')));
}

uint64_t now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000ULL + time.tv_nsec;
}

}  // namespace

void CallEvents::Unmap::operator()(void* memory) const { munmap(memory, size); }

CallEvents::CallEvents(pid_t process) {
    const std::string format = read_format();
    const auto offset_of = [&](const std::string& field) {
        return number_after(format, " " + field + ";\toffset:");
    };
    arguments_ = offset_of("args[5]");
    result_ = offset_of("result");
    number_ = offset_of("call");
    text_ = offset_of("text");
    text2_ = offset_of("text2");
    bytes_ = offset_of("bytes");

    const long cpus = sysconf(_SC_NPROCESSORS_CONF);
    const size_t bytes = std::max(std::bit_floor(bytes_for_all_cpus / cpus), min_bytes_for_a_cpu);
    perf_event_attr wanted = {.type = PERF_TYPE_TRACEPOINT, .size = sizeof wanted};
    wanted.config = number_after(format, "ID: ");
    wanted.sample_period = 1;
    wanted.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW;
    wanted.read_format = PERF_FORMAT_LOST;
    wanted.inherit = wanted.watermark = wanted.use_clockid = 1;
    wanted.wakeup_watermark = min_bytes_for_a_cpu / 8;
    wanted.clockid = CLOCK_MONOTONIC;

    for (long cpu = 0; cpu < cpus; cpu++) {
        UniqueFd event = descriptor_from(
            syscall(SYS_perf_event_open, &wanted, process, cpu, -1, PERF_FLAG_FD_CLOEXEC));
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
            .number = value_at<uint32_t>(event, number_),
            .arguments = value_at<decltype(KernelCall::arguments)>(event, arguments_),
            .result = value_at<int64_t>(event, result_),
            .texts = {text_at(event, text_), text_at(event, text2_)},
            .bytes = std::string(array_at(event, bytes_))};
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
