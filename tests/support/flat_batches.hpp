#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <rowlens/sink/arrow/detail/writer.hpp>

#include "support/columns.hpp"

namespace rowlens::testing {

/// Passes flat rows on to `Sink`, and batches to `batches` unless that is null. It counts both.
template <class Sink>
class counted_sink final : detail::flat_batch_sink {
public:
    counted_sink(Sink& sink, detail::flat_batch_sink* batches) : sink_{&sink}, batches_{batches} {}

    void operator()(const flat_row& row) {
        (*sink_)(row);
        ++rows;
    }

    friend detail::flat_batch_sink* batch_sink_of(counted_sink& sink) noexcept { return sink.batches(); }

    std::size_t rows = 0;
    std::size_t rows_in_batches = 0;

private:
    detail::flat_batch_sink* batches() noexcept { return batches_ != nullptr ? this : nullptr; }
    [[nodiscard]] const arrow_options* typed_options() const noexcept override { return batches_->typed_options(); }
    bool takes(const detail::flat_batch& batch) override { return batches_->takes(batch); }

    void write_batch(const detail::flat_batch& batch) override {
        batches_->write_batch(batch);
        rows += batch.size();
        rows_in_batches += batch.size();
    }

    Sink* sink_;
    detail::flat_batch_sink* batches_;
};

/// A `batch_writer` whose columns can be shown as text.
class described_columns {
public:
    described_columns(const schema& row, const arrow_options& options)
        : row_{"", row}, all_{row_, options}, writer_{row, options, std::make_unique<gathering>(all_)} {}

    detail::batch_writer& writer() noexcept { return writer_; }

    std::string finish() {
        writer_.close();
        std::string text = fmt::format("{} truncated\n", writer_.losses().truncated_timestamps);
        describe_column(all_, text);
        return text;
    }

private:
    struct gathering final : detail::column_sink {
        explicit gathering(detail::arrow_column& into) : all{&into} {}

        void write(std::shared_ptr<const detail::column_segment> rows) override {
            all->append(rows->root(), {0, rows->root().length});
        }
        void close() override {}

        detail::arrow_column* all;
    };

    member row_;
    detail::arrow_column all_;
    detail::batch_writer writer_;
};

/// Calls `read` until it ends with no error, and returns the errors.
template <class Read>
std::string errors_of(Read read) {
    for (std::string errors;;) {
        try {
            read();
            return errors;
        } catch (const error& failure) {
            errors += fmt::format("! {} @{}\n", failure.what(), failure.offset());
        }
    }
}

}  // namespace rowlens::testing
