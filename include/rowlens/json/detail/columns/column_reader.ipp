#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include <rowlens/json/detail/columns/backoff.hpp>
#include <rowlens/json/detail/columns/column_binder.hpp>
#include <rowlens/json/detail/columns/column_reader.hpp>
#include <rowlens/view/special_columns.hpp>

namespace rowlens::json::detail {

class column_reader::runs {
public:
    explicit runs(text_source& from) : from_{from}, binder_{from} {}

    /// Returns false for a very wide table, and where a column's value depends on the record as a whole, or the rules
    /// look at every member.
    static bool suit(text_source& from) {
        const dialect& rules = from.keys().prepared().rules();
        return from.layout().nodes().size() <= rowlens::detail::most_batch_columns &&
               rules.unknown == on_unknown::ignore && !rules.finite_only &&
               std::ranges::none_of(from.layout().root().members(), [](const node& column) {
                   const std::string_view name = column.declared->name;
                   return column.supplied && !column.ignored && (name == record_column_name || name == key_column_name);
               });
    }

    /// Returns whether each field is among `fields` exactly once, unless reading it can report nothing. A reader may
    /// have to judge a field that no column takes, and the binder uses up a field's tokens.
    [[nodiscard]] bool converts_all(std::span<const std::size_t> fields) const {
        const node& row = from_.layout().root();
        std::vector<std::size_t> uses(row.size);
        for (const std::size_t field : fields) ++uses[field];
        for (std::size_t field = 0; field < row.size; ++field) {
            const node& type = row.children[field];
            const bool is_harmless = type.ignored || (type.supplied && type.kind == type_kind::string);
            if (uses[field] != 1 && !is_harmless) return false;
        }
        return true;
    }

    /// Until some key has matched a column, records are read as rows, since only the binder notes their keys.
    bool is_due() noexcept {
        const scanner& records = from_.records();
        return (records.in_run() || records.in_run_of_split()) && !from_.keys().is_watching() && attempts_.is_due();
    }

    std::size_t append(arrow_column& root, std::span<const std::size_t> fields, std::size_t most,
                       const run_terms& terms) {
        record_loader& loader = from_.records().loader();
        const std::uint32_t current = loader.row();
        if (!list_records(std::min(most, length_))) return 0;
        if (records_.size() < terms.least_records) records_.clear();
        run_verdict verdict = run_verdict::refused;
        while (!records_.empty() && (verdict = try_append(root, fields, terms)) == run_verdict::refused) shorten_run();
        loader.go_back_to(records_.empty() ? current : records_.back());
        from_.move_on(records_.size());
        from_.counts().rows += records_.size();
        if (verdict == run_verdict::wasteful) {
            attempts_.fail();
            length_ = shortest;
        } else {
            if (records_.size() >= shortest / 2) attempts_.succeed();
            length_ = std::min(length_ + records_.size(), longest);
        }
        return records_.size();
    }

private:
    // A run is about as long as the last ones went without a fault, so that dirty input wastes little work.
    static constexpr std::size_t shortest = 8;
    static constexpr std::size_t longest = 512;

    /// The work space is many times a record's size, so a larger record is read as a row.
    static constexpr std::size_t largest_batch = std::size_t{1} << 20U;

    /// Moves the loader past the next records, and lists those that have enough text around them to be read in bulk.
    /// Returns whether it has moved.
    bool list_records(std::size_t most) {
        scanner& records = from_.records();
        const input_cursor& input = records.loader().input();
        const index& batch = from_.tree().indexed();
        records_.clear();
        if (batch.text.size() > largest_batch) return false;
        for (std::uint32_t row = 0;
             records_.size() < most && records.loader().take_next_object(records.in_list(), row);) {
            const std::uint32_t after = batch.ends[row];
            if (batch.positions[row] < key_order::reach || after >= batch.limit ||
                batch.positions[after] + value_overread > batch.text.size()) {
                return true;
            }
            // The scanner refuses such a record when it comes to it.
            if (records.in_run_of_split() && input.spans_lines(input.end)) return true;
            records_.push_back(row);
        }
        return !records_.empty();
    }

    run_verdict try_append(arrow_column& root, std::span<const std::size_t> fields, const run_terms& terms) {
        const std::size_t length = root.length;
        counts_ = from_.counts();
        from_.move_on(0);
        const bool is_whole =
            from_.holding_faults([&] { return binder_.append_records(records_, fields, root, terms.cells_per_token); });
        if (is_whole && !has_first_rounded()) {
            const run_verdict verdict = terms.judge ? terms.judge() : run_verdict::taken;
            if (verdict != run_verdict::refused) return verdict;
        }
        stopped_at_ = is_whole ? 0 : binder_.stopped_at();
        root.truncate(length);
        from_.counts() = counts_;
        from_.tree().renew_stamps();  // What is read again must be counted again.
        return run_verdict::refused;
    }

    /// The counts name the field of the first number that was rounded, and only the order of rows tells which that is.
    [[nodiscard]] bool has_first_rounded() const noexcept {
        const reader_counts& now = from_.counts();
        return (counts_.rounded_decimals == 0 && now.rounded_decimals != 0) ||
               (counts_.rounded_floats == 0 && now.rounded_floats != 0);
    }

    /// Keeps the records before the one at fault, if they are enough to be worth another try.
    void shorten_run() {
        const auto after = std::ranges::upper_bound(records_, stopped_at_);
        records_.erase(after == records_.begin() ? after : after - 1, records_.end());
        length_ = shortest;
        if (records_.size() >= shortest / 2) return;
        records_.clear();
        attempts_.fail();
    }

    text_source& from_;
    column_binder binder_;
    backoff attempts_;
    std::size_t length_ = longest;
    std::vector<std::uint32_t> records_;  // Their opening tokens.
    reader_counts counts_;                // These are the counts from before the run.
    std::uint32_t stopped_at_ = 0;        // This is the value that made the last try fail, or 0 if no one value did.
};

ROWLENS_DECL column_reader::column_reader(text_source& from) : all_fields_(from.layout().root().size) {
    std::iota(all_fields_.begin(), all_fields_.end(), std::size_t{0});
    if (runs::suit(from)) runs_ = std::make_unique<runs>(from);
}

ROWLENS_DECL column_reader::~column_reader() = default;

ROWLENS_DECL column_reader& column_reader::of(text_source& from) {
    if (!from.columns()) from.columns() = std::make_shared<column_reader>(from);
    return *from.columns();
}

ROWLENS_DECL bool column_reader::can_fill(const arrow_column& root, std::span<const std::size_t> fields) const {
    return runs_ && runs_->converts_all(fields) && column_binder::suits(root);
}

ROWLENS_DECL bool column_reader::is_due() noexcept { return runs_->is_due(); }

ROWLENS_DECL std::size_t column_reader::append(arrow_column& root, std::span<const std::size_t> fields,
                                               std::size_t most, const run_terms& terms) {
    return runs_->append(root, fields, most, terms);
}

}  // namespace rowlens::json::detail
