// The table of the words that an expression is made of, other than operators.
#pragma once

#include "utils/findx/settings.h"

namespace ac::findx {

// What a word's handler works with.
struct ParserState {
    Settings& settings;
    Sinks& sinks;
    std::span<char*> rest;
    std::string word;   // as it was typed
    std::string value;  // its first argument

    bool is_strict;  // POSIXLY_CORRECT
    bool warns;
    bool has_depth_option = false;
    Nanoseconds day_start;
    reg_syntax_t regex_syntax = 0;

    std::string take();
};

struct PrimaryWord {
    enum Role { global_option, positional_option, test, action } role;
    std::string_view names;   // "-path,-wholename"
    std::string_view values;  // "FILE FORMAT"; a command's words are its handler's to take
    std::string_view help;
    Primary (*parse)(ParserState&);
    std::string_view choices;  // for completion
};

std::span<const PrimaryWord> primary_words();

Primary print_to(Sink& sink, std::string_view format);

}  // namespace ac::findx
