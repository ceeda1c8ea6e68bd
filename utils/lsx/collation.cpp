// glibc's strxfrm gives the weights of each level in turn, with a byte 1 between levels. The first
// level, which ignores case and accents, decides nearly every pair. For an ASCII name it can be
// pieced together from a table, without the four passes that strxfrm makes.
#include "utils/lsx/collation.h"

#include <algorithm>
#include <clocale>
#include <cstring>

#include "common/format/character.h"

namespace ac::lsx {

Collation::Collation() {
    const std::string_view locale = setlocale(LC_COLLATE, nullptr);
    bytewise_ = locale == "C" || locale == "POSIX";
    ready_ = bytewise_;
}

bool Collation::prepare_hints_for(size_t count) const {
    constexpr size_t min_for_hints = 5;
    constexpr size_t min_for_table = 64;
    if (count >= min_for_table && !ready_) std::call_once(once_, [this] { learn_ascii(); });
    return count >= min_for_hints && ready_;
}

void Collation::learn_ascii() const {
    std::string key;
    for (size_t code = 1; code < ascii_.size(); code++) {
        const char name[] = {static_cast<char>(code), '\0'};
        key.clear();
        append_first_level(key, name);
        Weight& weight = ascii_[code];
        weight.size =
            static_cast<unsigned char>(key.copy(weight.bytes.data(), weight.bytes.size()));
    }
    ready_ = true;
}

void Collation::append_hint(std::string& out, const char* name) const {
    const std::string_view bytes = name;
    if (bytewise_) {
        out += bytes;
    } else if (!std::ranges::all_of(bytes, is_ascii)) {
        append_first_level(out, name);
    } else {
        size_t end = out.size();
        out.resize(end + bytes.size() * sizeof(Weight::bytes));
        char* const key = out.data();
        for (const char c : bytes) {
            const Weight& weight = ascii_[static_cast<unsigned char>(c)];
            memcpy(key + end, weight.bytes.data(), weight.bytes.size());
            end += weight.size;
        }
        out.resize(end);
    }
}

void Collation::append_full_hint(std::string& out, const char* name) {
    const size_t start = out.size();
    for (size_t room = 16 + 12 * strlen(name);;) {
        out.resize(start + room);
        const size_t size = strxfrm(out.data() + start, name, room);
        if (size < room) return out.resize(start + size);
        room = size + 1;
    }
}

void Collation::append_first_level(std::string& out, const char* name) {
    const size_t start = out.size();
    append_full_hint(out, name);
    out.resize(std::min(out.find('\1', start), out.size()));
}

}  // namespace ac::lsx
