#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include <rowlens/flat/detail/batch/batch.hpp>
#include <rowlens/flat/detail/batch/batch_sink.hpp>
#include <rowlens/json/detail/columns/column_reader.hpp>

namespace rowlens::detail {

/// Gives a sink the flat rows of whole runs of records, where the reader, the rows and the sink all allow that.
/// Its caller gives the sink the rows of one record itself, then calls `feed`, and so on in turn.
class batch_feeder {
public:
    /// It describes the rows to a new batch, and leaves that with no columns if it cannot.
    using describer = std::function<void(flat_batch&)>;

    /// `sink` may be null. `kept` holds the batch from one feeder to the next, so that its buffers are used again.
    batch_feeder(flat_batch_sink* sink, std::unique_ptr<flat_batch>& kept, describer describe) noexcept
        : sink_{sink}, batch_{&kept}, describe_{std::move(describe)} {}

    /// The current row of `rows` ends its life.
    template <class Reader>
    void feed([[maybe_unused]] Reader& rows) {
        if constexpr (json::detail::reads_runs<Reader>) {
            if (sink_ == nullptr) return;
            if (json::detail::text_source* const from = engine_after_row(rows)) feed_from(*from);
        }
    }

private:
    ROWLENS_DECL void feed_from(json::detail::text_source& from);
    ROWLENS_DECL bool start(json::detail::text_source& from);

    flat_batch_sink* sink_;  // This is null if there can be no batches.
    std::unique_ptr<flat_batch>* batch_;
    describer describe_;
    json::detail::column_reader* runs_ = nullptr;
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
