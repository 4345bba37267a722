#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <rowlens/flat/detail/batch/batch.hpp>
#include <rowlens/flat/detail/batch/batch_sink.hpp>
#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/sink/arrow/detail/batch.hpp>
#include <rowlens/sink/arrow/detail/column_sink.hpp>

namespace rowlens::detail {

/// Gathers rows in columns, and hands those to a `column_sink` with no copy.
class batch_writer : public flat_batch_sink {
public:
    /// `sink` takes columns of `row` under `options`.
    batch_writer(const schema& row, const arrow_options& options, std::unique_ptr<column_sink> sink)
        : options_{with_segment_size(options, row)},
          batch_{row, options_},
          own_sink_{std::move(sink)},
          sink_{*own_sink_} {}

    /// A writer that only holds rows, on any thread, until they are joined to this one's. This one must outlive it.
    [[nodiscard]] std::unique_ptr<batch_writer> fork() const {
        return std::unique_ptr<batch_writer>{new batch_writer{type(), options_, sink_}};
    }

    /// Empties a fork. Its thread, which is about to read more, first helps to encode what has been read.
    void clear() noexcept {
        batch_.clear();
        sink_.help();
    }

    /// Takes the rows of a fork, after those that are here.
    void join(batch_writer& forked) {
        hand_over(batch_);
        batch_.add_losses(forked.losses());
        hand_over(forked.batch_);
    }

    [[nodiscard]] const schema& type() const noexcept { return batch_.type(); }

    /// Appends a row. It takes the same arguments as `arrow_batch::append`.
    template <class... Arguments>
    decltype(auto) write(Arguments&... arguments) {
        start_record();
        return batch_.append(arguments...);
    }

    /// The root column, to which the caller may append whole rows. It then calls `added`. The columns stay where they
    /// are, but their buffers are exchanged between such calls.
    [[nodiscard]] arrow_column& columns() {
        start_record();
        return batch_.columns();
    }

    /// A writer takes any number of rows, since `columns` makes room.
    [[nodiscard]] static std::size_t room() noexcept { return SIZE_MAX; }

    /// `bytes` is roughly what was appended to `columns()`. It has no effect on the file.
    void added(std::size_t bytes) noexcept { batch_.added(bytes); }

    /// The rows of one record stay in the batch, so that all of them can be taken back, unless they grow too large.
    void operator()(const flat_row& row) {
        if (!batch_.continues(row)) {
            start_record();
        } else if (batch_.record_weight() > most_record_bytes) [[unlikely]] {
            if (!own_sink_) throw give_up{};
            if (batch_.let_go_of(row)) hand_over(batch_);
        }
        batch_.append(row);
    }

    [[nodiscard]] const arrow_options* typed_options() const noexcept final { return &options_; }

    [[nodiscard]] bool takes(const flat_batch& rows) final {
        const std::vector<arrow_column>& own = batch_.columns().children;
        bool is_alike = own.size() == rows.columns().size();
        for (std::size_t at = 0; is_alike && at < own.size(); ++at) {
            is_alike = own[at].declared->name == rows.names()[at] && rows.columns()[at].fits(own[at]);
        }
        return is_alike;
    }

    void write_batch(const flat_batch& rows) final {
        arrow_column& root = columns();
        const std::size_t before = root.stored_bytes();
        for (std::size_t at = 0; at < root.children.size(); ++at) {
            const batch_column& from = rows.columns()[at];
            root.children[at].pad_to(root.length);
            from.append_to(root.children[at], rows.positions(from));
        }
        root.length += rows.size();
        added(root.stored_bytes() - before + rows.size());
    }

    void check(const flat_row& row) { batch_.check(row); }
    [[nodiscard]] arrow_losses losses() const noexcept { return batch_.losses(); }

    /// Writes the last rows and the file's end.
    void close() {
        hand_over(batch_);
        unless_broken([this] { sink_.close(); });
    }

private:
    static constexpr std::size_t most_record_bytes = std::size_t{4} << 20U;

    batch_writer(const schema& row, const arrow_options& options, column_sink& sink)
        : options_{options}, batch_{row, options}, sink_{sink} {}

    static std::size_t columns_in(const schema& type) noexcept {
        std::size_t count = type.members().size();
        for (const member& each : type.members()) count += columns_in(each.type);
        return count;
    }

    /// A segment should still be in the cache when it is encoded, but must outweigh the cost of visiting each column.
    static arrow_options with_segment_size(arrow_options options, const schema& row) noexcept {
        options.batch_bytes = std::clamp(columns_in(row) << 11U, std::size_t{256} << 10U, std::size_t{16} << 20U);
        return options;
    }

    void start_record() {
        if (own_sink_) {
            if (batch_.full()) hand_over(batch_);
        } else if (batch_.weight() > most_held_bytes) {
            throw give_up{};
        }
    }

    ROWLENS_OUTLINE void hand_over(arrow_batch& rows) {
        if (rows.size() == 0) return;
        unless_broken([&] {
            auto free = std::ranges::find_if(segments_, [](const auto& each) { return each.use_count() == 1; });
            if (free == segments_.end())
                free = segments_.insert(free, std::make_shared<column_segment>(type(), options_));
            rows.move_to(**free);
            sink_.write(*free);
        });
    }

    /// The rows of a segment that failed are gone, so the file must never be finished.
    template <class Work>
    void unless_broken(Work work) {
        if (std::exchange(broken_, true)) throw error{errc::io, "an earlier write to this file failed"};
        work();
        broken_ = false;
    }

    arrow_options options_;
    arrow_batch batch_;
    std::unique_ptr<column_sink> own_sink_;  // This is null in a fork.
    column_sink& sink_;
    std::vector<std::shared_ptr<column_segment>> segments_;  // Each is used again once the sink has let go of it.
    bool broken_ = false;
};

}  // namespace rowlens::detail
