#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include <rowlens/flat/detail/batch/feeder.hpp>

namespace rowlens::detail {

/// Returns whether a `flat_batch` can hold this type, and adds its nodes to `count`. A long name would be in the JSON
/// text of every value, and so take far more memory than the records do.
inline bool suits_batches(const node& type, std::size_t& count) {
    constexpr std::size_t longest_name = 1024;
    if (++count > most_batch_columns) return false;
    return type.ignored ||
           (type.kind != type_kind::union_ && format_of(*type.declared) != formats::uuid &&
            type.declared->name.size() <= longest_name &&
            std::ranges::all_of(type.members(), [&count](const node& each) { return suits_batches(each, count); }));
}

/// Returns a sum that grows whenever converting a value adds to one of the counts.
inline std::uint64_t counted_conversions(const reader_counts& counts) noexcept {
    return counts.rounded_decimals + counts.rounded_floats + counts.lone_surrogates;
}

/// Returns false if the sink cannot take batches of these rows.
ROWLENS_DECL bool batch_feeder::find_batch(const node& row) {
    if (!*batch_ || !(*batch_)->is_for(row.type(), sink_->typed_options())) {
        if (std::size_t count = 0; !suits_batches(row, count)) return false;
        auto made = std::make_unique<flat_batch>(row.type(), sink_->typed_options());
        describe_(*made);
        *batch_ = std::move(made);
    }
    (*batch_)->records().truncate(0);
    return !(*batch_)->columns().empty() && sink_->takes(**batch_);
}

ROWLENS_DECL void batch_feeder::feed_from(json::detail::text_source& from) {
    using json::detail::run_verdict;
    json::detail::column_reader& runs = json::detail::column_reader::of(from);
    if (way_ == way::unknown) {
        way_ = runs.has_runs() ? way::runs : way::may_gather;
        if (way_ == way::runs && !find_batch(from.layout().root())) sink_ = nullptr;
    }
    if (sink_ == nullptr || way_ != way::runs) return;
    flat_batch& batch = **batch_;
    std::uint64_t conversions = 0;
    const auto make_rows = [&] {
        if (batch.is_lazy() && counted_conversions(from.counts()) != conversions) return run_verdict::refused;
        if (!batch.try_to_make_rows(sink_->most_rows())) return run_verdict::refused;
        // Converting the values of all records costs more than it gains, unless the condition keeps most of them.
        return batch.is_lazy() && 5 * batch.size() < 3 * batch.records().length ? run_verdict::wasteful
                                                                                : run_verdict::taken;
    };
    // A NULL costs a batch nearly as much as a value does, and a single row almost nothing. A value has about two
    // tokens.
    const json::detail::run_terms terms{.cells_per_token = 2, .least_records = 4, .judge = std::ref(make_rows)};
    while (sink_->most_rows() != 0 && runs.is_due()) {
        conversions = counted_conversions(from.counts());
        batch.records().truncate(0);
        if (runs.append(batch.records(), runs.all_fields(), sink_->most_rows(), terms) == 0) return;
        if (batch.size() != 0) sink_->write_batch(batch);
    }
}

ROWLENS_DECL bool batch_feeder::starts_gathering(const node& row) {
    if (way_ != way::may_gather) return way_ == way::gathers;
    way_ = way::gathers;
    if (sink_->typed_options() == nullptr || !find_batch(row)) sink_ = nullptr;
    return sink_ != nullptr;
}

/// Returns false if the record that has just been appended does not suit a batch. Its values take `weight` bytes.
ROWLENS_DECL bool batch_feeder::keep_gathered(std::size_t weight, std::size_t text_size) {
    // Values that take so much more than their text are nearly all NULL.
    if (weight > std::min(gathered_bytes, 16 * text_size)) return false;
    const flat_batch& batch = **batch_;
    const std::size_t rows = batch.rows_of_last_record();
    // No value is in more rows than its record has.
    const std::uint64_t bytes = rows * (std::uint64_t{weight} + batch.empty_row_bytes());
    if (rows == 0 || rows > sink_->most_rows() - rows_ || bytes > 8 * gathered_bytes) return false;
    attempts_.succeed();
    rows_ += rows;
    bytes_ += static_cast<std::size_t>(bytes);
    if (bytes_ >= gathered_bytes) flush();
    return true;
}

/// Drops all but the first `length` records of the batch, and gives the sink the rows of those. Always returns false.
ROWLENS_DECL bool batch_feeder::take_back(std::size_t length) {
    (*batch_)->records().truncate(length);
    flush();
    attempts_.fail();
    return false;
}

ROWLENS_DECL void batch_feeder::flush() {
    if (std::exchange(rows_, 0) == 0) return;
    bytes_ = 0;
    flat_batch& batch = **batch_;
    batch.make_rows();
    if (batch.size() != 0) sink_->write_batch(batch);
    batch.records().truncate(0);
}

}  // namespace rowlens::detail
