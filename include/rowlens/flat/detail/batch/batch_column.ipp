#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <rowlens/columns/detail/take.hpp>
#include <rowlens/flat/detail/batch/batch_column.hpp>
#include <rowlens/flat/detail/cells.hpp>

namespace rowlens::detail {

ROWLENS_DECL type_kind batch_column::kind() const noexcept {
    if (has_ != content::values) return has_ == content::positions ? type_kind::int32 : type_kind::string;
    return nested_ ? type_kind::json : from_->type().kind;
}

ROWLENS_DECL bool batch_column::fits(const arrow_column& column) const {
    if (has_ == content::values) return stores_alike(column, from_->column());
    return column.kind == kind() && column.nullable && !column.is_uuid;
}

ROWLENS_DECL void batch_column::prepare(bool as_text) {
    if (has_ == content::positions) {
        count_elements(as_text);
    } else if (nested_ && (as_text || has_ == content::json_text)) {
        text_ = nested_->print({.before = {}, .after = {}, .null = {}});
    } else if (as_text) {
        text_ = store_.of_scalars(*from_);
    }
}

ROWLENS_DECL void batch_column::count_elements(bool as_text) {
    const std::size_t count = from_->inner(from_->size()).begin;
    // Each element first gets the start of its array, or 0 unless it is the first. No branch depends on the sizes.
    std::int32_t* const numbers = numbers_.room(count + column_slack / sizeof(std::int32_t));
    std::fill_n(numbers, count + column_slack / sizeof(std::int32_t), 0);
    const std::int32_t* const starts = from_->column().values.offsets.data();
    for (std::size_t array = 0; array <= from_->size(); ++array) numbers[starts[array]] = starts[array];
    for (std::int32_t at = 0, start = 0; at <= static_cast<std::int32_t>(count); ++at) {
        start = std::max(start, numbers[at]);
        numbers[at] = at - start;
    }
    std::uint8_t* const present = present_.room(count + 1);
    std::memset(present, 1, count);
    present[count] = 0;
    if (!as_text) return;
    constexpr std::size_t most_digits = 10;
    text_ = store_.print(count + 1, count * most_digits, [=](char* out, std::size_t position) {
        return position != count ? write_unsigned(out, static_cast<std::uint64_t>(numbers[position])) : out;
    });
}

ROWLENS_DECL flat_cell batch_column::cell_at(std::size_t position) const noexcept {
    if (present()[position] == 0) return {};
    flat_cell cell = cell_of_printed(kind(), text_[position]);
    if (nested_) cell.form = cell_form::plain;
    return cell;
}

ROWLENS_DECL void batch_column::append_to(arrow_column& column, std::span<const std::uint32_t> positions) const {
    if (has_ == content::values) return column_taker::append(column, *from_, positions);
    const char* const data = has_ == content::positions ? reinterpret_cast<const char*>(numbers_.data()) : text_.text;
    column_taker::append_scalars(column, {data, text_.offsets, present()}, positions);
}

}  // namespace rowlens::detail
