#include "commands.hpp"

#include <algorithm>
#include <utility>

#include <CLI/CLI.hpp>

#include "parts.hpp"

namespace cli {
namespace {

CLI::Option* add_flag(CLI::App& parser, const rowlens::command_option& option, rowlens::command_call& call) {
    const std::string flags = (option.name == "output" ? "-o,--" : "--") + option.name;
    const auto set = [&call, name = option.name](const std::string& value) {
        try {
            call.set(name, value);
        } catch (const rowlens::error& failure) {
            throw CLI::ValidationError{"--" + name, failure.what()};
        }
    };
    const auto set_all = [set](const std::vector<std::string>& values) {
        for (const std::string& value : values) set(value);
    };
    switch (option.kind) {
    case rowlens::option_kind::flag: return parser.add_flag_callback(flags, [set] { set(""); }, option.help);
    case rowlens::option_kind::value: return parser.add_option_function<std::string>(flags, set, option.help);
    default:
        return parser.add_option_function<std::vector<std::string>>(flags, set_all, option.help)
            ->allow_extra_args(false);
    }
}

}  // namespace

std::list<subcommand> add_commands(CLI::App& app, std::span<const char* const> arguments) {
    using rowlens::command;
    std::list<subcommand> all;
    const auto add = [&](command which, const std::string& name, const std::string& purpose,
                         const std::string& example) {
        CLI::App* parser = app.add_subcommand(name, purpose)->footer("Example:\n  " + example);
        all.push_back({parser, rowlens::command_call{which, command_options()}});
        if (std::find(arguments.begin(), arguments.end(), name) == arguments.end()) return;
        parser->add_option("INPUT", all.back().inputs, "Files or folders; - or nothing for standard input")
            ->type_name("");
        for (const rowlens::command_option& option : rowlens::options_of(which)) {
            add_flag(*parser, option, all.back().call)->type_name(option.placeholder)->group(option.group);
        }
    };
    add(command::read, "read", "Print a row for each record, with nested values whole",
        "rowlens read --ddl orders.sql --on-error skip --rejects bad.jsonl warehouse/orders/");
    add(command::write, "write", "Turn rows, as `read` prints them, into the table's own JSON",
        "rowlens read --ddl old.sql old/ | rowlens write --ddl new.sql -o new/part-0.json");
    add(command::flatten, "flatten", "Print records as flat rows, with or without a schema",
        "rowlens flatten --explode items --where 'items.qty > 1' -o items.csv orders.jsonl");
    add(command::nest, "nest", "Turn the JSON lines of `flatten --arrays index` back into records",
        "rowlens flatten --arrays index orders.jsonl | rowlens nest");
    add(command::infer, "infer", "Print the schema that holds every record",
        "rowlens infer --name events logs/ > events.sql\n  rowlens infer --as sql --explode items logs/");
    add(command::run, "run", "Clean, transform and flatten lines or records, as a pipeline's file says",
        "rowlens run --pipeline clean.json --var host=web1 -o requests.csv logs/");
    return all;
}

// CLI11 takes `[a,b]` for a list, `{}` for none, and `%%` and `++` for marks. So such an argument goes through it with
// a NUL at its end, which no real one can hold.
void parse_as_typed(CLI::App& app, std::span<const char* const> arguments) {
    for (CLI::App* command : app.get_subcommands({})) {
        for (CLI::Option* option : command->get_options()) {
            option->transform([](const std::string& text) { return text.substr(0, text.find('\0')); });
        }
    }
    std::vector<std::string> reversed{arguments.rbegin(), arguments.rend()};
    for (std::string& each : reversed) {
        if (each.ends_with(']') || each.ends_with("{}") || each.ends_with("%%") || each.ends_with("++")) each += '\0';
    }
    app.parse(std::move(reversed));
}

}  // namespace cli
