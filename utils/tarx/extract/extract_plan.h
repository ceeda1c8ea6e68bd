#pragma once

#include "common/fs/ops/plan.h"
#include "utils/tarx/extract/outcome.h"

namespace ac::tarx {

// A plan whose failures are told in GNU tar's words. What is said to it reaches the console once
// the members before are written.
class ExtractPlan : public Messages, public fs::Plan {
  public:
    ExtractPlan(Engine& engine, OldFiles old_files, Messages& console)
        : Messages(console), Plan(engine, listener_for(old_files, console)) {}

    void say(Type type, std::string_view text) override {
        post_message(static_cast<int>(type), text);
    }

  private:
    static Listener listener_for(OldFiles old_files, Messages& console) {
        return {.on_message =
                    [&console](int tag, std::string_view text) {
                        console.say(static_cast<Type>(tag), text);
                    },
                .on_failure =
                    [&console, old_files](const fs::OpFailure& failure) {
                        report_failure(failure, old_files, console);
                    }};
    }
};

}  // namespace ac::tarx
