#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <rowlens/json/detail/columns/text_source.hpp>

namespace rowlens::json::detail {

/// A reader whose engine a `column_reader` can read from.
template <class Reader>
concept reads_runs = requires(Reader& rows) {
    { engine_after_row(rows) } -> std::same_as<text_source*>;
};

/// What becomes of a run that has been appended.
enum class run_verdict : std::uint8_t {
    taken,
    wasteful,  ///< It is taken, but reading its rows would have been quicker. So the next runs are put off.
    refused,   ///< It is taken back.
};

/// What a caller asks of a run, beside having no fault.
struct run_terms {
    /// Every field of every struct takes a cell, even if it is absent. A run may have so many for each of its tokens.
    std::size_t cells_per_token = 16;
    std::size_t least_records = 1;         ///< Fewer are left to be read as rows.
    std::function<run_verdict()> judge{};  ///< If this is set, it is called once the columns hold the run.
};

/// Reads runs of JSON records straight into columns. A run is some of the records that follow the current one in the
/// batch that is already indexed.
///
/// A run is taken whole or not at all, and only if it has no fault. Any other record is left to the reader, which
/// takes it as a row; so the rows, the counts and the errors are those of reading row by row.
class column_reader {
public:
    /// `from` must outlive it.
    ROWLENS_DECL explicit column_reader(text_source& from);
    column_reader(const column_reader&) = delete;
    column_reader& operator=(const column_reader&) = delete;
    ROWLENS_DECL ~column_reader();

    /// Returns the one that `from` keeps, so that what it has learnt about the input lasts from batch to batch.
    ROWLENS_DECL static column_reader& of(text_source& from);

    /// Returns false if the schema or the rules allow no runs.
    [[nodiscard]] bool has_runs() const noexcept { return runs_ != nullptr; }

    /// Returns the positions of all the row's fields, for columns that take whole rows.
    [[nodiscard]] std::span<const std::size_t> all_fields() const noexcept { return all_fields_; }

    /// Returns whether runs can go into columns like `root`, whose children take these `fields` of the row, in this
    /// order. The other calls require that.
    [[nodiscard]] ROWLENS_DECL bool can_fill(const arrow_column& root, std::span<const std::size_t> fields) const;

    /// Returns whether `append` should be called now. If not, the caller reads one row, and then asks again.
    [[nodiscard]] ROWLENS_DECL bool is_due() noexcept;

    /// Appends up to `most` records to `root`, moves the source past them, and returns their number. The views of the
    /// current row must no longer be used. Where it returns 0, the caller reads one row.
    ROWLENS_DECL std::size_t append(arrow_column& root, std::span<const std::size_t> fields, std::size_t most,
                                    const run_terms& terms = {});

private:
    class runs;

    std::unique_ptr<runs> runs_;
    std::vector<std::size_t> all_fields_;
};

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/columns/column_reader.ipp>
#endif
