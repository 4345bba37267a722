#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/flat/detail/columns.hpp>
#include <rowlens/flat/detail/select_item.hpp>
#include <rowlens/flat/options.hpp>

namespace rowlens::detail {

/// Applies `select` and `hidden` to flat rows: it picks, orders and renames their cells.
class row_selection {
public:
    ROWLENS_DECL explicit row_selection(const flat_options& options);

    /// The result lasts until the next call. Throws `errc::usage` if two columns would get one name.
    [[nodiscard]] ROWLENS_DECL flat_row of(const flat_row& row);

    /// The columns that rows with the columns `declared` are given, in order. They last until the next call of either.
    [[nodiscard]] ROWLENS_DECL std::vector<flat_column> columns_of(std::span<const flat_column> declared);

    /// Returns the id of the declared column that gives the column at this position of `columns_of`.
    [[nodiscard]] std::uint32_t source_of(std::size_t position) const noexcept { return outputs_[position].source; }

    /// Puts columns that `of` has given in the order of the list. A name that gave none is a column with no type, which
    /// lasts as long as this object.
    [[nodiscard]] ROWLENS_DECL std::vector<flat_column> in_order(std::span<const flat_column> given) const;

private:
    /// A column of the result, the position in the list of the item that gives it, and the id of its source.
    struct output {
        const flat_column* column;
        std::uint32_t rank;
        std::uint32_t source;
    };

    struct sorted_cell {
        std::uint32_t rank;
        std::uint32_t place_in_row;
        std::uint32_t cell;
    };

    [[nodiscard]] ROWLENS_DECL bool takes(const select_item& item, std::string_view name,
                                          std::string_view column) const;
    /// Returns the part of `outputs_` that it has added for `source`.
    ROWLENS_DECL cell_run add_outputs(const flat_column& source);
    ROWLENS_DECL void forget_outputs();
    ROWLENS_DECL void take(const record_cells& record);

    std::vector<select_item> items_;
    std::vector<std::string> hidden_;
    std::string separator_;
    column_table columns_;
    std::vector<output> outputs_;
    column_cache<cell_run> outputs_of_;

    // These describe the latest record.
    record_watch watch_;
    buffer<flat_cell> cells_;
    buffer<std::uint32_t> ranks_;   // The rank of each of `cells_`.
    buffer<std::uint32_t> before_;  // For each of the record's cells, how many of `cells_` come from earlier ones.
    record_cells shown_;

    buffer<sorted_cell> order_;
    buffer<cell_run> runs_;
};

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/flat/detail/selection.ipp>
#endif
