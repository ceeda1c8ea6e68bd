// What to look for, and its translation into the rules that the matcher follows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bpf/magic.h"

namespace ac::magic {

// Bytes at a place in a file.
struct Signature {
    uint64_t offset = 0;
    std::string bytes;
    std::string mask;  // the bits that count, a byte for each; empty for all
    // A file that holds one of these does not match. They have the same offset.
    std::vector<Signature> exceptions;
    // The bytes come straight after an ID3 tag or skippable frames. It needs a signature at offset
    // 0 beside it.
    bool wrapped = false;
    std::string_view type;  // that it stands for, if any
};

struct Patterns {
    uint64_t offset = 0;
    std::vector<std::string> at_offset;
    std::vector<Signature> signatures;
    std::vector<std::string> interpreters;

    bool empty() const { return at_offset.empty() && signatures.empty() && interpreters.empty(); }
};

// Pairs of hexadecimal digits, perhaps with spaces, colons or 0x between them. Throws UsageError.
std::string parse_hex(std::string_view text);

// Patterns that lie close together share one read. Throws Error if they are too many or too long.
// TYPE_OF_WORD gets the type of the signature that each word belongs to.
void compile(const Patterns& patterns, magic_rules& rules,
             std::vector<std::string_view>* type_of_word = nullptr);

}  // namespace ac::magic
