#include "utils/tarx/compare/comparer.h"

#include "utils/tarx/contents.h"

namespace ac::tarx {
namespace {

constexpr size_t max_whole_size = 64 * 1024;
constexpr size_t max_batch_size = 256 * 1024;
constexpr size_t max_batch_steps = 128;
// A batch holds at most two of the input's chunks, and one open file.
constexpr unsigned batches_per_thread = 3;
// One thread reads for them all.
constexpr unsigned max_comparing_threads = 8;

unsigned comparing_threads(Engine& engine) {
    constexpr unsigned descriptors_each = batches_per_thread + 2;
    const unsigned wanted = std::min(engine.threads_within_quota(), max_comparing_threads);
    return std::max(spare_descriptors(wanted * descriptors_each) / descriptors_each, 1U);
}

}  // namespace

Comparer::Comparer(Engine& engine, const ExtractSettings& settings, Messages& console)
    : Messages(console),
      settings_(settings),
      console_(console),
      threads_(comparing_threads(engine)),
      pool_(threads_ - 1, [this] { queue_.serve(run); }) {}

void Comparer::compare(const Member& member, int directory, Input& input,
                       const std::function<void()>& tick) {
    if (member.kind == Kind::volume_label) return;
    const auto subject =
        std::make_shared<Subject>(Subject{ComparedFile(member, directory, settings_, console_)});
    const uint64_t size = member.kind == Kind::file ? member.stored : 0;
    if (!member.sparse && size <= max_whole_size && input.peek(size).size() >= size) {
        return add({.check = Step::Check::whole,
                    .subject = subject,
                    .bytes = input.peek(size).substr(0, size)},
                   size + member.name.size() + member.link.size(), input.chunk());
    }
    Step status;
    const bool is_open = subject->file.compare_status(status.findings);
    add(std::move(status), member.name.size());
    if (is_open) compare_pieces(member, subject, input, tick);
}

void Comparer::compare_pieces(const Member& member, const std::shared_ptr<Subject>& subject,
                              Input& input, const std::function<void()>& tick) {
    uint64_t end = 0;
    const auto add_hole_up_to = [&](uint64_t offset) {
        if (offset > end) add({Step::Check::hole, subject, {end, offset - end}}, 0);
    };
    for_each_piece(member, input, [&](std::string_view bytes, uint64_t offset) {
        add_hole_up_to(offset);
        add({Step::Check::data, subject, {offset, bytes.size()}, bytes}, bytes.size(),
            input.chunk());
        end = std::max(end, offset + bytes.size());
        tick();
    });
    add_hole_up_to(member.size);
    submit();
}

void Comparer::say(Type type, std::string_view text) {
    add({.findings = {{type, std::string(text)}}}, text.size());
}

void Comparer::add(Step step, size_t size, const Input::Chunk& chunk) {
    std::vector<Input::Chunk>& chunks = batch_.chunks;
    if (!step.bytes.empty() && (chunks.empty() || chunks.back() != chunk)) chunks.push_back(chunk);
    batch_.steps.push_back(std::move(step));
    batch_.size += size;
    if (batch_.size >= max_batch_size || batch_.steps.size() >= max_batch_steps ||
        chunks.size() > 1) {
        submit();
    }
}

void Comparer::submit() {
    if (batch_.steps.empty()) return;
    queue_.push(std::exchange(batch_, {}));
    if (queue_.size() > 1) pool_.grow();
    queue_.wake_helper();
    while (const std::optional<Batch> done = queue_.try_pop()) report(*done);
    while (queue_.size() > (threads_ > 1 ? threads_ * batches_per_thread : 0)) {
        report(queue_.pop(run));
    }
}

void Comparer::drain() {
    submit();
    while (queue_.size() > 0) report(queue_.pop(run));
}

void Comparer::run(Batch& batch) {
    for (auto& [check, subject, extent, bytes, findings] : batch.steps) {
        if (check == Step::Check::nothing) continue;
        ComparedFile& file = subject->file;
        if (check == Step::Check::hole) file.compare_hole(extent, findings);
        if (check == Step::Check::data) file.compare_data(extent.offset, bytes, findings);
        if (check == Step::Check::whole && file.compare_status(findings)) {
            file.compare_data(0, bytes, findings);
            file.close();
        }
    }
}

// Of a large member's pieces, only the first that differs is told.
void Comparer::report(const Batch& batch) {
    for (const Step& step : batch.steps) {
        if (step.findings.empty()) continue;
        if (step.subject && std::exchange(step.subject->differs, true)) continue;
        for (const auto& [type, text] : step.findings) console_.say(type, text);
    }
}

}  // namespace ac::tarx
