#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <rowlens/json/detail/columns/column_reader.hpp>
#include <rowlens/sink/arrow/detail/batch.hpp>

namespace rowlens::detail {

/// Gives `use` the reader's next row, and treats a row that it refuses as `on_error` says. Returns false at the end of
/// the input.
template <class Reader, class Use>
bool use_next_row(Reader& rows, Use use) {
    const auto row = rows.next();
    if (!row) return false;
    try {
        use(*row);
    } catch (const error& failure) {
        if (!failure.resumable()) throw;
        if (const auto nulls = rows.reject(failure)) use(*nulls);
    }
    return true;
}

/// Returns the positions of all fields of `row`, for a batch that takes whole rows.
inline std::vector<std::size_t> all_fields(const schema& row) {
    std::vector<std::size_t> fields(row.members().size());
    std::iota(fields.begin(), fields.end(), std::size_t{0});
    return fields;
}

/// Appends a reader's rows to an `arrow_batch` or a `batch_writer` many at a time, where the format allows that.
/// Its caller appends one row itself, which shows that the types agree, and then calls `append`, and so on in turn.
template <class Reader, class Batch>
class bulk_appender {
public:
    /// The columns of `into` take these `fields` of the reader's rows. If there are none, nothing is done in bulk.
    bulk_appender(Reader& rows, Batch& into, std::vector<std::size_t> fields)
        : rows_{&rows}, into_{&into}, fields_{std::move(fields)} {}

    /// Appends up to `most` of the next rows, for as long as `into` has room, and returns their number.
    std::size_t append([[maybe_unused]] std::size_t most = SIZE_MAX) {
        std::size_t count = 0;
        if constexpr (json::detail::reads_runs<Reader>) {
            if (!start()) return 0;
            while (count < most && engine_after_row(*rows_) != nullptr && json_->is_due()) {
                arrow_column& root = into_->columns();
                const std::size_t wanted = std::min(most - count, into_->room());
                if (wanted == 0) break;
                const std::size_t before = root.stored_bytes();
                const std::size_t appended = json_->append(root, fields_, wanted);
                into_->added(root.stored_bytes() - before + appended);
                count += appended;
                if (appended == 0) break;
            }
        }
        return count;
    }

private:
    /// Returns whether `json_` is set and suits the columns.
    bool start() {
        if (json_ != nullptr || fields_.empty()) return json_ != nullptr;
        json::detail::text_source* const from = engine_after_row(*rows_);
        if (from == nullptr) return false;
        json::detail::column_reader& found = json::detail::column_reader::of(*from);
        if (found.can_fill(into_->columns(), fields_)) {
            json_ = &found;
        } else {
            fields_.clear();
        }
        return json_ != nullptr;
    }

    Reader* rows_;
    Batch* into_;
    std::vector<std::size_t> fields_;
    json::detail::column_reader* json_ = nullptr;
};

/// Appends whole rows to `into` until `is_done()`, with `append(row)` for those that are not taken in bulk. Returns
/// false if the reader has come to its end.
template <class Reader, class Batch, class Append, class IsDone>
bool append_whole_rows(Reader& rows, Batch& into, Append append, IsDone is_done) {
    bulk_appender bulk{rows, into, all_fields(into.type())};
    bool types_agree = false;
    const auto append_checked = [&](const auto& row) {
        append(row);
        types_agree = true;
    };
    while (!is_done()) {
        if (!use_next_row(rows, append_checked)) return false;
        if (types_agree) bulk.append();
    }
    return true;
}

}  // namespace rowlens::detail
