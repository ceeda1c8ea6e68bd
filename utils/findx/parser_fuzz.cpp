// Parses an expression whose words are the input's lines, with its formats, modes and dates, and
// plans the walk. Nothing is walked or run.
#include <algorithm>
#include <cstdlib>

#include "utils/findx/parser.h"
#include "utils/findx/plan.h"

namespace ac::findx {
namespace {

// The first two create files. glibc's regex compiler takes memory without limit for some patterns.
bool is_left_out(const std::string& word) {
    return word.starts_with("-fprint") || word == "-fls" || word.ends_with("regex");
}

void fuzz(std::string_view text) {
    std::vector<std::string> words(1);
    for (const char c : text) c == '\n' ? void(words.emplace_back()) : words.back().push_back(c);
    std::vector<char*> pointers;
    for (std::string& word : words) {
        word.resize(std::min(word.find('\0'), word.size()));
        if (!is_left_out(word)) pointers.push_back(word.data());
    }
    Sinks sinks;
    Settings settings;
    try {
        parse_expression(pointers, settings, sinks);
    } catch (const Error&) {
        return;
    } catch (const HelpWanted&) {
        return;
    }
    const Expression& steps = settings.expression;
    for (size_t index = 0; index < steps.size(); index++) {
        for (const size_t next : {steps[index].on_true, steps[index].on_false}) {
            if (next <= index || next > steps.size()) abort();
        }
    }
    if (walk_options_for(settings).filter.tests().size() > WALK_MAX_TESTS) abort();
}

}  // namespace
}  // namespace ac::findx

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    ac::findx::fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}
