#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <rowlens/flat/detail/batch/batch_sink.hpp>
#include <rowlens/sink/csv_field.hpp>
#include <rowlens/sink/detail/batch_printer.hpp>
#include <rowlens/sink/detail/csv_columns.hpp>
#include <rowlens/sink/detail/formatted_cells.hpp>
#include <rowlens/sink/detail/positions.hpp>
#include <rowlens/sink/output.hpp>

namespace rowlens {

/// A sink that prints flat rows as CSV, TSV or any other dialect of `csv_options`.
class csv_writer : private detail::flat_batch_sink {
public:
    /// `columns` are the names to print, in any order: those of a `flattener`, of a `flat_header`, or your own. With no
    /// columns, nothing is printed.
    ROWLENS_DECL csv_writer(text_output output, const std::vector<std::string>& columns, csv_options options = {});

    /// Throws `errc::usage` for a cell of a column that the header lacks, unless the options drop it.
    ROWLENS_DECL void operator()(const flat_row& row);

    /// Sends on what is buffered. The destructor does so too, but cannot report a failure.
    void flush() { out_.flush(); }

    /// Returns whether a text cell that starts with `=` was printed as it is. A spreadsheet would run it.
    [[nodiscard]] bool printed_formula() const noexcept { return formula_column_.has_value(); }

    /// Returns the column of the first such cell.
    [[nodiscard]] const std::optional<std::string>& formula_column() const noexcept { return formula_column_; }

    /// Returns the number of cells that `drop_other_columns` has left out.
    [[nodiscard]] std::uint64_t dropped_cells() const noexcept { return dropped_; }

    /// Returns the text that has not been sent on yet.
    friend detail::pending_text& pending_text_of(csv_writer& writer) noexcept { return writer.out_; }

    /// A derived class gets no batches, since it may have a call operator of its own.
    template <std::same_as<csv_writer> Writer>
    friend detail::flat_batch_sink* batch_sink_of(Writer& writer) noexcept {
        return writer.as_batch_sink();
    }

private:
    static constexpr std::uint32_t nowhere = detail::column_positions::nowhere;

    /// Where one cell of the record goes in the header.
    struct cell_place {
        std::uint32_t position;
        std::uint32_t streak;  // From the cell with this index up to the current one, positions go up one by one.
    };

    /// Formats the cells of a record whose first row has come.
    ROWLENS_DECL void take(const detail::record_cells& record);
    /// Returns whether the row has all the header's columns, in its order, and no others.
    [[nodiscard]] ROWLENS_DECL bool is_in_order(std::span<const detail::cell_run> runs) const noexcept;
    ROWLENS_DECL void append_scattered(const detail::row_parts& row);
    ROWLENS_DECL void end_line();

    detail::flat_batch_sink* as_batch_sink() noexcept { return this; }
    [[nodiscard]] ROWLENS_DECL bool takes(const detail::flat_batch& batch) final;
    ROWLENS_DECL void write_batch(const detail::flat_batch& batch) final;
    ROWLENS_DECL void find_formula(const detail::flat_batch& batch);

    csv_options options_;
    detail::csv_field_writer field_;
    detail::pending_text out_;
    detail::column_positions positions_;
    detail::formatted_cells cells_;
    detail::batch_printer batches_;
    detail::csv_columns fields_;
    detail::buffer<cell_place> places_;
    std::vector<std::uint32_t> cell_at_;  // In a row that is not in order, this gives the cell at each position.
    bool always_in_order_ = false;        // A schema declares just the header's columns, so `places_` is not needed.
    bool record_has_formula_ = false;
    std::optional<std::string> formula_column_;
    std::uint64_t dropped_ = 0;
};

}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/sink/detail/csv.ipp>
#endif
