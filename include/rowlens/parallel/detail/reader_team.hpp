#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <rowlens/parallel/detail/idle_pool.hpp>
#include <rowlens/parallel/detail/ordered_run.hpp>
#include <rowlens/view/policy.hpp>

namespace rowlens::io::detail {

/// The bad records of a speculative read, until it is committed.
class held_bad_records {
public:
    /// Replaces `handler`, if there is one, with one that holds the records here. This object must not move afterwards.
    void intercept(bad_record_handler& handler) {
        if (!handler) return;
        handler_ =
            std::exchange(handler, [this](const bad_record& each) { held_.emplace_back(each.reason, each.text); });
    }

    void clear() noexcept { held_.clear(); }

    /// Takes the records of `other`, which must outlive the next `pass_on`, in place of its own.
    void take_from(held_bad_records& other) noexcept {
        held_.swap(other.held_);
        origin_ = &other;
    }

    void pass_on() const {
        for (const auto& [reason, text] : held_) origin_->handler_({reason, text});
    }

private:
    bad_record_handler handler_;
    const held_bad_records* origin_ = this;  // Its handler takes the records.
    std::vector<std::pair<error, std::string>> held_;
};

/// Which threads may call the function that makes a team's readers.
enum class reader_making : bool { on_own_thread, on_any_thread };

/// Readers that share the work on one input after another.
///
/// A `Task` has these members:
/// - `bool read(Reader&)` takes the reader's rows, and returns false if it wants no more.
/// - `fork()` returns a `std::unique_ptr` to a task that holds its results back, and `clear()` drops those results.
/// - `bool join(Task& forked)` adds them to this task's own, or returns false if they must be read again in order.
template <class Reader, class Task>
class reader_team final : ordered_work {
public:
    /// `task` must outlive it.
    reader_team(std::function<Reader()> make_reader, Task& task, const parallel_options& options,
                reader_making making = reader_making::on_own_thread)
        : make_reader_{std::move(make_reader)},
          rows_{make_reader_()},
          task_{task},
          options_{thread_count(options), options.piece_bytes},
          making_{making} {}

    /// Applies `change` to every reader, also to those that are made later.
    void prepare(std::function<void(Reader&)> change) {
        prepare_ = std::move(change);
        prepare_(rows_);
        readers_.each([this](speculative_reader& each) { prepare_(each.rows); });
    }

    /// Returns false if the task wanted no more.
    bool read(byte_stream& input) {
        whole_stream whole{input};
        return run(whole);
    }

    bool read(split& input) {
        range_of(input).open(rows_);
        return run(range_of(input));
    }

    /// Returns the counts of the last input.
    [[nodiscard]] const reader_counts& counts() const noexcept { return counts_; }

private:
    struct speculative_reader {
        Reader rows;
        held_bad_records bad_records;

        explicit speculative_reader(reader_team& team) : rows{team.make_reader_()} {
            bad_records.intercept(handler_of(rows));
            if (team.prepare_) team.prepare_(rows);
        }
    };

    /// Holds what was read of one piece. It has a reader only while it reads.
    struct held_piece final : speculative_read {
        reader_team& team;
        std::unique_ptr<Task> task = team.task_.fork();
        held_bad_records bad_records;
        reader_counts counts;

        explicit held_piece(reader_team& owner) : team{owner} {}

        void read(input_range& part) override {
            task->clear();
            const auto reader = team.readers_.borrow([this] { return std::make_unique<speculative_reader>(team); });
            reader->bad_records.clear();
            part.is_speculative = true;
            start_range(reader->rows, part);
            task->read(reader->rows);
            counts = reader->rows.counts();
            bad_records.take_from(reader->bad_records);
        }

        bool commit() override {
            if (!team.task_.join(*task)) return false;
            bad_records.pass_on();
            rowlens::detail::add_counts(team.counts_, counts);
            return true;
        }
    };

    bool run(input_range& whole) {
        counts_ = {};
        return ordered_run{whole, *this, options_}.run();
    }

    bool read(input_range& part) override {
        part.records_before = counts_.rows + counts_.skipped;
        start_range(rows_, part);
        const bool more = task_.read(rows_);
        rowlens::detail::add_counts(counts_, rows_.counts());
        return more;
    }

    speculative_read& speculative_read_at(std::size_t number) override {
        while (pieces_.size() <= number) {
            // No more pieces are read at once than there are threads, so `borrow` then never has to make a reader.
            if (making_ == reader_making::on_own_thread && pieces_.size() < options_.threads) {
                readers_.add(std::make_unique<speculative_reader>(*this));
            }
            pieces_.push_back(std::make_unique<held_piece>(*this));
        }
        return *pieces_[number];
    }

    std::function<Reader()> make_reader_;
    std::function<void(Reader&)> prepare_;
    Reader rows_;
    Task& task_;
    parallel_options options_;
    reader_making making_;
    reader_counts counts_;
    idle_pool<speculative_reader> readers_;
    std::vector<std::unique_ptr<held_piece>> pieces_;
};

}  // namespace rowlens::io::detail
