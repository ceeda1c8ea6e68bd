#include "utils/cpx/parallel_copier.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>

namespace ac::cpx {
namespace {

// Threads that make files in one directory wait for each other, so a batch ends with a directory
// if it has this many.
constexpr size_t min_batch_items = 96;
constexpr size_t max_batch_steps = 2 * COPY_MAX_ITEMS;
constexpr size_t batches_per_thread = 4;

void copy_by_system_calls(void* memory, Counts& counts) {
    static_cast<copy_window*>(memory)->request.flags &= ~COPY_OFFLOAD;
    ac_run_natively(&copy_program, memory, &counts);
}

bool suits_program(const Settings& s) {
    const bool links_every_file = s.preserve.links && s.dereference == Dereference::always;
    return !s.hard_link && !s.symbolic_link && !s.attributes_only && !s.debug && !s.sets_context &&
           s.reflink != When::always && s.sparse != When::always && !links_every_file &&
           !s.preserve.needs_context;
}

copy_request request_for(const Settings& settings) {
    const Preserve& p = settings.preserve;
    copy_request request = {
        .create_mask = p.ownership ? 0700U : 0777U, .final_mask = 0777, .umask = settings.umask};
    const auto set = [&](uint32_t flag, bool condition) { request.flags |= condition ? flag : 0; };
    set(COPY_TIMES, p.timestamps);
    set(COPY_OWNER, p.ownership);
    set(COPY_OWNER_IF_ALLOWED, !settings.is_root);
    set(COPY_MODE, p.mode || p.default_mode || p.ownership);
    set(COPY_LINKS, p.links);
    set(COPY_ATTRIBUTES, p.mode || p.xattr || p.context);
    set(COPY_LABEL, p.xattr || p.context);
    set(COPY_OFFLOAD, settings.reflink != When::never);
    if (!p.mode) {
        request.final_mask = p.default_mode ? 0 : 0777 & ~settings.umask;
        request.final_bits = p.default_mode ? 0666 & ~settings.umask : 0;
    }
    return request;
}

// Some file systems have modes of their own, whatever is asked for.
bool obeys_umask(const Settings& settings, const Copy& directory) {
    const mode_t asked = directory.source.st_mode & ~directory.withheld;
    return ((directory.dest.st_mode ^ (asked & ~settings.umask)) & ACCESSPERMS) == 0;
}

}  // namespace

const Backends copy_backends = {&copy_program, copy_by_system_calls, copy_by_system_calls, nullptr};

ParallelCopier::ParallelCopier(const Settings& settings, Report& report, Copier& copier,
                               Engine& engine, Job& job, unsigned threads, unsigned max_directories)
    : settings_(settings),
      report_(report),
      copier_(copier),
      job_(job),
      request_(request_for(settings)),
      threads_(threads),
      max_directories_(max_directories),
      is_in_use_(suits_program(settings)),
      pool_(engine, copy_backends, threads - 1,
            [this](Job& own) { queue_.serve([&](Batch& batch) { run(own, batch); }); }) {
    report.keep_order_with([this](Report::Action action) { in_turn(std::move(action)); });
}

ParallelCopier::~ParallelCopier() {
    queue_.stop();
    report_.keep_order_with([](const Report::Action& action) { action(); });
}

bool ParallelCopier::takes_files_of(const OpenDirectory& dir) const {
    // The program removes no ACL that a file has inherited.
    return is_in_use_ && dir.copy.is_new && (!dir.gives_acls || (request_.flags & COPY_MODE) == 0);
}

void ParallelCopier::in_turn(Report::Action action) {
    if (is_taking_ || (batch_.steps.empty() && queue_.size() == 0)) return action();
    batch_.steps.push_back({nullptr, std::move(action)});
    if (batch_.steps.size() >= max_batch_steps) submit();
}

copy_item& ParallelCopier::add_item(const std::shared_ptr<OpenDirectory>& dir) {
    const Stat& dest = dir->copy.dest;
    batch_.steps.push_back({dir});
    return batch_.items.emplace_back(copy_item{.from = dir->from.fd(),
                                               .to = dir->to.get(),
                                               .to_device = dest.st_dev,
                                               .new_user = dest.st_uid,
                                               .new_group = dest.st_gid});
}

void ParallelCopier::add_file(const std::shared_ptr<OpenDirectory>& dir, std::string_view name,
                              unsigned type) {
    if (batch_.names.size() + name.size() >= COPY_NAME_BYTES) submit();
    if (dir->first_batch == 0) dir->first_batch = batch_number_;
    copy_item& item = add_item(dir);
    item.name = static_cast<uint32_t>(batch_.names.size());
    if (type == DT_REG) item.flags |= COPY_LISTED_AS_REGULAR;
    if (obeys_umask(settings_, dir->copy)) item.flags |= COPY_OBEYS_UMASK;
    batch_.names.append(name).push_back('\0');
    if (batch_.items.size() == COPY_MAX_ITEMS) submit();
}

void ParallelCopier::add_finish(const std::shared_ptr<OpenDirectory>& dir) {
    const Copy& copy = dir->copy;
    const Stat& source = copy.source;
    if (batch_.steps.empty() && queue_.size() == 0) return finish(*dir);
    directories_++;
    batch_.directories++;
    // The program can do it if it has all of the directory's files in hand.
    if (dir->first_batch == batch_number_ && settings_.preserve.mode && copy.attributes.empty() &&
        !dir->is_path_only && (source.st_mode & 07000) == 0) {
        copy_item& item = add_item(dir);
        item.flags = COPY_FINISHES_DIRECTORY;
        item.metadata = {{source.st_atim.tv_sec, source.st_atim.tv_nsec, source.st_mtim.tv_sec,
                          source.st_mtim.tv_nsec},
                         source.st_uid,
                         source.st_gid,
                         source.st_mode & ALLPERMS};
    } else {
        batch_.steps.push_back({nullptr, [this, dir] { finish(*dir); }});
    }
    if (batch_.items.size() >= min_batch_items ||
        batch_.directories * 2 * threads_ >= max_directories_) {
        submit();
    }
}

void ParallelCopier::finish(const OpenDirectory& dir) {
    set_metadata(settings_, report_, dir.copy, -1, dir.fd_for_metadata());
}

void ParallelCopier::submit() {
    queue_.push(std::exchange(batch_, {}));
    batch_number_++;
    batch_.steps.reserve(COPY_MAX_ITEMS);
    batch_.items.reserve(COPY_MAX_ITEMS);
    if (queue_.size() > 1) pool_.grow();
    queue_.wake_helper();
    const size_t max_batches = threads_ == 1 ? 0 : threads_ * batches_per_thread;
    while (queue_.size() > max_batches ||
           (queue_.size() > 0 && 2 * directories_ > max_directories_)) {
        take_oldest();
    }
}

void ParallelCopier::drain() {
    if (!batch_.steps.empty()) {
        queue_.push(std::exchange(batch_, {}));
        batch_number_++;
    }
    while (queue_.size() > 0) take_oldest();
}

void ParallelCopier::run(Job& job, Batch& batch) const {
    if (batch.items.empty()) return;
    auto& window = job.window<copy_window>();
    window.request = request_;
    window.count = static_cast<uint32_t>(batch.items.size());
    window.next = window.not_done = 0;
    std::ranges::copy(batch.items, window.items);
    std::ranges::copy(batch.names, window.names);
    job.run();
    std::copy_n(window.items, batch.items.size(), batch.items.begin());
}

void ParallelCopier::take_oldest() {
    const Batch batch = queue_.pop([this](Batch& one) { run(job_, one); });
    is_taking_ = true;
    auto item = batch.items.begin();
    for (const Step& step : batch.steps) {
        if (step.action) {
            step.action();
        } else {
            take_item(batch, *item++, *step.dir);
        }
    }
    directories_ -= batch.directories;
    is_taking_ = false;
}

void ParallelCopier::take_item(const Batch& batch, const copy_item& item,
                               const OpenDirectory& dir) {
    const bool is_done = item.result == COPY_DONE;
    if ((item.flags & COPY_FINISHES_DIRECTORY) != 0) return is_done ? void() : finish(dir);
    if (is_done) report_.count(1, item.size);
    if (is_done && !settings_.verbose) return;
    Copy copy = copy_in(dir, &batch.names[item.name]);
    if (is_done) return report_.copying(copy.from, copy.to);

    if (item.result != COPY_LEFT) unlinkat(copy.to.directory, copy.to.c_name(), 0);
    // What has failed once, such as a full disk, would have every later file copied twice.
    if (item.result == COPY_FAILED) is_in_use_ = false;
    if (copier_.stat_source(copy)) copier_.copy_file(copy, &dir);
}

}  // namespace ac::cpx
