#include "utils/lsx/json_writer.h"

#include "common/format/file_json.h"
#include "utils/lsx/paths.h"

namespace ac::lsx {

JsonWriter::JsonWriter(const Settings& settings)
    : users_(Accounts::Kind::users, settings.numeric_ids),
      groups_(Accounts::Kind::groups, settings.numeric_ids) {}

void JsonWriter::append(std::string& out, const File& file, std::string_view directory) {
    path_ = directory;
    descend(path_, file.name);
    if (!file.has_status) return append_file_json(out, path_, file.name, file.mode, nullptr);
    const auto name_of = [](const Account& account) {
        return account.named ? std::string_view(account.text) : "";
    };
    const JsonStatus status = {file.size,
                               file.blocks,
                               file.inode,
                               file.links,
                               file.uid,
                               file.gid,
                               name_of(users_[file.uid]),
                               name_of(groups_[file.gid]),
                               file.has_time ? std::optional(file.time) : std::nullopt,
                               file.device,
                               file.target,
                               file.mark == Mark::acl,
                               file.context};
    append_file_json(out, path_, file.name, file.mode, &status);
}

}  // namespace ac::lsx
