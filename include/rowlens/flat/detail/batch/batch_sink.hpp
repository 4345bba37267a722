#pragma once

#include <cstddef>
#include <cstdint>

#include <rowlens/columns/options.hpp>

namespace rowlens::detail {

class flat_batch;

/// The side of a sink of flat rows that takes many at once. The result must be that of taking them one by one.
///
/// A sink that has one offers it through a friend `batch_sink_of(sink)`, which returns a pointer that may be null.
class flat_batch_sink {
public:
    virtual ~flat_batch_sink() = default;

    /// Returns the options of the sink's own columns, or null if it prints text.
    [[nodiscard]] virtual const arrow_options* typed_options() const noexcept { return nullptr; }

    /// Returns whether it can `write` batches with these columns. The batch has no rows yet.
    [[nodiscard]] virtual bool takes(const flat_batch& batch) = 0;

    /// Returns the most rows that the next batch may have.
    [[nodiscard]] virtual std::size_t most_rows() const noexcept { return SIZE_MAX; }

    virtual void write_batch(const flat_batch& batch) = 0;
};

}  // namespace rowlens::detail
