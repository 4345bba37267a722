#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <fmt/ranges.h>

#include <rowlens/sink/arrow/detail/bulk.hpp>

namespace rowlens::testing {

/// What a reader has given to a batch of columns.
struct filled_columns {
    std::string text;  ///< The errors in their order, the counts, and all that each column holds.
    std::size_t rows = 0;
    std::size_t rows_in_bulk = 0;
};

inline void describe_column(detail::arrow_column& column, std::string& out) {
    const auto& [data, offsets] = column.values;
    out += fmt::format("{}: {} values, NULL at {}, offsets {}\n", column.declared->name, column.length,
                       std::span{column.nulls.data(), column.nulls.size()}, std::span{offsets.data(), offsets.size()});
    out += data.view();
    out += '\n';
    for (detail::arrow_column& child : column.children) {
        if (column.has_fields() && !child.declared->ignored) child.pad_to(column.length);
        describe_column(child, out);
    }
}

inline std::string describe_counts(const reader_counts& counts) {
    return fmt::format("counts {} {} {} {} {} {} {} {} {} {} {}, first rounded in `{}` and `{}`\n", counts.rows,
                       counts.skipped, counts.null_rows, counts.rows_with_nulled, counts.bytes_passed_over,
                       counts.invalid_utf8, counts.lone_surrogates, counts.rounded_decimals, counts.rounded_floats,
                       counts.matched_key, counts.unmatched_keys, counts.first_rounded_decimal,
                       counts.first_rounded_float);
}

/// Reads all that `rows` has left, going on after each error: row by row, or with runs of up to `run` rows between.
template <class Reader>
filled_columns fill_columns(Reader& rows, const schema& row, std::size_t run, const arrow_options& options) {
    filled_columns made;
    detail::arrow_batch batch{row, options};
    detail::bulk_appender bulk{rows, batch, detail::all_fields(row)};
    for (bool more = true; more;) {
        try {
            more = detail::use_next_row(rows, [&](const auto& each) { batch.append(each); });
            if (more) made.rows_in_bulk += bulk.append(run);
        } catch (const error& failure) {
            made.text += fmt::format("! {} @{} after {} rows\n", failure.what(), failure.offset(), batch.size());
        }
    }
    made.rows = batch.size();
    made.text += describe_counts(rows.counts()) + fmt::format("{} truncated\n", batch.losses().truncated_timestamps);
    describe_column(batch.columns(), made.text);
    return made;
}

}  // namespace rowlens::testing
