#include "utils/tarx/cli/checkpoints.h"

#include <algorithm>

#include "common/format/character.h"
#include "common/format/rounding.h"
#include "common/format/size.h"
#include "utils/tarx/cli/errors.h"
#include "utils/tarx/select/words.h"

namespace ac::tarx {
namespace {

constexpr uint64_t never = UINT64_MAX;

// Such as "512B" and "8.0KiB".
std::string with_unit(uint64_t bytes) {
    std::string text;
    append_size(text, bytes, BlockSize::human_readable());
    return text + (is_digit(text.back()) ? "B" : "iB");
}

std::string echo_text(std::string_view text) {
    if (text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
        text = text.substr(1, text.size() - 2);
    }
    for (size_t at = text.find('%'); at < text.size() - 1; at = text.find('%', at + 2)) {
        if (std::string_view("ct*{").find(text[at + 1]) == std::string_view::npos) continue;
        throw Unsupported("--checkpoint-action=echo does not support " +
                          quote_value(text.substr(at, 2)) + ": it has %u, %s, %d and %T");
    }
    return unquote(text);
}

}  // namespace

CheckpointAction parse_checkpoint_action(std::string_view text) {
    using enum CheckpointAction::Type;
    if (text == "." || text == "dot") return {dot, ""};
    if (text == "totals") return {totals, ""};
    if (text == "echo") return {announce, ""};
    if (text.starts_with("echo=")) return {echo, echo_text(text.substr(5))};
    for (const std::string_view lacking : {"bell", "exec=", "sleep=", "ttyout=", "wait="}) {
        if (!text.starts_with(lacking)) continue;
        throw Unsupported(
            "--checkpoint-action=" + std::string(lacking.substr(0, lacking.find('='))) +
            " is not supported: the actions are dot, echo and totals");
    }
    throw Error(quote(text, QuotingStyle::escape) + ": unknown checkpoint action");
}

Checkpoints::Checkpoints(CheckpointSettings settings, size_t record_size, Messages& messages)
    : settings_(std::move(settings)),
      record_size_(record_size),
      messages_(messages),
      due_(settings_.interval == 0 ? never : 0) {
    postpone(settings_.interval - 1);
}

void Checkpoints::postpone(uint64_t records) {
    due_ = records > (never - due_) / record_size_ ? never : due_ + records * record_size_;
}

void Checkpoints::seek_over(uint64_t position, uint64_t size) {
    if (due_ == never) return;
    reach(position);
    const uint64_t at_hand = (record_size_ - position % record_size_) % record_size_;
    if (size > at_hand) postpone((size - at_hand) / record_size_);
}

void Checkpoints::act() {
    number_ += settings_.interval;
    for (const CheckpointAction& action : settings_.actions) {
        switch (action.type) {
            case CheckpointAction::Type::dot: messages_.say(Messages::Type::listing, "."); break;
            case CheckpointAction::Type::announce:
                messages_.notice(
                    expand(settings_.writes ? "Write checkpoint %u" : "Read checkpoint %u"));
                break;
            case CheckpointAction::Type::echo: messages_.notice(expand(action.text)); break;
            case CheckpointAction::Type::totals: say_totals(due_); break;
        }
    }
    postpone(settings_.interval);
}

std::string Checkpoints::expand(std::string_view text) const {
    std::string out;
    for (size_t at = 0; at < text.size(); at++) {
        if (text[at] != '%' || at + 1 == text.size()) {
            out += text[at];
            continue;
        }
        switch (text[++at]) {
            case 'u': out += std::to_string(number_); break;
            case 's': out += settings_.writes ? "write" : "read"; break;
            case 'd': out += std::to_string(rounded(seconds())); break;
            case 'T': out += (settings_.writes ? "W: " : "R: ") + amount(due_); break;
            default: out += text.substr(at - 1, 2);
        }
    }
    return out;
}

double Checkpoints::seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string Checkpoints::amount(uint64_t bytes) const {
    const double rate = std::min(static_cast<double>(bytes) / std::max(seconds(), 1e-9), 1e19);
    return std::to_string(bytes) + " (" + with_unit(bytes) + ", " +
           with_unit(static_cast<uint64_t>(rate)) + "/s)";
}

void Checkpoints::say_totals(uint64_t bytes) {
    const char* label = settings_.writes ? "Total bytes written: " : "Total bytes read: ";
    messages_.say(Messages::Type::raw, label + amount(bytes) + "\n");
}

void Checkpoints::finish(uint64_t position, bool totals) {
    // GNU counts whole records, and one even of an empty file.
    position = std::max<uint64_t>(position, 1);
    reach(position);
    if (totals) say_totals((position + record_size_ - 1) / record_size_ * record_size_);
}

}  // namespace ac::tarx
