#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <rowlens/flat/detail/batch/feeder.hpp>

namespace rowlens::detail {

/// Returns whether a `column_view` can read columns of this type.
inline bool can_be_viewed(const node& type) {
    return type.ignored || (type.kind != type_kind::union_ && format_of(*type.declared) != formats::uuid &&
                            std::ranges::all_of(type.members(), can_be_viewed));
}

/// Returns a sum that grows whenever converting a value adds to one of the counts.
inline std::uint64_t counted_conversions(const reader_counts& counts) noexcept {
    return counts.rounded_decimals + counts.rounded_floats + counts.lone_surrogates;
}

ROWLENS_DECL bool batch_feeder::start(json::detail::text_source& from) {
    json::detail::column_reader& runs = json::detail::column_reader::of(from);
    if (!runs.has_runs() || !can_be_viewed(from.layout().root())) return false;
    const arrow_options* const options = sink_->typed_options();
    const schema& row = from.layout().root().type();
    if (!*batch_ || !(*batch_)->is_for(row, options)) {
        auto made = std::make_unique<flat_batch>(row, options);
        describe_(*made);
        *batch_ = std::move(made);
    }
    flat_batch& batch = **batch_;
    if (batch.columns().empty() || !runs.can_fill(batch.records(), runs.all_fields()) || !sink_->takes(batch)) {
        return false;
    }
    runs_ = &runs;
    return true;
}

ROWLENS_DECL void batch_feeder::feed_from(json::detail::text_source& from) {
    if (runs_ == nullptr && !start(from)) {
        sink_ = nullptr;
        return;
    }
    flat_batch& batch = **batch_;
    std::uint64_t conversions = 0;
    const auto make_rows = [&] {
        if (batch.is_lazy() && counted_conversions(from.counts()) != conversions) return false;
        return batch.make_rows(sink_->most_rows());
    };
    while (sink_->most_rows() != 0 && runs_->is_due()) {
        conversions = counted_conversions(from.counts());
        batch.records().truncate(0);
        if (runs_->append(batch.records(), runs_->all_fields(), sink_->most_rows(), std::ref(make_rows)) == 0) return;
        if (batch.size() != 0) sink_->write_batch(batch);
    }
}

}  // namespace rowlens::detail
