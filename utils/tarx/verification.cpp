#include "utils/tarx/verification.h"

namespace ac::tarx {

Verification::Verification(const Settings& settings, Engine& engine, Messages& console)
    : Messages(settings.warnings, settings.quoting),
      settings_(settings),
      console_(console),
      stream_(settings, engine, console),
      comparer_(engine, settings.extract, *this),
      reader_(stream_.input(), settings.reader, comparer_) {}

void Verification::say(Type type, std::string_view text) {
    if (type == Type::error || type == Type::difference) is_right_ = false;
    console_.say(type, text);
}

// What the user has asked to be stored otherwise is no difference.
void Verification::undo_options(Member& member, const Origin& origin) const {
    const CreateSettings& create = settings_.create;
    member.name = origin.path;
    if (member.kind == Kind::hard_link) {
        // Its target may be under another -C, and has been compared already.
        if (member.link == origin.link) member.link = origin.path;
    } else if (!settings_.rename.transform.empty()) {
        member.link = origin.link;
    }
    member.user.clear();
    member.group.clear();
    if (create.user.id) member.uid = origin.uid;
    if (create.group.id) member.gid = origin.gid;
    if (!create.mode.empty()) member.mode = origin.mode & ALLPERMS;
    const PaxOptions& pax = create.pax;
    if (create.mtime || !pax.deleted.empty() || !pax.forced.empty() || !pax.global.empty()) {
        member.modified = origin.modified;
    }
}

void Verification::compare(const std::deque<Origin>& origins) {
    for (const Origin& origin : origins) {
        Member* member = reader_.next();
        if (member == nullptr) throw Error("VERIFY FAILURE: the archive ends too early");
        if (member->exceeded != nullptr) throw Error(explain_refusal(*member, *this));
        if (settings_.listing.verbosity > 0) {
            std::string line = "Verify ";
            quoting().append(line, member->name);
            comparer_.say(Type::listing, line + '\n');
        }
        undo_options(*member, origin);
        comparer_.compare(*member, AT_FDCWD, stream_.input(), [] {});
    }
    comparer_.drain();
}

bool Verification::finish() {
    if (reader_.next() != nullptr) throw Error("VERIFY FAILURE: the archive has more members");
    comparer_.drain();
    return is_right_;
}

}  // namespace ac::tarx
