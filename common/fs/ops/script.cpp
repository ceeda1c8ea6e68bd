#include "common/fs/ops/script.h"

#include <algorithm>

namespace ac::fs {

void Script::enter(unpack_code code, const AnchoredPath& directory) {
    if (entered_[code] == directory) return;
    entered_[code] = directory;
    unpack_op op = {.code = static_cast<__u16>(code), .name = keep(directory.c_str())};
    op.anchor = directory.anchor;
    add(op);
}

uint32_t Script::keep(std::string_view text) {
    const auto offset = static_cast<uint32_t>(text_.size());
    text_.append(text).push_back('\0');
    return offset;
}

void Script::set_attribute(std::string_view name, std::string_view value) {
    const std::string& kept = values_.emplace_front(value);
    value_bytes_ += kept.size();
    unpack_op op = {.code = UNPACK_ATTRIBUTE, .name = keep(name)};
    op.data = {reinterpret_cast<uint64_t>(kept.data()), kept.size(), 0};
    add(op);
}

void Script::run(Job& job, ResumeState& state) {
    if (ops_.empty()) return;
    auto& window = job.window<unpack_window>();
    *std::ranges::copy(ops_, window.ops).out = {.code = UNPACK_LEAVE};
    std::ranges::copy(text_, window.text);
    window.count = static_cast<uint32_t>(ops_.size() + 1);
    window.next = 0;
    std::ranges::fill(window.directories, -EBADF);
    window.copier = std::max(window.copier, state.copier);
    window.file = state.file;
    window.file.fd = state.fd.release();

    job.run();

    std::copy_n(window.ops, ops_.size(), ops_.begin());
    state = {UniqueFd(window.file.fd), window.file, window.copier};
}

}  // namespace ac::fs
