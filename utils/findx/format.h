// The formats of -printf. -print is "%p\n".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "utils/findx/file.h"

namespace ac::findx {

// Of a directive, and likewise its precision.
constexpr size_t max_field_width = 1'000'000;

struct Directive {
    char letter = 0;
    char time_letter = 0;  // the k of %Tk
    bool left_aligned = false;
    size_t width = 0;
    size_t precision = std::string::npos;
    std::string prefix;  // "%-5.2", for printf
    std::string after;   // the text up to the next directive
};

// Appends what one directive stands for. With MASKS, a name's unprintable characters become '?'.
void append_directive(std::string& out, const Directive& directive, File& file, bool masks);
// The STATX_* fields that it needs.
uint32_t fields_of(const Directive& directive);

class Format {
  public:
    // Prints GNU's warnings, and throws Error. MASKS is for a terminal.
    Format(std::string_view text, bool masks);

    uint32_t fields() const { return fields_; }
    // It ends with \c.
    bool flushes() const { return flushes_; }

    // FILE has loaded the fields.
    void append(std::string& out, File& file) const {
        out += start_;
        for (const Directive& directive : directives_) {
            append_directive(out, directive, file, masks_);
            out += directive.after;
        }
    }

  private:
    std::string& literal() { return directives_.empty() ? start_ : directives_.back().after; }
    void take_escape(std::string_view& text);
    void take_directive(std::string_view& text);

    std::string start_;
    std::vector<Directive> directives_;
    uint32_t fields_ = 0;
    bool masks_;
    bool flushes_ = false;
};

}  // namespace ac::findx
