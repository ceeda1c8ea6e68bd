#include "utils/lsx/accounts.h"

#include "common/format/width.h"
#include "common/fs/accounts.h"

namespace ac::lsx {

void Accounts::find(uint32_t id) {
    const auto [place, is_new] = known_.try_emplace(id);
    Account& account = place->second;
    if (is_new) {
        if (!numeric_) {
            account.text =
                (kind_ == Kind::users ? fs::user_name(id) : fs::group_name(id)).value_or("");
        }
        account.named = !account.text.empty();
        if (!account.named) account.text = std::to_string(id);
        account.width = display_width(account.text);
    }
    last_id_ = id;
    last_ = &account;
}

}  // namespace ac::lsx
