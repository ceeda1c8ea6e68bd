// GNU's command-line conventions, for every tool.
//
// A tool defines each option once, here. CLI11 lays that table out as help. glibc's getopt_long
// splits argv by it, which gives GNU's abbreviations, clusters, optional values, options after
// operands, POSIXLY_CORRECT and messages. No argument passes through CLI11's own parser, which
// would turn a file named [a,b] into two.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ac {

// An option as it was met on the command line.
struct ParsedOption {
    std::string option;  // "-B", or "--block-size" in full
    const char* value;   // null if there is none
};

enum class ArgKind { nothing, value, optional_value };

// When an option of ours gives way to the GNU option that its name abbreviates.
enum class Yield { never, with_value, always };

struct Option {
    std::string_view names;  // "-a,--all"; a letter never takes an optional value
    ArgKind argument;
    std::string_view value_name;
    std::string_view help;  // empty for an option that --help leaves out
    std::function<void(const ParsedOption&)> apply;
    bool own;                  // see Options::own_options
    std::string_view choices;  // for completion, with spaces between
    std::string_view section;  // see Options::describe
    Yield yield = Yield::never;
};

// The text that only the man page has. An empty line ends a paragraph, and indented lines keep
// their layout.
struct Manual {
    std::string_view description;
    std::string_view examples;
};

// The text around the options in --help and in the man page.
struct About {
    std::string_view name;
    std::string_view usage;
    std::string_view summary;
    std::string_view details;
    std::string_view commands;  // what the first operand may be, with spaces between
    Manual manual;
};

// Thrown once --help, --version or --generate has printed its text.
struct EarlyExit {};

class Options {
  public:
    using Apply = std::function<void(const ParsedOption&)>;

    explicit Options(About about) : about_(about) { options_.reserve(max_expected); }
    // For options that come from a file: no --help or --version, and no message about a bad one.
    Options() = default;

    // Each use of an option is applied in turn, so the last one wins unless `apply` collects them.
    // Long names are listed in this order when an abbreviation is ambiguous.
    void flag(std::string_view names, std::string_view help, std::function<void()> apply);
    void flag(std::string_view names, std::string_view help, bool& target);
    void value(std::string_view names, std::string_view value_name, std::string_view help,
               Apply apply);
    void optional_value(std::string_view names, std::string_view value_name, std::string_view help,
                        Apply apply);

    // Adds words that the tool parses by itself, such as find's "-name", to the help, the man page
    // and the completions, under a heading of their own.
    void describe(std::string_view section, std::string_view names, std::string_view value_name,
                  std::string_view help);

    // The values that a shell should offer for the last option.
    void offer(std::string_view choices) { options_.back().choices = choices; }

    // Options added from here on are ours and not GNU's. They must be spelled in full, so they
    // change the meaning of no GNU abbreviation.
    void own_options() { own_ = true; }

    // For the last option, if it is ours and spelled like an abbreviation of one of GNU's.
    void yield_to_gnu(Yield when) { options_.back().yield = when; }

    // Reports every bad option before it fails, as du does. A handler joins in with refuse().
    void report_all_errors() { keep_going_ = true; }
    void refuse(std::string_view message);

    // For a tool in which an option bears on the operands after it: each operand goes to TAKE in
    // its turn, and not to the caller of parse().
    void operands_in_order(std::function<void(std::string_view)> take) { take_ = std::move(take); }

    // For a tool with more ways to ask for help. Both throw EarlyExit.
    [[noreturn]] void answer_with_help() const;
    [[noreturn]] void answer_with_usage() const;

    bool takes_value(char letter) const;

    // Applies the options and returns the operands. Throws UsageError or EarlyExit.
    std::vector<std::string_view> parse(std::span<char*> arguments);

  private:
    // Pages that stay untouched cost nothing, where a growing table would touch twice its size.
    static constexpr size_t max_expected = 256;

    void add_help_and_version();
    void generate(const ParsedOption& given) const;

    std::optional<About> about_;
    std::vector<Option> options_;
    std::function<void(std::string_view)> take_;
    bool has_help_ = false;
    bool own_ = false;
    bool keep_going_ = false;
    bool refused_ = false;
};

// The value as a decimal or 0x number in a range. Throws UsageError.
uint64_t number_in_range(const ParsedOption& given, uint64_t min, uint64_t max);

// The parts of TEXT between commas.
std::vector<std::string_view> split_at_commas(std::string_view text);

}  // namespace ac
