// What the archive says of a file: its names, and its status as the options change it.
#pragma once

#include "utils/tarx/create/headers.h"
#include "utils/tarx/create/item.h"

namespace ac::tarx {

class MemberMaker {
  public:
    MemberMaker(const Settings& settings, Messages& messages);

    // PATH without an unsafe start, unless -P was given. It reports what it drops.
    std::string safe_name(std::string path);
    // What a later hard link to PATH has as its target, before and after it is made safe again.
    std::string link_name(std::string path);
    std::string safe_link_name(std::string name);

    // With the KIND that the item's status has, or as a hard link. SOURCE is its safe name.
    NewMember member_for(const Item& item, Kind kind, const std::string& source);

  private:
    // The last one, since files mostly have the owner of their neighbours.
    struct KnownName {
        std::optional<uint32_t> id;
        std::string name;
    };

    void set_owners(Member& member, const struct stat& status);

    const Settings& settings_;
    Renamer renamer_;
    mode_t umask_;
    KnownName user_;
    KnownName group_;
};

// Nothing for a type that the FORMAT has no place for.
std::optional<Kind> kind_of(mode_t mode, OutputFormat format);

}  // namespace ac::tarx
