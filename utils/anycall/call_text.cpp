#include "utils/anycall/call_text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstring>
#include <span>

#include "kernel/uapi.h"
#include "utils/anycall/calls.h"

namespace ac::admin {
namespace {

struct Flag {
    uint32_t bits;
    std::string_view name;
};

// In strace's order. A flag of several bits comes before its parts.
// clang-format off
#define FLAG(name) {name, #name}
constexpr Flag open_flags[] = {
    FLAG(O_CREAT), FLAG(O_EXCL), FLAG(O_NOCTTY), FLAG(O_TRUNC), FLAG(O_APPEND), FLAG(O_NONBLOCK),
    FLAG(O_SYNC), FLAG(O_DSYNC), FLAG(O_DIRECT), FLAG(O_NOFOLLOW), FLAG(O_NOATIME),
    FLAG(O_CLOEXEC), FLAG(O_PATH), FLAG(O_TMPFILE), FLAG(O_DIRECTORY)};
constexpr Flag at_flags[] = {
    FLAG(AT_SYMLINK_NOFOLLOW), FLAG(AT_REMOVEDIR), FLAG(AT_SYMLINK_FOLLOW), FLAG(AT_NO_AUTOMOUNT),
    FLAG(AT_EMPTY_PATH), FLAG(AT_STATX_FORCE_SYNC), FLAG(AT_STATX_DONT_SYNC)};
constexpr Flag statx_mask[] = {
    FLAG(STATX_BASIC_STATS), FLAG(STATX_TYPE), FLAG(STATX_MODE), FLAG(STATX_NLINK),
    FLAG(STATX_UID), FLAG(STATX_GID), FLAG(STATX_ATIME), FLAG(STATX_MTIME), FLAG(STATX_CTIME),
    FLAG(STATX_INO), FLAG(STATX_SIZE), FLAG(STATX_BLOCKS), FLAG(STATX_BTIME)};
// clang-format on
constexpr std::string_view access_modes[] = {"O_RDONLY", "O_WRONLY", "O_RDWR", "O_ACCMODE"};

std::string flags_text(uint32_t value, std::span<const Flag> flags, std::string_view first = "") {
    std::string text(first);
    for (const Flag& flag : flags) {
        if ((value & flag.bits) != flag.bits) continue;
        text.append(text.empty() ? "" : "|").append(flag.name);
        value &= ~flag.bits;
    }
    if (value != 0) text += fmt::format("{}{:#x}", text.empty() ? "" : "|", value);
    return text.empty() ? "0" : text;
}

// Not one of GNU's styles: an octal escape is as short as the next byte allows.
std::string string_text(std::string_view bytes, bool cut) {
    constexpr std::string_view special = "\"\\\f\n\r\t\v";
    constexpr std::string_view letters = "\"\\fnrtv";
    std::string text = "\"";
    for (size_t at = 0; at < bytes.size(); at++) {
        const unsigned byte = static_cast<unsigned char>(bytes[at]);
        const bool digit_next = bytes.find_first_of("01234567", at + 1) == at + 1;
        if (const size_t index = special.find(bytes[at]); index != std::string_view::npos) {
            text += {'\\', letters[index]};
        } else if (byte >= ' ' && byte <= '~') {
            text += bytes[at];
        } else {
            text += fmt::format("\\{:0{}o}", byte, digit_next ? 3 : 1);
        }
    }
    return text + (cut ? "\"..." : "\"");
}

std::string address_text(uint64_t address) {
    return address == 0 ? "NULL" : fmt::format("{:#x}", address);
}

std::string buffer_text(const KernelCall& call, uint64_t address, int64_t size) {
    if (size < 0 || (size > 0 && call.bytes.empty())) return address_text(address);
    return string_text(call.bytes, static_cast<size_t>(size) > call.bytes.size());
}

// TEXTS counts the strings so far.
std::string argument_text(const KernelCall& call, size_t index, size_t& texts) {
    const uint64_t value = call.arguments[index];
    const auto low = static_cast<uint32_t>(value);
    switch (signatures[call.number].arguments[index]) {
        case ANYCALL_A_ADDRESS: return address_text(value);
        case ANYCALL_A_AT_FLAGS: return flags_text(low, at_flags);
        case ANYCALL_A_BYTES_IN:
            return buffer_text(call, value, static_cast<int64_t>(call.arguments.at(index + 1)));
        case ANYCALL_A_BYTES_OUT: return buffer_text(call, value, call.result);
        case ANYCALL_A_DIRFD:
            return static_cast<int>(low) == AT_FDCWD ? "AT_FDCWD"
                                                     : std::to_string(static_cast<int>(low));
        case ANYCALL_A_MODE: return fmt::format("{:#03o}", low);
        case ANYCALL_A_OPEN_FLAGS:
            return flags_text(low & ~O_ACCMODE, open_flags, access_modes[low & O_ACCMODE]);
        case ANYCALL_A_SIZE: return std::to_string(value);
        case ANYCALL_A_STATX_MASK: return flags_text(low, statx_mask);
        case ANYCALL_A_TEXT: {
            const std::string& text = call.texts.at(texts++);
            if (text.empty() && (value == 0 || call.result == -EFAULT)) return address_text(value);
            return string_text(text, text.size() == ANYCALL_TRACE_TEXT);
        }
        default: return std::to_string(static_cast<int64_t>(value));
    }
}

const char* error_name(int error) {
    switch (error) {
#include "errno_cases.inc"
        default: return nullptr;
    }
}

std::string result_text(int64_t result) {
    if (result >= 0) return std::to_string(result);
    const int error = static_cast<int>(-result);
    const char* name = error_name(error);
    if (name == nullptr) return fmt::format("-1 (errno {})", error);
    return fmt::format("-1 {} ({})", name, strerror(error));
}

}  // namespace

std::string call_text(const KernelCall& call) {
    if (call.number >= signatures.size()) {
        return fmt::format("call_{}(...) = {}", call.number, result_text(call.result));
    }
    const anycall_signature& signature = signatures[call.number];
    std::string text = std::string(signature.name) + "(";
    size_t texts = 0;
    for (size_t index = 0; index < ANYCALL_MAX_ARGUMENTS; index++) {
        const anycall_argument kind = signature.arguments[index];
        if (kind == ANYCALL_A_NONE) break;
        text += (index > 0 ? ", " : "") + argument_text(call, index, texts);
        // The mode that follows means nothing unless the call creates.
        constexpr uint64_t creating = O_CREAT | (O_TMPFILE & ~O_DIRECTORY);
        if (kind == ANYCALL_A_OPEN_FLAGS && (call.arguments[index] & creating) == 0) break;
    }
    return fmt::format("{:<39} = {}", text + ")", result_text(call.result));
}

}  // namespace ac::admin
