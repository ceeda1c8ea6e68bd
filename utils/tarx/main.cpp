#include "common/cli/main.h"

#include <cerrno>

#include "utils/tarx/console.h"
#include "utils/tarx/next_tar.h"
#include "utils/tarx/run.h"

namespace ac::tarx {
namespace {

Settings parse_or_hand_over(std::span<char*> arguments) {
    try {
        return parse_settings(arguments);
    } catch (const Unsupported& reason) {
        if (program_invocation_short_name != std::string_view("tar")) throw;
        exec_next_tar(arguments, reason);
    } catch (const UsageError&) {
        throw;
    } catch (const InvalidChoice&) {
        throw;
    } catch (const Error& error) {
        warn(error.what());
        throw Error(not_recoverable);
    }
}

}  // namespace
}  // namespace ac::tarx

int main(int argc, char** argv) {
    ac::mention_usage_option();
    return ac::run_main(argc, argv, ac::tarx::failure_status, [](std::span<char*> arguments) {
        return ac::tarx::run(ac::tarx::parse_or_hand_over(arguments));
    });
}
