#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <rowlens/core/error.hpp>
#include <rowlens/schema/schema.hpp>

// Columns whose values a reader makes itself.
namespace rowlens {

/// Under `on_unknown::keep`, the `json` column of this name gathers the members that the schema lacks.
inline constexpr std::string_view unknown_column_name = "$unknown";

/// A `supplied` column of this name holds the record's number in its input, from 1. Bad records are numbered too.
inline constexpr std::string_view record_column_name = "$record";

/// A `supplied` column of this name holds the record's key, where the path to the records ends in `*`.
inline constexpr std::string_view key_column_name = "$key";

/// Returns the struct `row` with a last column `$unknown`, unless it has that column already.
ROWLENS_DECL schema with_unknown_column(const schema& row);

namespace detail {

/// Returns the columns that a row by position has: all but the last ones whose values are not in the record.
inline std::span<const member> stored_columns(const schema& row) noexcept {
    std::span<const member> columns = row.members();
    while (!columns.empty() && (columns.back().supplied || columns.back().name == unknown_column_name)) {
        columns = columns.first(columns.size() - 1);
    }
    return columns;
}

/// Returns the position of the column that `on_unknown::keep` fills, and throws `errc::usage` if `row` has none.
std::size_t unknown_column_of(const schema& row);

}  // namespace detail

}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/view/detail/special_columns.ipp>
#endif
