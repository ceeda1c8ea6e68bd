// What the tests of options and selection share.
#pragma once

#include "tests/support/command.h"
#include "utils/tarx/cli/settings.h"
#include "utils/tarx/select/words.h"

namespace ac::tarx {

class MessageLog : public Messages {
  public:
    MessageLog() : Messages(Warnings().set(), {}) {}
    void say(Type type, std::string_view text) override {
        lines.push_back((type == Type::error ? "error: " : "") + std::string(text));
    }

    test::Strings lines;
};

inline Settings settings_of(test::Strings words) {
    std::vector<char*> arguments = as_arguments(words);
    return parse_settings(arguments);
}

}  // namespace ac::tarx
