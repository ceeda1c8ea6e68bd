#include "utils/magicgrep/path_source.h"

#include <dirent.h>

#include <algorithm>
#include <climits>

#include "common/format/quote.h"
#include "common/walk/job.h"
#include "utils/magicgrep/scan_job.h"

namespace ac::magicgrep {
namespace {

using walk::Traversal;

// Finding a file costs about a quarter of what scanning it does.
constexpr unsigned scanners_per_walker = 4;

bool is_list(std::string_view operand) { return operand == "-"; }

bool has_files(const Settings& settings) {
    return !std::ranges::all_of(settings.operands, is_list);
}

// Whatever is wrong with an operand, or with an entry of unknown type, the scan will say.
bool is_to_be_scanned(const Traversal& traversal) {
    const walk::Entry& entry = traversal.entry();
    if (S_ISDIR(entry.mode)) return false;
    return traversal.depth() == 0 || entry.error != 0 || entry.type == DT_REG ||
           S_ISREG(entry.mode);
}

}  // namespace

std::vector<const JobKind*> PathSource::jobs_for(const Settings& settings) {
    if (has_files(settings)) return {&scan_job, &walk::walk_job};
    return {&scan_job};
}

PathSource::PathSource(const Settings& settings, Engine& engine, unsigned scanner_descriptors)
    : delimiter_(settings.delimiter), operands_(settings.operands) {
    if (!has_files(settings)) return;
    const walk::Request request = {
        .stat_types = 0, .stat_mask = STATX_TYPE | STATX_INO, .order = walk::Order::as_read};
    const unsigned threads = std::max(engine.threads() / scanners_per_walker, 1U);
    traversal_.emplace(walker_.emplace(engine, request, threads, scanner_descriptors));
}

void PathSource::fill(Chunk& chunk) {
    while (chunk.has_room()) {
        if (walking_) {
            walking_ = fill_from_walk(chunk);
            if (walking_) return;
        } else if (operands_.empty()) {
            return;
        } else if (is_list(operands_.front())) {
            if (fill_from_list(chunk)) return;
            operands_ = operands_.subspan(1);
        } else {
            std::vector<std::string_view> paths;
            for (; !operands_.empty() && !is_list(operands_[0]); operands_ = operands_.subspan(1)) {
                paths.push_back(walk::trim_slashes(operands_[0]));
            }
            traversal_->start(paths, true);
            walking_ = true;
        }
    }
}

bool PathSource::fill_from_list(Chunk& chunk) {
    if (!list_) list_.emplace(delimiter_);
    return list_->fill(chunk);
}

bool PathSource::fill_from_walk(Chunk& chunk) {
    const std::string& path = traversal_->path();
    while (chunk.has_room()) {
        if (deep_path_waits_) {
            if (!chunk.empty()) break;
            chunk.add_deep(path);
            deep_path_waits_ = false;
            continue;
        }
        const Traversal::Event event = traversal_->next();
        if (event == Traversal::Event::end) return false;
        if (event == Traversal::Event::leave) {
            const int error = traversal_->contents().error;
            if (error != 0) chunk.end_with({with_cause(quote_if_needed(path), error)});
        } else if (is_to_be_scanned(*traversal_)) {
            deep_path_waits_ = path.size() >= PATH_MAX;
            if (!deep_path_waits_) chunk.add(path);
        }
    }
    return true;
}

}  // namespace ac::magicgrep
