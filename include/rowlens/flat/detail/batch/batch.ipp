#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <rowlens/flat/detail/batch/batch.hpp>

namespace rowlens::detail {

ROWLENS_DECL flat_batch::flat_batch(const schema& row, const arrow_options* typed)
    : unit_{typed != nullptr ? std::optional{typed->timestamp_unit} : std::nullopt},
      plan_{row},
      records_{*plan_.root().declared, {.timestamp_unit = unit_.value_or(time_unit{}), .all_nullable = true}},
      view_{plan_.root(), records_} {
    if (!unit_) records_.store_as_text();
}

ROWLENS_DECL bool flat_batch::is_for(const schema& row, const arrow_options* typed) const noexcept {
    return plan_.root().type().members().data() == row.members().data() &&
           (typed != nullptr ? unit_ == typed->timestamp_unit : !unit_);
}

ROWLENS_DECL void flat_batch::add_column(std::string name, batch_column column) {
    empty_row_bytes_ += name.size() + null_weight;
    names_.push_back(std::move(name));
    columns_.push_back(std::move(column));
}

ROWLENS_DECL void flat_batch::set_condition(condition test, std::vector<batch_column> tested) {
    test_.emplace(std::move(test));
    tested_ = std::move(tested);
}

ROWLENS_DECL bool flat_batch::try_to_make_rows(std::size_t most) {
    view_.prepare();
    if (!levels_.expand(records_.length, most_bytes / empty_row_bytes_)) return false;
    // No value is in more rows than its record has.
    const std::size_t repeats = levels_.most_of_one_record();
    std::size_t bytes = records_.stored_bytes();
    if (repeats > max_rows_ || !prepare(tested_, true, bytes, most_bytes / repeats)) return false;
    if (test_) apply_condition();
    return size() <= most && prepare(columns_, !unit_, bytes, most_bytes / repeats);
}

ROWLENS_DECL std::size_t flat_batch::rows_of_last_record() const {
    const std::size_t most = std::min(max_rows_, most_bytes / empty_row_bytes_);
    const std::uint64_t rows = levels_.count_rows(row_levels::of_records, records_.length - 1, most + 1);
    return rows <= most ? static_cast<std::size_t>(rows) : 0;
}

ROWLENS_DECL void flat_batch::make_rows() {
    view_.prepare();
    levels_.expand(records_.length, SIZE_MAX);
    for (batch_column& column : tested_) column.prepare(true);
    if (test_) apply_condition();
    for (batch_column& column : columns_) column.prepare(!unit_);
}

/// Adds what the columns take to `bytes`, and returns false as soon as that is past `most`.
ROWLENS_DECL bool flat_batch::prepare(std::span<batch_column> columns, bool as_text, std::size_t& bytes,
                                      std::size_t most) {
    for (batch_column& column : columns) {
        if (bytes > most || column.most_json_bytes() > 2 * most_bytes) return false;
        column.prepare(as_text);
        bytes += column.added_bytes();
    }
    return bytes <= most;
}

ROWLENS_DECL void flat_batch::apply_condition() {
    std::uint32_t* const first = kept_.room(size());
    std::uint32_t* last = first;
    std::uint32_t row = 0;
    const auto value_of = [&](std::size_t name) { return tested_[name].cell_at(positions(tested_[name])[row]); };
    for (; row < size(); ++row) {
        *last = row;
        last += test_->holds(value_of) ? 1 : 0;
    }
    levels_.keep({first, last});
}

}  // namespace rowlens::detail
