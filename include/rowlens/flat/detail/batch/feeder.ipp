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

/// Returns false, and gives up the sink, if it cannot take batches of these rows.
ROWLENS_DECL bool batch_feeder::find_batch(const node& row) {
    flat_batch_sink& sink = *std::exchange(sink_, nullptr);
    if (!*batch_ || !(*batch_)->is_for(row.type(), sink.typed_options())) {
        if (std::size_t count = 0; !suits_batches(row, count)) return false;
        auto made = std::make_unique<flat_batch>(row.type(), sink.typed_options());
        describe_(*made);
        *batch_ = std::move(made);
    }
    if ((*batch_)->columns().empty() || !sink.takes(**batch_)) return false;
    (*batch_)->records().truncate(0);
    sink_ = &sink;
    return true;
}

ROWLENS_DECL void batch_feeder::feed_from(json::detail::text_source& from) {
    json::detail::column_reader& runs = json::detail::column_reader::of(from);
    if (way_ == way::unknown) way_ = runs.has_runs() && find_batch(from.layout().root()) ? way::runs : way::may_gather;
    if (way_ != way::runs) return;
    flat_batch& batch = **batch_;
    std::uint64_t conversions = 0;
    const auto make_rows = [&] {
        if (batch.is_lazy() && counted_conversions(from.counts()) != conversions) return false;
        return batch.try_to_make_rows(sink_->most_rows());
    };
    while (sink_->most_rows() != 0 && runs.is_due()) {
        conversions = counted_conversions(from.counts());
        batch.records().truncate(0);
        if (runs.append(batch.records(), runs.all_fields(), sink_->most_rows(), std::ref(make_rows)) == 0) return;
        if (batch.size() != 0) sink_->write_batch(batch);
    }
}

ROWLENS_DECL bool batch_feeder::starts_gathering(const node& row) {
    if (way_ == way::gathers) return true;
    if (sink_->typed_options() == nullptr) sink_ = nullptr;
    if (sink_ == nullptr || !find_batch(row)) return false;
    way_ = way::gathers;
    return true;
}

/// Decides on the record that has been appended after `length` others, and whose values take `weight` bytes.
ROWLENS_DECL bool batch_feeder::keep_gathered(std::size_t length, std::size_t weight) {
    flat_batch& batch = **batch_;
    const std::size_t rows = weight <= gathered_bytes ? batch.rows_of_last_record() : 0;
    // No value is in more rows than its record has.
    const std::uint64_t bytes = rows * (std::uint64_t{weight} + batch.empty_row_bytes());
    if (rows == 0 || rows > sink_->most_rows() - rows_ || bytes > 8 * gathered_bytes) {
        batch.records().truncate(length);
        flush();
        attempts_.fail();
        return false;
    }
    attempts_.succeed();
    rows_ += rows;
    bytes_ += static_cast<std::size_t>(bytes);
    if (bytes_ >= gathered_bytes) flush();
    return true;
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
