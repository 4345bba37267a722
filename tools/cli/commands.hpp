#pragma once

#include <list>
#include <span>
#include <string>
#include <vector>

#include <CLI/App.hpp>

#include <rowlens/command.hpp>

namespace cli {

/// One of the program's commands, with what its arguments have given.
struct subcommand {
    CLI::App* parser;
    rowlens::command_call call;
    std::vector<std::string> inputs{};
};

/// Adds each command. Parsing then fills in the result, which must outlive that. Only a command that `arguments` name
/// gets its flags, since adding them all would take longer than reading a small file.
std::list<subcommand> add_commands(CLI::App& app, std::span<const char* const> arguments);

/// `app.parse`, with every value taken as it was typed. Call it once all flags have been added.
void parse_as_typed(CLI::App& app, std::span<const char* const> arguments);

}  // namespace cli
