// Collects the options, some of which mean something only together. options.cpp defines them, and
// settings.cpp feeds them the arguments and settles the outcome.
#pragma once

#include "common/cli/options.h"
#include "utils/tarx/cli/create_options.h"
#include "utils/tarx/cli/errors.h"
#include "utils/tarx/cli/settings.h"

namespace ac::tarx {

class Parser {
  public:
    Parser();
    Settings parse(std::span<char*> arguments);

  private:
    // One of several options that exclude each other.
    struct Exclusive {
        std::string name;
        bool from_environment = false;  // the command line may overrule it
    };

    void add_operations();
    void add_input_options();
    void add_renaming_options();
    void add_overwrite_options();
    void add_attribute_options();
    void add_output_options();
    void add_reading_options();
    void add_layer_options();

    void set_operation(Operation operation);
    void set_compression(std::string_view program);
    void set_old_files(OldFiles choice, std::string_view option);
    void set_checkpoint(const ParsedOption& given);
    bool conflicts(const Exclusive& earlier, std::string_view name) const;

    void read(std::vector<char*> arguments);
    void read_environment();
    void settle_archive();
    void settle_names();
    void settle_output();
    void settle_reading();
    void settle_creation();

    Options options_;
    Settings settings_;
    CreateOptions create_options_{settings_};
    bool has_letter_o_ = false;
    bool in_environment_ = false;
    bool has_operation_ = false;
    unsigned archives_ = 0;
    bool force_local_ = false;
    bool deduce_top_level_ = false;
    bool wants_backups_ = false;
    std::optional<std::string> backup_control_;
    std::optional<std::string> backup_suffix_;
    Exclusive compression_;
    Exclusive old_files_;
    Exclusive absolute_names_;
    Exclusive top_level_;
};

}  // namespace ac::tarx
