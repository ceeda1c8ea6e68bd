#include "utils/lsx/accounts.h"

#include <grp.h>
#include <pwd.h>

#include <map>
#include <mutex>

#include "common/format/width.h"

namespace ac::lsx {
namespace {

// Empty if there is none.
std::string name_from_system(Accounts::Kind kind, uint32_t id) {
    static std::mutex mutex;  // also for the buffers that glibc answers in
    static std::map<std::pair<Accounts::Kind, uint32_t>, std::string> answers;
    const std::scoped_lock lock(mutex);
    const auto [answer, is_new] = answers.try_emplace({kind, id});
    if (is_new && kind == Accounts::Kind::users) {
        if (const passwd* user = getpwuid(id)) answer->second = user->pw_name;
    } else if (is_new) {
        if (const group* found = getgrgid(id)) answer->second = found->gr_name;
    }
    return answer->second;
}

}  // namespace

void Accounts::find(uint32_t id) {
    const auto [place, is_new] = known_.try_emplace(id);
    Account& account = place->second;
    if (is_new) {
        if (!numeric_) account.text = name_from_system(kind_, id);
        account.named = !account.text.empty();
        if (!account.named) account.text = std::to_string(id);
        account.width = display_width(account.text);
    }
    last_id_ = id;
    last_ = &account;
}

}  // namespace ac::lsx
