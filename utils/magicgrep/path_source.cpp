#include "utils/magicgrep/path_source.h"

#include <dirent.h>

#include <algorithm>
#include <system_error>

#include "common/format/quote.h"
#include "common/walk/backends.h"
#include "utils/magicgrep/backends.h"

namespace ac::magicgrep {
namespace {

using walk::Traversal;

// Finding a file costs about a quarter of what scanning it does.
constexpr unsigned scanners_per_walker = 4;

bool is_list(std::string_view operand) { return operand == "-"; }

bool has_files(const Settings& settings) {
    return !std::ranges::all_of(settings.operands, is_list);
}

}  // namespace

std::vector<const Backends*> PathSource::programs_for(const Settings& settings) {
    if (has_files(settings)) return {&magic_backends, &walk::walk_backends};
    return {&magic_backends};
}

PathSource::PathSource(const Settings& settings, Engine& engine, unsigned scanner_descriptors)
    : delimiter_(settings.delimiter),
      devices_(settings.opens == MAGIC_BLOCK_DEVICES_TOO),
      no_messages_(settings.no_messages),
      operands_(settings.operands) {
    if (!has_files(settings)) return;
    const walk::Request request = {
        .stat_types = 0, .stat_mask = STATX_TYPE | STATX_INO, .order = walk::Order::as_read};
    const unsigned threads = std::max(engine.threads() / scanners_per_walker, 1U);
    traversal_.emplace(
        walker_.emplace(engine, request, threads, scanner_descriptors + Anchors::max_descriptors));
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
    if (!chunk.start_from(nullptr)) return true;
    if (!list_) list_.emplace(delimiter_);
    return list_->fill(chunk);
}

bool PathSource::fill_from_walk(Chunk& chunk) {
    while (chunk.has_room()) {
        if (next_file_) {
            if (!chunk.start_from(next_file_->anchor)) break;
            chunk.add(next_file_->rest);
            next_file_.reset();
            continue;
        }
        const Traversal::Event event = traversal_->next();
        if (event == Traversal::Event::end) return false;
        if (event == Traversal::Event::entry) {
            take_entry(chunk);
        } else if (const int error = traversal_->contents().error) {
            report(chunk, error);
        }
    }
    return true;
}

void PathSource::take_entry(Chunk& chunk) {
    const walk::Entry& entry = traversal_->entry();
    const size_t depth = traversal_->depth();
    const unsigned type = (entry.flags & WALK_HAS_STATUS) != 0 ? IFTODT(entry.mode) : entry.type;
    if (entry.error != 0) {
        report(chunk, entry.error);
    } else if (traversal_->cycle() != Traversal::Cycle::none) {
        report(chunk, "recursive directory loop");
    } else if (type == DT_DIR) {
        anchors_.enter(traversal_->path(), depth);
    } else if (type == DT_REG || (devices_ && type == DT_BLK)) {
        Anchors::Route route = anchors_.route_to(traversal_->path(), depth);
        if (route.error != 0) return report(chunk, route.error);
        next_file_ = std::move(route);
    } else if (depth == 0) {
        report(chunk, type == DT_BLK ? "is a block device; to read it, use --devices"
                                     : "not a regular file");
    }
}

void PathSource::report(Chunk& chunk, int error) const {
    report(chunk, std::generic_category().message(error));
}

// Quoting takes time in proportion to the depth, so it is not done for nothing.
void PathSource::report(Chunk& chunk, std::string_view cause) const {
    chunk.end_with(
        {no_messages_ ? "" : (quote_if_needed(traversal_->path()) + ": ").append(cause)});
}

}  // namespace ac::magicgrep
