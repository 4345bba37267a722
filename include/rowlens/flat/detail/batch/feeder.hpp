#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include <rowlens/columns/detail/filler.hpp>
#include <rowlens/flat/detail/batch/batch.hpp>
#include <rowlens/flat/detail/batch/batch_sink.hpp>
#include <rowlens/json/detail/columns/backoff.hpp>
#include <rowlens/json/detail/columns/column_reader.hpp>
#include <rowlens/view/detail/walk_owned.hpp>

namespace rowlens::detail {

/// Gives a sink the flat rows of many records at once, where the reader, the rows and the sink all allow that.
///
/// Its caller gives the sink the rows of one record itself, then calls `feed`, and so on in turn. JSON is then read in
/// runs. For a reader that has no runs, such as that of XML, the caller may also offer each record to `gather`.
class batch_feeder {
public:
    /// It describes the rows to a new batch, and leaves that with no columns if it cannot.
    using describer = std::function<void(flat_batch&)>;

    /// `sink` may be null. `kept` holds the batch from one feeder to the next, so that its buffers are used again.
    batch_feeder(flat_batch_sink* sink, std::unique_ptr<flat_batch>& kept, describer describe) noexcept
        : sink_{sink}, batch_{&kept}, describe_{std::move(describe)} {}

    /// The views of the current row of `rows` must no longer be used.
    template <class Reader>
    void feed([[maybe_unused]] Reader& rows) {
        if (sink_ == nullptr) return;
        if constexpr (json::detail::reads_runs<Reader>) {
            if (json::detail::text_source* const from = engine_after_row(rows)) feed_from(*from);
        } else if (way_ == way::unknown) {
            way_ = way::may_gather;
        }
    }

    /// Appends `record` to a batch and returns true, where that is quicker than making its flat rows alone. If it
    /// returns false, the sink has been given all earlier rows, and the caller gives it those of `record`.
    ///
    /// Only a sink with typed columns gains by this, and no such sink must be given a row before the next has been
    /// read. The record must come from text. Other values, such as a year of five digits, may not survive being printed
    /// in a cell and read again, and so would give another result.
    template <view Record>
    bool gather(const Record& record) {
        if (sink_ == nullptr || !starts_gathering(node_of(record)) || !attempts_.is_due()) return false;
        const std::size_t length = (*batch_)->records().length;
        const std::size_t text_size = place_of(record).from().record_text().size();
        std::size_t weight = 1;
        if (text_size == 0) return take_back(length);
        try {
            arrow_losses none;
            arrow_filler filler{(*batch_)->records(), weight, none, nullptr};
            walk_value(record, filler);
        } catch (const error&) {
            return take_back(length);  // The caller meets the fault again, if it is one for flat rows too.
        }
        return keep_gathered(weight, text_size) || take_back(length);
    }

    /// Gives the sink the rows that have been gathered.
    ROWLENS_DECL void flush();

private:
    /// How records get into the batch.
    enum class way : std::uint8_t {
        unknown,     ///< No record has been fed yet.
        runs,        ///< The reader appends runs of them.
        may_gather,  ///< The reader has no runs, and no record has been offered to `gather` yet.
        gathers,
    };

    /// Rows are gathered until they take about this many bytes in the sink.
    static constexpr std::size_t gathered_bytes = std::size_t{1} << 20U;

    ROWLENS_DECL bool find_batch(const node& row);
    ROWLENS_DECL void feed_from(json::detail::text_source& from);
    ROWLENS_DECL bool starts_gathering(const node& row);
    ROWLENS_DECL bool keep_gathered(std::size_t weight, std::size_t text_size);
    ROWLENS_DECL bool take_back(std::size_t length);

    flat_batch_sink* sink_;  // This is null if there can be no batches.
    std::unique_ptr<flat_batch>* batch_;
    describer describe_;
    json::detail::backoff attempts_;
    way way_ = way::unknown;
    std::size_t rows_ = 0;  // This and the next measure what has been gathered.
    std::size_t bytes_ = 0;
};

/// Returns the side of `sink` that takes batches, or null.
template <class Sink>
flat_batch_sink* find_batch_sink([[maybe_unused]] Sink& sink) noexcept {
    if constexpr (requires { batch_sink_of(sink); }) {
        return batch_sink_of(sink);
    } else {
        return nullptr;
    }
}

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/flat/detail/batch/feeder.ipp>
#endif
