#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <rowlens/flat/detail/batch/batch_column.hpp>
#include <rowlens/flat/detail/batch/row_levels.hpp>
#include <rowlens/flat/detail/where.hpp>

namespace rowlens::detail {

/// The flat rows of a run of records, made a column at a time.
///
/// A flattener or a projection first describes its rows: their levels, their columns and their condition. Then, for
/// each run, a reader appends to `records()`, the rows are made, and a sink reads them.
class flat_batch {
public:
    /// `row` is the reader's schema, which has no union and no uuid. `typed` has the options of the sink's columns,
    /// and is null if the sink prints text.
    ROWLENS_DECL flat_batch(const schema& row, const arrow_options* typed);
    flat_batch(const flat_batch&) = delete;
    flat_batch& operator=(const flat_batch&) = delete;

    /// Returns whether it was made with these arguments, as far as they matter.
    [[nodiscard]] ROWLENS_DECL bool is_for(const schema& row, const arrow_options* typed) const noexcept;

    // These describe the rows.

    [[nodiscard]] const column_view& root() const noexcept { return view_; }
    [[nodiscard]] row_levels& levels() noexcept { return levels_; }
    ROWLENS_DECL void add_column(std::string name, batch_column column);

    /// `tested` has a column for each of the condition's names.
    ROWLENS_DECL void set_condition(condition test, std::vector<batch_column> tested);

    /// Sets the most rows that one record may have.
    void set_max_rows(std::size_t count) noexcept { max_rows_ = count; }

    /// Says that reading row by row would convert only some values of `records()`.
    void set_lazy() noexcept { is_lazy_ = true; }
    [[nodiscard]] bool is_lazy() const noexcept { return is_lazy_; }

    // These make the rows of a run.

    [[nodiscard]] arrow_column& records() noexcept { return records_; }

    /// Returns false if the records are better read one by one. That is so if they give more than `most` rows, or
    /// take too much memory, or if one of them is past `set_max_rows`.
    ROWLENS_DECL bool try_to_make_rows(std::size_t most);

    /// Returns the rows that the last record gives before the condition, or 0 if it is past `set_max_rows` or has more
    /// than a batch should hold.
    [[nodiscard]] ROWLENS_DECL std::size_t rows_of_last_record() const;

    /// Makes the rows with no check. The caller has kept the records within the limits, by `rows_of_last_record`.
    ROWLENS_DECL void make_rows();

    /// Returns about the bytes that a sink needs for a row, beside its values.
    [[nodiscard]] std::size_t empty_row_bytes() const noexcept { return empty_row_bytes_; }

    // A sink reads these.

    [[nodiscard]] std::size_t size() const noexcept { return levels_.size(); }
    [[nodiscard]] std::span<const std::string> names() const noexcept { return names_; }
    [[nodiscard]] std::span<const batch_column> columns() const noexcept { return columns_; }

    /// Returns, for each row, the position of its value among those of `column`.
    [[nodiscard]] std::span<const std::uint32_t> positions(const batch_column& column) const noexcept {
        return levels_.positions(column.level());
    }

private:
    /// This is about the most that the rows of a run may take in a sink.
    static constexpr std::size_t most_bytes = std::size_t{16} << 20U;

    ROWLENS_DECL static bool prepare(std::span<batch_column> columns, bool as_text, std::size_t& bytes,
                                     std::size_t most);
    ROWLENS_DECL void apply_condition();

    std::optional<time_unit> unit_;  // This is set if the sink has typed columns.
    plan plan_;
    arrow_column records_;
    column_view view_;
    row_levels levels_;
    std::vector<std::string> names_;
    std::vector<batch_column> columns_;
    std::size_t empty_row_bytes_ = 1;
    std::size_t max_rows_ = SIZE_MAX;
    bool is_lazy_ = false;
    std::optional<condition> test_;
    std::vector<batch_column> tested_;
    buffer<std::uint32_t> kept_;
};

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/flat/detail/batch/batch.ipp>
#endif
