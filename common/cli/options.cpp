#include "common/cli/options.h"

#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "common/cli/help.h"
#include "common/cli/manual.h"
#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "common/io/output.h"

namespace ac {
namespace {

constexpr int operand_code = 1;
constexpr int first_long_code = 256;

// The options in the form that getopt_long wants.
class GetoptTables {
  public:
    GetoptTables(const std::vector<Option>& options, bool stop_at_operand) : options_(options) {
        // Operands come back in order, so that argv[optind] is always the next word to be read.
        letters_ = stop_at_operand ? "+" : "-";
        for (const Option& one : options) names_.append(one.names).push_back(',');
        std::ranges::replace(names_, ',', '\0');

        gnu_.reserve(options.size());
        own_.reserve(options.size());
        const char* names = names_.data();
        for (size_t index = 0; index < options.size(); index++) {
            const char* end = names + options[index].names.size();
            for (; names < end; names += std::string_view(names).size() + 1) {
                if (!options[index].section.empty()) continue;
                add(names, options[index], static_cast<int>(index));
            }
        }
        gnu_.push_back({});
        own_.push_back({});
    }

    const char* letters() const { return letters_.c_str(); }
    size_t index_of(int code) const {
        return code >= first_long_code ? code - first_long_code : by_letter_.at(code);
    }

    // Our own options exist only for a word that spells one in full.
    const option* table_for(std::string_view word) const {
        if (!word.starts_with("--")) return gnu_.data();
        const std::string_view name = word.substr(2, word.find('=') - 2);
        const bool has_value = word.find('=') != std::string_view::npos;
        const auto spelled = [&](const option& one) {
            if (one.name == nullptr || one.name != name) return false;
            const Yield yield = options_[index_of(one.val)].yield;
            return yield == Yield::never || (yield == Yield::with_value && !has_value);
        };
        return std::ranges::any_of(own_, spelled) ? own_.data() : gnu_.data();
    }

  private:
    void add(const char* name, const Option& one, int index) {
        if (name[1] != '-') {
            letters_ += name[1];
            if (one.argument == ArgKind::value) letters_ += ':';
            by_letter_.at(name[1]) = index;
            return;
        }
        const int argument = one.argument == ArgKind::nothing ? no_argument
                             : one.argument == ArgKind::value ? required_argument
                                                              : optional_argument;
        (one.own ? own_ : gnu_).push_back({name + 2, argument, nullptr, first_long_code + index});
    }

    const std::vector<Option>& options_;
    std::string names_;
    std::string letters_;
    std::array<int, 128> by_letter_{};
    std::vector<option> gnu_;
    std::vector<option> own_;
};

[[noreturn]] void answer(std::string_view text) {
    Output output;
    output.write(text);
    output.flush();
    throw EarlyExit{};
}

}  // namespace

void Options::flag(std::string_view names, std::string_view help, std::function<void()> apply) {
    const auto ignore_value = [apply = std::move(apply)](const ParsedOption&) { apply(); };
    options_.push_back({names, ArgKind::nothing, "", help, ignore_value, own_});
}

void Options::flag(std::string_view names, std::string_view help, bool& target) {
    const auto set = [&target](const ParsedOption&) { target = true; };
    options_.push_back({names, ArgKind::nothing, "", help, set, own_});
}

void Options::value(std::string_view names, std::string_view value_name, std::string_view help,
                    Apply apply) {
    options_.push_back({names, ArgKind::value, value_name, help, std::move(apply), own_});
}

void Options::optional_value(std::string_view names, std::string_view value_name,
                             std::string_view help, Apply apply) {
    options_.push_back({names, ArgKind::optional_value, value_name, help, std::move(apply), own_});
}

void Options::describe(std::string_view section, std::string_view names,
                       std::string_view value_name, std::string_view help) {
    const ArgKind argument = value_name.empty() ? ArgKind::nothing : ArgKind::value;
    options_.push_back({names, argument, value_name, help, nullptr, false, "", section});
}

void Options::refuse(std::string_view message) {
    if (!message.empty()) warn(message);
    if (!keep_going_) throw UsageError("");
    refused_ = true;
}

bool Options::takes_value(char letter) const {
    const std::string name{'-', letter};
    return std::ranges::any_of(options_, [&](const Option& one) {
        return one.argument == ArgKind::value &&
               std::ranges::count(split_at_commas(one.names), name) > 0;
    });
}

void Options::answer_with_help() const { answer(help_text(*about_, options_)); }
void Options::answer_with_usage() const { answer(usage_text(options_)); }

void Options::add_help_and_version() {
    own_ = false;
    has_help_ = true;
    flag("--help", "print this help and exit", [this] { answer_with_help(); });
    flag("--version", "print the version and exit",
         [this] { answer(std::string(about_->name) + " " ANYCALL_VERSION "\n"); });
    own_ = true;
    value("--generate", "WHAT",
          "print the man page, or completions for bash, zsh or fish, and exit",
          [this](const ParsedOption& given) { generate(given); });
    offer("man bash zsh fish");
}

void Options::generate(const ParsedOption& given) const {
    const std::string_view what = given.value;
    if (what == "man") answer(man_page(*about_, options_));
    if (what == "bash") answer(bash_completion(*about_, options_));
    if (what == "zsh") answer(zsh_completion(*about_, options_));
    if (what == "fish") answer(fish_completion(*about_, options_));
    throw UsageError("invalid --generate value " + quote_value(what) +
                     ": give man, bash, zsh or fish");
}

std::vector<std::string_view> Options::parse(std::span<char*> arguments) {
    if (about_ && !has_help_) add_help_and_version();
    opterr = about_ ? 1 : 0;
    const GetoptTables tables(options_, !take_ && getenv("POSIXLY_CORRECT") != nullptr);
    const int count = static_cast<int>(arguments.size());
    // getopt reports that option as it does an error.
    const bool takes_question_mark =
        std::string_view(tables.letters()).find('?') != std::string_view::npos;
    std::vector<std::string_view> operands;
    const auto take = [&](std::string_view operand) {
        take_ ? take_(operand) : operands.push_back(operand);
    };

    for (optind = 0; count > 0;) {
        const int next = std::max(optind, 1);
        const option* table = tables.table_for(next < count ? arguments[next] : "");
        int found = 0;
        const int code = getopt_long(count, arguments.data(), tables.letters(), table, &found);
        if (code == -1) break;
        if (code == operand_code) {
            take(optarg);
        } else if (code == '?' &&
                   !(takes_question_mark && arguments[next] == std::string_view("-?"))) {
            refuse("");
        } else {
            const std::string name = code >= first_long_code
                                         ? std::string("--") + table[found].name
                                         : std::string{'-', static_cast<char>(code)};
            options_[tables.index_of(code)].apply({name, optarg});
        }
    }
    if (refused_) throw UsageError("");
    std::ranges::for_each(arguments.subspan(optind), take);
    return operands;
}

uint64_t number_in_range(const ParsedOption& given, uint64_t min, uint64_t max) {
    std::string_view digits = given.value;
    const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
    if (hex) digits.remove_prefix(2);
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, hex ? 16 : 10);
    if (error != std::errc() || end != digits.end() || number < min || number > max) {
        throw UsageError("invalid " + given.option + " value " + quote_value(given.value) +
                         ": give a whole number from " + std::to_string(min) + " to " +
                         std::to_string(max));
    }
    return number;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
    std::vector<std::string_view> parts;
    for (size_t comma = 0; (comma = text.find(',')) != std::string_view::npos;) {
        parts.push_back(text.substr(0, comma));
        text.remove_prefix(comma + 1);
    }
    parts.push_back(text);
    return parts;
}

}  // namespace ac
