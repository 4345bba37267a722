#include <algorithm>
#include <exception>
#include <list>
#include <new>
#include <span>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <rowlens/command.hpp>
#include <rowlens/io/output.hpp>

#include "commands.hpp"
#include "messages.hpp"
#include "parts.hpp"

namespace {

constexpr int bad_data = 1;
constexpr int bad_call = 2;

/// Newer CLI11 would wrap the examples as prose, and they could then not be pasted.
template <class Formatter>
void keep_footers(Formatter& formatter) {
    if constexpr (requires { formatter.enable_footer_formatting(false); }) formatter.enable_footer_formatting(false);
}

int perform(const cli::subcommand& given) {
    std::vector<rowlens::dataset_input> inputs{given.inputs.begin(), given.inputs.end()};
    if (inputs.empty()) inputs.emplace_back("-");
    try {
        const rowlens::dataset_report report = given.call.perform(inputs);
        if (!report.summary.empty()) cli::say(report.summary);
    } catch (const rowlens::io::closed_pipe&) {
        return 0;
    } catch (const rowlens::error& failure) {
        const std::string advice = rowlens::advice_on(failure, given.call, given.inputs);
        cli::say(cli::with_flags(failure.what()) + (advice.empty() ? "" : "\n  " + cli::with_flags(advice)));
        return rowlens::is_bad_call(failure) ? bad_call : bad_data;
    }
    return 0;
}

int run_command(int argc, char** argv) {
    CLI::App app{"Reads JSON, XML and Parquet as rows, and writes them as JSON lines, CSV or Parquet.", "rowlens"};
    keep_footers(*app.get_formatter());
    app.footer(
        "Example:\n  rowlens read --where 'status >= 400' -o errors.parquet logs/\n\n"
        "`rowlens COMMAND --help` lists a command's options.");
    app.set_version_flag("--version", cli::version_text, "Print the version, the kernel and the optional parts");
    app.require_subcommand(0, 1);
    const std::span<const char* const> arguments{argv + std::min(argc, 1), argv + argc};
    const std::list<cli::subcommand> commands = cli::add_commands(app, arguments);
    try {
        cli::parse_as_typed(app, arguments);
    } catch (const CLI::ParseError& refusal) {
        if (refusal.get_exit_code() == 0) return app.exit(refusal);
        const bool unknown = app.get_subcommands().empty() && argv[1][0] != '-';
        const std::string cause = unknown ? fmt::format("`{}` is not a command", argv[1]) : refusal.what();
        cli::say(rowlens::message_text(cause) + "\n  --help lists the commands and their options");
        return bad_call;
    }
    for (const cli::subcommand& each : commands) {
        if (each.parser->parsed()) return perform(each);
    }
    cli::say("a command is needed\n\n" + app.help());
    return bad_call;
}

}  // namespace

int main(int argc, char** argv) {
    rowlens::io::guard_outputs_against_signals();
    try {
        return run_command(argc, argv);
    } catch (const rowlens::error& failure) {
        cli::say(failure.what());
        return rowlens::is_bad_call(failure) ? bad_call : bad_data;
    } catch (const std::bad_alloc&) {
        cli::say("out of memory");
        return bad_data;
    } catch (const std::exception& failure) {
        cli::say(failure.what());
        return bad_data;
    }
}
