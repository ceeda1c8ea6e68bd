#include "utils/tarx/create/read_ahead.h"

#include <climits>
#include <cstring>

#include "bpf/pack_step.h"
#include "common/fs/stat.h"
#include "common/run/host_run.h"
#include "utils/tarx/create/attributes.h"

namespace ac::tarx {
namespace {

constexpr size_t batch_capacity = 2 << 20;
constexpr size_t usual_batch_bytes = 512 << 10;
constexpr unsigned max_batches = 24;
constexpr unsigned max_parents = 16;  // of a batch

// libc has no other way to do this than the system calls.
void pack_with_system_calls(void* memory, Counts& counts) {
    HostRun run(memory, counts);
    auto* window = static_cast<pack_window*>(memory);
    while (!pack_is_done(window)) pack_next_file(&run, window);
}

struct stat status_of(const pack_file& file) {
    struct statx from{};
    memcpy(&from, file.status, sizeof from);
    return fs::stat_of(from);
}

}  // namespace

const Backends pack_backends = {&pack_program, pack_with_system_calls, pack_with_system_calls,
                                nullptr};

ReadAhead::ReadAhead(Engine& engine, const Settings& settings, std::function<void(Item&)> take)
    : settings_(settings),
      take_(std::move(take)),
      // One of a batch's descriptors is for the file that it has open.
      share_(engine.descriptors().take({.threads = std::min(4 * engine.threads() - 3, max_batches),
                                        .min_per_thread = 4,
                                        .max_per_thread = max_parents + 1})),
      job_(engine.job(pack_backends)),
      pool_(engine, pack_backends, std::min(engine.threads(), share_.threads()) - 1,
            [this](Job& job) { queue_.serve([&](Batch& batch) { read(batch, job); }); }) {}

void ReadAhead::add(Item item, const fs::DirRef& parent) {
    const auto find = [&] {
        return std::ranges::find_if(next_.parents, [&](auto& one) { return one.first == parent; });
    };
    const size_t name_bytes = item.path.size() - item.name_start + 1;
    const bool is_full =
        next_.items.size() >= max_items_ || next_.name_bytes + name_bytes > PACK_NAME_BYTES ||
        (find() == next_.parents.end() && next_.parents.size() + 1 >= share_.per_thread());
    if (is_full && !next_.items.empty()) submit();
    if (find() == next_.parents.end()) next_.parents.emplace_back(parent, parent->lease());

    const fs::FdLease& lease = find()->second;
    item.parent = lease.fd();
    if (lease.error() != 0 && item.failure == nullptr) {
        item.failure = "Cannot stat";
        item.error = lease.error();
    }
    // Only a name that the walk could look up is opened, so none is longer than PATH_MAX.
    if (item.failure != nullptr || item.is_left_out) item.must_open = false;
    if (item.must_open) next_.name_bytes += name_bytes;
    next_.items.push_back(std::move(item));
}

void ReadAhead::submit() {
    if (spare_data_.empty()) {
        next_.data = std::make_unique_for_overwrite<char[]>(batch_capacity);
    } else {
        next_.data = std::move(spare_data_.back());
        spare_data_.pop_back();
    }
    queue_.push(std::exchange(next_, {}));
    if (queue_.size() > 1) {
        pool_.grow();
        queue_.wake_helper();
    }
    if (queue_.size() >= share_.threads()) take_oldest();
}

void ReadAhead::finish() {
    submit();
    while (queue_.size() > 0) take_oldest();
}

void ReadAhead::take_oldest() {
    Batch batch = queue_.pop([this](Batch& one) { read(one, *job_); });
    size_t bytes = 1;
    for (size_t index = 0; index < batch.items.size(); index++) {
        if (index == batch.next) read(batch, *job_);
        Item& item = batch.items[index];
        if (item.data) bytes += item.data->size();
        take_(item);
    }
    const size_t fitting = batch.items.size() * usual_batch_bytes / bytes;
    max_items_ = std::clamp<size_t>(std::min(fitting, 2 * max_items_), 4, PACK_MAX_FILES);
    spare_data_.push_back(std::move(batch.data));
}

// Goes on from where the batch last filled.
void ReadAhead::read(Batch& batch, Job& job) const {
    const size_t first = batch.next;
    batch.data_bytes = 0;
    while (batch.next < batch.items.size() &&
           batch.data_bytes + sizeof pack_window::data <= batch_capacity) {
        run_once(batch, job);
    }
    for (Item& item : std::span(batch.items).subspan(first, batch.next - first)) {
        if (item.type != Item::Type::directory_end && item.failure == nullptr &&
            !item.is_left_out) {
            read_attributes(item, settings_);
        }
    }
}

void ReadAhead::run_once(Batch& batch, Job& job) const {
    auto& window = job.window<pack_window>();
    window.count = window.next = window.data_bytes = 0;
    // Where this is refused, the archiver reads the file and then restores its time.
    const bool keeps_atime = settings_.create.atime != AtimePreserve::no;
    window.open_flags = open_flags(settings_) | (keeps_atime ? O_NOATIME : 0);
    uint32_t name_bytes = 0;
    for (const Item& item : std::span(batch.items).subspan(batch.next)) {
        if (!item.must_open) continue;
        pack_file& file = window.files[window.count++];
        file.directory = item.parent;
        file.name = name_bytes;
        name_bytes = static_cast<uint32_t>(stpcpy(&window.names[name_bytes], item.name()) + 1 -
                                           window.names);
    }
    if (window.count > 0) job.run();

    char* const data = &batch.data[batch.data_bytes];
    memcpy(data, window.data, window.data_bytes);
    batch.data_bytes += window.data_bytes;
    for (size_t done = 0; batch.next < batch.items.size(); batch.next++) {
        Item& item = batch.items[batch.next];
        if (!item.must_open) continue;
        if (done == window.next) break;
        const pack_file& file = window.files[done++];
        if (!file.is_read) continue;
        item.status = status_of(file);
        item.data.emplace(data + file.data, item.status.st_size);
    }
}

}  // namespace ac::tarx
