#include "common/cli/manual.h"

namespace ac {
namespace {

bool takes_file(const Option& option) {
    return option.value_name.starts_with("FILE") || option.value_name == "ARCHIVE";
}

bool takes_directory(const Option& option) { return option.value_name == "DIR"; }

std::string with_backslashes(std::string_view text, std::string_view before) {
    std::string out;
    for (const char c : text) out.append(before.find(c) != before.npos ? "\\" : "") += c;
    return out;
}

// For both zsh and fish. Only fish minds a backslash there.
std::string in_apostrophes(std::string_view text) {
    std::string out = "'";
    for (const char c : text) out += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return out + "'";
}

void for_each_name(const std::vector<Option>& options, const auto& take) {
    for (const Option& option : options) {
        if (option.help.empty()) continue;
        for (const std::string_view name : split_at_commas(option.names)) {
            take(option, std::string(name), name.starts_with("--"));
        }
    }
}

}  // namespace

std::string bash_completion(const About& about, const std::vector<Option>& options) {
    std::string names;
    std::string values;
    for_each_name(options, [&](const Option& option, const std::string& name, bool is_long) {
        names.append(name).append(is_long && option.argument == ArgKind::value ? "= " : " ");
        if (option.argument == ArgKind::nothing || takes_file(option)) return;
        if (option.argument == ArgKind::value) values.append("    ").append(name).append("|");
        values.append(option.argument == ArgKind::value ? "" : "    ").append(name).append("=) ");
        if (takes_directory(option)) {
            values += "files=dirnames ;;\n";
        } else {
            values.append("words='").append(option.choices).append("' files= ;;\n");
        }
    });
    const std::string name(about.name);
    return "_" + name + R"(_complete() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD-1]} words= files=default
  # Bash makes three words of --name=value.
  if [[ $word == = ]]; then
    option+== word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD-2]}=
  fi
  case $option in
)" + values +
           "    *) if [[ $word == -* ]]; then\n      words='" + names + R"(' files=
    elif ((COMP_CWORD == 1)); then
      words=')" +
           std::string(about.commands) + R"('
    fi ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  [[ ${COMPREPLY-} != *= ]] || compopt -o nospace 2>/dev/null
  [[ ! $files ]] || compopt -o $files 2>/dev/null
  return 0
}
complete -F _)" +
           name + "_complete " + name + "\n";
}

std::string zsh_completion(const About& about, const std::vector<Option>& options) {
    std::string text = "#compdef " + std::string(about.name) + "\n_arguments -s -S";
    for_each_name(options, [&](const Option& option, const std::string& name, bool is_long) {
        const bool is_optional = option.argument == ArgKind::optional_value;
        const bool has_value = option.argument == ArgKind::value || (is_optional && is_long);
        std::string spec = "*" + name;
        if (has_value)
            spec += is_optional ? "=-" : is_long ? "=" : option.section.empty() ? "+" : "";
        spec.append("[").append(with_backslashes(option.help, "[]:\\")).append("]");
        if (has_value) {
            spec.append(is_optional ? "::" : ":").append(option.value_name).append(":");
            if (takes_file(option)) spec += "_files";
            if (takes_directory(option)) spec += "_files -/";
            if (!option.choices.empty()) spec.append("(").append(option.choices).append(")");
        }
        text.append(" \\\n  ").append(in_apostrophes(spec));
    });
    if (!about.commands.empty()) text += " \\\n  '1:command:(" + std::string(about.commands) + ")'";
    return text + " \\\n  '*:file:_files'\n";
}

std::string fish_completion(const About& about, const std::vector<Option>& options) {
    const std::string start = "complete -c " + std::string(about.name);
    std::string text;
    for_each_name(options, [&](const Option& option, const std::string& name, bool is_long) {
        text.append(start)
            .append(is_long                  ? " -l "
                    : option.section.empty() ? " -s "
                                             : " -o ")
            .append(name, is_long ? 2 : 1);
        if (option.argument == ArgKind::value) text += takes_file(option) ? " -r" : " -x";
        if (takes_directory(option)) text += " -a '(__fish_complete_directories)'";
        if (!option.choices.empty()) text.append(" -a ").append(in_apostrophes(option.choices));
        text.append(" -d ").append(in_apostrophes(with_backslashes(option.help, "\\"))) += '\n';
    });
    if (about.commands.empty()) return text;
    return text + start + " -n __fish_use_subcommand -xa " + in_apostrophes(about.commands) + "\n";
}

}  // namespace ac
