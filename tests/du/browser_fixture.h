#pragma once

#include <filesystem>

#include "tests/du/fixture.h"
#include "tests/support/emulator.h"

namespace ac::test {

class BrowserScreen : public Emulator {
  public:
    using Emulator::Emulator;

    // Waits until no scan runs, and the list has these names, in order.
    testing::AssertionResult lists(const Strings& wanted) {
        return until([&] { return is_idle() && names() == wanted; });
    }

    testing::AssertionResult is_on(const std::string& name) {
        return until([&] {
            const Strings all = names();
            const auto found = std::ranges::find(all, name);
            return found != all.end() && is_reversed(static_cast<int>(found - all.begin()) + 2);
        });
    }

    // Waits for a row that starts with its mark and flag, and then has that size.
    testing::AssertionResult has_row(const std::string& flags, const std::string& size,
                                     const std::string& name) {
        return until([&] {
            return std::ranges::any_of(lines(), [&](const std::string& line) {
                return line.starts_with(flags) && line.ends_with("  " + name) &&
                       line.find(" " + size + " ") != std::string::npos;
            });
        });
    }

  private:
    bool is_idle() const { return !lines().back().empty() && !has("(x stops)"); }

    // No name in these tests has two spaces together.
    Strings names() const {
        const Strings all = lines();
        Strings found;
        if (all[1].find("Name") == std::string::npos) return {"no list"};
        for (size_t row = 2; row + 1 < all.size() && !all[row].empty(); row++) {
            if (all[row] == "  Nothing to list") break;
            found.push_back(all[row].substr(all[row].rfind("  ") + 2));
        }
        return found;
    }
};

class BrowserTest : public DuTest {
  protected:
    // With sizes in bytes, as they appear, which every file system agrees on.
    Command browser(const Strings& arguments = {"top"}) const {
        return command(Strings{"--browse", "-b"} + arguments);
    }

    bool exists(const std::string& name) const {
        return std::filesystem::exists(std::filesystem::symlink_status(dir / name));
    }

    void make_tree() const {
        sized("top/big/inner/Movie.mkv", 5000);
        sized("top/big/notes", 300);
        for (const char* name : {"1", "2", "3", "4"}) sized(std::string("top/many/") + name, 10);
        sized("top/alone", 700);
    }

    // What the browser lists of that tree at first.
    const Strings by_size = {"big/", "alone", "many/"};

    // As TERM=screen has them.
    const std::string arrow_up = "\033OA", arrow_down = "\033OB", arrow_right = "\033OC",
                      arrow_left = "\033OD", home_key = "\033[1~", end_key = "\033[4~",
                      page_down = "\033[6~";
};

}  // namespace ac::test
