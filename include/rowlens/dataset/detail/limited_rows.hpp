#pragma once

#include <algorithm>
#include <cstddef>

#include <rowlens/dataset/detail/readers.hpp>
#include <rowlens/flat/detail/batch/batch.hpp>
#include <rowlens/flat/detail/batch/batch_sink.hpp>

namespace rowlens::detail {

/// Passes batches of flat rows on, and takes their rows off `left`. No batch takes the last of them, so that reading
/// stops at the record that has the last row.
class limited_batches final : public flat_batch_sink {
public:
    /// `into` may be null.
    limited_batches(flat_batch_sink* into, std::size_t& left) noexcept : into_{into}, left_{&left} {}

    /// Returns this sink, or null if it has nothing to pass batches to.
    [[nodiscard]] flat_batch_sink* get() noexcept { return into_ != nullptr ? this : nullptr; }

    [[nodiscard]] const arrow_options* typed_options() const noexcept override { return into_->typed_options(); }
    [[nodiscard]] bool takes(const flat_batch& batch) override { return into_->takes(batch); }
    [[nodiscard]] std::size_t most_rows() const noexcept override {
        return std::min(*left_ == 0 ? 0 : *left_ - 1, into_->most_rows());
    }

    void write_batch(const flat_batch& batch) override {
        into_->write_batch(batch);
        *left_ -= batch.size();
    }

private:
    flat_batch_sink* into_;
    std::size_t* left_;
};

/// Passes flat rows on, and takes them off `left`.
class limited_rows {
public:
    /// Thrown after the last row that is wanted, which may be in the middle of a record.
    struct reached {};

    limited_rows(flat_rows& into, std::size_t& left) noexcept
        : into_{&into}, left_{&left}, batches_{into.batches(), left} {}

    void operator()(const flat_row& row) {
        if (record_.moved_to(*parts_of(row).record)) left_before_record_ = *left_;
        try {
            (*into_)(row);
        } catch (const error&) {
            *left_ = left_before_record_;  // A sink that refuses a row takes back the record's earlier rows.
            throw;
        }
        if (--*left_ == 0) throw reached{};
    }

    friend flat_batch_sink* batch_sink_of(limited_rows& rows) noexcept { return rows.batches_.get(); }

private:
    flat_rows* into_;
    std::size_t* left_;
    limited_batches batches_;
    std::size_t left_before_record_ = 0;
    record_watch record_;
};

}  // namespace rowlens::detail
