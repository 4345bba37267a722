#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <rowlens/flat/detail/batch/batch_sink.hpp>
#include <rowlens/flat/detail/columns.hpp>
#include <rowlens/flat/detail/json_text.hpp>
#include <rowlens/sink/detail/batch_printer.hpp>
#include <rowlens/sink/detail/formatted_cells.hpp>
#include <rowlens/sink/output.hpp>

namespace rowlens {

/// A sink that prints each flat row as one JSON object on a line. Absent columns are left out.
class jsonl_writer : private detail::flat_batch_sink {
public:
    explicit jsonl_writer(text_output output) : out_{std::move(output)} {}

    void operator()(const flat_row& row) {
        const auto& [record, runs] = detail::parts_of(row);
        if (!cells_.holds(*record)) {
            if (keys_.follow(*record)) key_text_.clear();
            cells_.format(*record, [this](detail::text_buffer& out, const flat_cell& cell) { format(out, cell); });
        }
        out_.push_back('{');
        for (const detail::cell_run run : runs) out_.append(cells_.of(run));
        detail::close_json(out_, '}');
        out_.push_back('\n');
        out_.end_row();
    }

    /// Sends on what is buffered. The destructor does so too, but cannot report a failure.
    void flush() { out_.flush(); }

    /// Returns the text that has not been sent on yet.
    friend detail::pending_text& pending_text_of(jsonl_writer& writer) noexcept { return writer.out_; }

    /// A derived class gets no batches, since it may have a call operator of its own.
    template <std::same_as<jsonl_writer> Writer>
    friend detail::flat_batch_sink* batch_sink_of(Writer& writer) noexcept {
        return writer.as_batch_sink();
    }

private:
    /// Where `"name":` is in `key_text_`.
    struct key_place {
        std::size_t begin;
        std::size_t size;
    };

    ROWLENS_INLINE void format(detail::text_buffer& out, const flat_cell& cell) {
        const key_place key = keys_.get(*cell.column, [this](const flat_column& column) {
            const std::size_t begin = key_text_.size();
            detail::append_json_key(key_text_, column.name);
            return key_place{begin, key_text_.size() - begin};
        });
        out.append({key_text_.data() + key.begin, key.size});
        detail::append_json(out, cell);
        out.push_back(',');
    }

    detail::flat_batch_sink* as_batch_sink() noexcept { return this; }
    [[nodiscard]] bool takes(const detail::flat_batch& /*batch*/) final { return true; }

    void write_batch(const detail::flat_batch& batch) final {
        framers_.resize(batch.columns().size());
        batches_.print(batch, {"{", ',', 1, "}\n"}, out_, [&](std::size_t index) {
            const detail::batch_column& column = batch.columns()[index];
            batch_key_.clear();
            detail::append_json_key(batch_key_, batch.names()[index]);
            return framers_[index].scalars(column.text(), column.present(), column.kind(), {batch_key_.view(), {}});
        });
    }

    detail::pending_text out_;
    detail::column_cache<key_place> keys_;
    detail::text_buffer key_text_;
    detail::formatted_cells cells_;
    detail::batch_printer batches_;
    detail::text_buffer batch_key_;
    std::vector<detail::json_framer> framers_;
};

}  // namespace rowlens
