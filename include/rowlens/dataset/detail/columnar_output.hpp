#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/dataset/detail/readers.hpp>
#include <rowlens/dataset/detail/scan.hpp>
#include <rowlens/infer/sql.hpp>
#include <rowlens/infer/sql_schema.hpp>
#include <rowlens/parquet/detail/encoder.hpp>
#include <rowlens/sink/arrow/detail/batch_sink.hpp>
#include <rowlens/sink/arrow/detail/writer.hpp>

namespace rowlens::detail {

/// The columns of flat rows that have no schema, by what a survey has `seen` of them.
inline schema flat_columns_of(scan& run, std::span<const column_statistics> seen) {
    if (run.options().guess) {
        for (const std::string& warning : guess_warnings(seen)) run.warn(warning);
    }
    return sql_schema(seen, run.options().guess);
}

/// A file of Parquet or of Arrow's IPC stream.
class columnar_output : public batch_writer {
public:
    /// `run` and `out` must outlive it.
    columnar_output(scan& run, buffered_output& out, output_format format, const schema& row,
                    const parquet_options& options)
        : columnar_output{run, row, options_of_columns(run, options),
                          sink_of(run, out, format, row, file_options(run, options))} {}

    /// Gives the rows to `sink`, and not to a file.
    columnar_output(scan& run, const schema& row, const arrow_options& options, std::unique_ptr<column_sink> sink)
        : batch_writer{row, in_zone(options, run), std::move(sink)}, run_{&run} {}

    /// How the columns of a file with these options are filled.
    static arrow_options options_of_columns(const scan& run, const parquet_options& options) {
        return column_options(file_options(run, options));
    }

    /// Ends the file, and warns of what it could not keep.
    void finish() {
        close();
        if (type().members().empty()) {
            run_->warn("the input gives no columns, and few programs open such a file; give a schema");
        }
        if (const std::uint64_t count = losses().rounded_numbers; count != 0) {
            run_->warn(
                fmt::format("{} number{} rounded to fit a double; a schema with a decimal or a string keeps all digits",
                            count, count == 1 ? " was" : "s were"));
        }
        if (const std::uint64_t count = losses().truncated_timestamps; count != 0) {
            run_->warn(fmt::format("{} timestamp{} truncated to fit the unit, the first in `{}`", count,
                                   count == 1 ? " was" : "s were", excerpt{losses().first_truncated, 200}));
        }
        if (const std::uint64_t count = losses().union_tags; count != 0) {
            run_->warn(fmt::format("{} uniontype value{} a NULL member, and {} stored as NULL, with no tag", count,
                                   count == 1 ? " has" : "s have", count == 1 ? "is" : "are"));
        }
    }

private:
    static arrow_options in_zone(arrow_options options, const scan& run) {
        if (!run.options().time_zone.empty()) options.zone = run.data().zone;
        return options;
    }

    static std::unique_ptr<column_sink> sink_of(const scan& run, buffered_output& out, output_format format,
                                                const schema& row, const parquet_options& options) {
        const auto output = [&out](std::string_view bytes) { out.append(bytes); };
        if (format == output_format::parquet)
            return parquet_sink(row, options, output, linked_compressor(options.compression));
        const auto make = [&](released<ArrowSchema> type) {
            return arrow_of(run.options()).ipc(std::move(type), output);
        };
        return std::make_unique<batch_sink>(row, column_options(options), make);
    }

    static parquet_options file_options(const scan& run, parquet_options options) {
        const dataset_state& data = run.data();
        if (options.threads == 0) options.threads = run.threads().threads;
        if (data.declared && !data.declared->name.empty() && options.name == parquet_options{}.name) {
            options.name = data.declared->name;
        }
        options.all_nullable = options.all_nullable || data.options.on_error == on_error::null;
        return options;
    }

    scan* run_;
};

/// A `batch_writer` as a sink of flat rows.
class columnar_rows final : public flat_rows {
public:
    /// `file` must outlive it.
    explicit columnar_rows(batch_writer& file) noexcept : file_{&file} {}

    void operator()(const flat_row& row) override { (*file_)(row); }
    [[nodiscard]] flat_batch_sink* batches() noexcept override { return file_; }

    [[nodiscard]] std::unique_ptr<flat_rows> fork() const override {
        std::unique_ptr<batch_writer> held = file_->fork();
        auto forked = std::make_unique<columnar_rows>(*held);
        forked->held_ = std::move(held);
        return forked;
    }

    void clear() override { file_->clear(); }
    void join(flat_rows& forked) override { file_->join(*static_cast<columnar_rows&>(forked).file_); }

private:
    batch_writer* file_;
    std::unique_ptr<batch_writer> held_;
};

}  // namespace rowlens::detail
