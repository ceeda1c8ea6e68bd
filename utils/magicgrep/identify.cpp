#include "utils/magicgrep/identify.h"

#include "common/format/json.h"
#include "common/format/quote.h"
#include "common/magic/file_types.h"

namespace ac::magicgrep {

Identifier::Identifier(const Settings& settings) : json_(settings.json) {
    magic::compile({.signatures = magic::all_signatures()}, *rules_, &type_of_word_);
}

void Identifier::scan(Chunk& chunk, std::span<const unsigned> selected) const {
    chunk.scan_some(*rules_, selected);
}

void Identifier::append_line(Chunk& chunk, unsigned index, std::string& text) {
    const std::string_view type =
        chunk.result(index) == MAGIC_MATCH ? type_of_word_[chunk.word(index)] : "";
    std::string_view interpreter;
    if (type == "script" &&
        any_interpreter_.match(chunk.directory(), chunk.name(index)) == MAGIC_MATCH) {
        interpreter = any_interpreter_.interpreter();
    }
    if (!json_) {
        chunk.append_path(index, text);
        text.append(": ").append(type.empty() ? "unknown" : type);
        if (!interpreter.empty()) text.append(" ").append(quote_if_needed(interpreter));
        return;
    }
    std::string path;
    chunk.append_path(index, path);
    append_json_name(text += '{', "path", path);
    if (type.empty()) {
        text += R"(,"type":null)";
    } else {
        append_json_name(text += ',', "type", type);
    }
    if (!interpreter.empty()) append_json_name(text += ',', "interpreter", interpreter);
    text += '}';
}

}  // namespace ac::magicgrep
