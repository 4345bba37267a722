#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <rowlens/parallel/detail/core_count.hpp>
#include <rowlens/parallel/detail/cutter.hpp>
#include <rowlens/parallel/detail/thread_team.hpp>
#include <rowlens/parallel/options.hpp>
#include <rowlens/parallel/split.hpp>

namespace rowlens::io::detail {

/// Reads a piece ahead of its turn, on the guess that a record starts where the piece does. What it reads is held back
/// until it is committed.
class speculative_read {
public:
    virtual ~speculative_read() = default;

    /// Forgets the last piece, and reads this one. It runs on any thread, and may throw anything to give up.
    virtual void read(input_range& part) = 0;

    /// Adds what it has read to the run's result. Returns false if it cannot; the piece is then read in order.
    virtual bool commit() = 0;
};

/// The work that an `ordered_run` drives. The run calls it only on the run's own thread.
class ordered_work {
public:
    virtual ~ordered_work() = default;

    /// Reads a range in its turn, straight into the result. Returns false if no more input is wanted.
    virtual bool read(input_range& part) = 0;

    /// Returns the speculative read of this number, which counts up from 0. It must last as long as the run.
    virtual speculative_read& speculative_read_at(std::size_t number) = 0;
};

/// Reads one input on several threads, with exactly the result that one thread would give.
///
/// Only a reader that has seen all the bytes before can know where a record starts. So the `cutter` guesses, and cuts
/// the input into pieces there. The run's own thread then goes back and forth between two states:
///
/// - *Reading in order.* It reads from `known_`, the last boundary that is certain, as a single reader would. The run
///   itself is that reader's range and its stream. The reader stops at the first true boundary that is also a cut.
/// - *Committing.* Meanwhile any thread reads the pieces speculatively. A piece's result is committed if the piece
///   starts at `known_` in the same framing state, and if its reader ended exactly at the next cut and threw nothing.
///   `known_` then moves to that cut. The first piece that fails a test sends the run back to reading in order.
///
/// A wrong guess therefore costs only time, and every error is thrown by a reader that knows all that came before.
/// Only the run's own thread moves the stream and touches the result.
class ordered_run final : input_range, byte_stream {
public:
    /// `whole` is the range to read. It and `work` must outlive the run.
    ordered_run(input_range& whole, ordered_work& work, const parallel_options& options)
        : whole_{whole},
          work_{work},
          threads_{thread_count(options)},
          piece_bytes_{std::clamp<std::size_t>(options.piece_bytes, 1, std::size_t{1} << 30U)},
          team_{threads_} {}

    /// Returns false if the work wanted no more input.
    bool run() {
        if (threads_ == 1 || whole_.more == nullptr) return work_.read(whole_);
        // The first bytes are read in order. They show how records are framed, and a small input ends within them.
        start = whole_.start;
        line = whole_.line;
        text = whole_.text;
        more = whole_.more;
        is_split = whole_.is_split;
        stop = std::min(start.offset + 1 + piece_bytes_ / 8, whole_.stop);
        for (;;) {
            at_cut_ = false;
            if (!work_.read(*this)) return false;
            if (!at_cut_) return true;
            commit_pieces();
        }
    }

private:
    /// A piece, and the task of reading it speculatively.
    struct slot final : piece, thread_team::task {
        speculative_read* reader = nullptr;
        bool is_split = false;
        std::shared_ptr<const framing_state> state_at_end;  ///< It is null unless the read ended at the cut.

        void run() noexcept override {
            try {
                piece_range part{*this};
                reader->read(part);
                state_at_end = std::move(part.state_at_end);
            } catch (...) {  // NOLINT(bugprone-empty-catch)
                // The piece is then read in order, which meets the fault again if it is real.
            }
        }
    };

    /// Shows a piece as input that goes on, so that its reader behaves as it would on the whole input. A reader that
    /// asks for more than the piece holds must give up.
    struct piece_range final : input_range, byte_stream {
        std::shared_ptr<const framing_state> state_at_end;

        explicit piece_range(const slot& from) {
            start = from.start;
            line = from.load();
            text = from.text.view();
            more = this;
            stop = from.end;
            is_split = from.is_split;
        }

        bool ends_at(const record_boundary& reached, input_window& /*window*/) override {
            if (reached.offset == stop) state_at_end = reached.state;
            return true;
        }

        std::size_t read(std::span<char> /*into*/) override { throw rowlens::detail::give_up{}; }
    };

    /// Commits the pieces from `known_` on for as long as their guesses hold, and then sets up the range that must be
    /// read in order.
    void commit_pieces() {
        for (;;) {
            while (count_ != 0 && at(0).end <= known_.offset && !at(0).is_last) drop_first();
            cut_ahead();
            slot& first = at(0);
            if (first.end == known_.offset && !first.is_last) continue;
            if (!is_read_ahead(first) || !first.start.state->same_as(*known_.state)) break;
            if (!team_.is_done_or_help(first)) continue;
            if (!first.state_at_end || !first.reader->commit()) break;
            known_ = {first.end, first.state_at_end};
        }
        start = known_;
        line = at(0).load();
        text = at(0).text.view();
        more = this;
        stop = std::min(at(0).is_last ? no_offset : at(0).end, whole_.stop);
        read_to_ = start.offset + text.size();
    }

    /// The in-order reader calls this at each record boundary from `stop` on. The first call stops it, and the cutter
    /// takes over the stream there. A later call stops it only at a cut, and otherwise moves `stop` to the next cut.
    bool ends_at(const record_boundary& reached, input_window& window) override {
        known_ = reached;
        stop = reached.offset + 1;
        if (reached.offset >= whole_.stop) return whole_.ends_at(reached, window);
        if (!cutter_) {
            cutter_.emplace(reached, window, piece_bytes_, whole_.stop);
            slots_.resize(2 * threads_ + 2);
            at_cut_ = true;
            return true;
        }
        for (std::size_t index = 0; index < count_; ++index) {
            const slot& each = at(index);
            at_cut_ = each.start.offset == reached.offset || (each.end == reached.offset && !each.is_last);
            if (at_cut_) return true;
            if (each.end < reached.offset) continue;
            stop = std::min(std::max(each.end, stop), whole_.stop);
            break;
        }
        return false;
    }

    void input_ended() override { whole_.input_ended(); }

    /// Serves the in-order reader, once it has used up its first piece, with the bytes of the pieces that follow.
    std::size_t read(std::span<char> into) override {
        while (at(0).start.offset + at(0).text.size() <= read_to_) {
            if (at(0).is_last) {
                if (cutter_->failure()) std::rethrow_exception(cutter_->failure());
                return 0;
            }
            drop_first();
            cut_ahead();
        }
        at(0).load();
        std::string_view rest = at(0).text.view().substr(read_to_ - at(0).start.offset);
        const std::size_t size = rowlens::detail::hand_over(rest, into);
        read_to_ += size;
        return size;
    }

    static bool is_read_ahead(const slot& each) noexcept { return each.start.state && each.ends_at_cut; }

    slot& at(std::size_t index) noexcept { return *slots_[(first_ + index) % slots_.size()]; }

    void drop_first() {
        team_.withdraw(at(0));
        at(0).load();  // Later pieces need its count of lines, and its slot is about to be used again.
        first_ = (first_ + 1) % slots_.size();
        --count_;
    }

    /// Cuts pieces into the ring's free slots, and hands them to the threads. The ring then has at least one piece.
    void cut_ahead() {
        while (count_ == 0 || (count_ < slots_.size() && cutter_->is_ready())) {
            const std::size_t number = (first_ + count_) % slots_.size();
            if (!slots_[number]) slots_[number] = std::make_unique<slot>();
            slot& next = *slots_[number];
            cutter_->cut(next, *known_.state, count_ == 0);
            ++count_;
            if (!is_read_ahead(next)) continue;
            next.state_at_end = nullptr;
            next.is_split = is_split;
            next.reader = &work_.speculative_read_at(number);
            team_.add(next);
        }
    }

    input_range& whole_;
    ordered_work& work_;
    std::size_t threads_;
    std::size_t piece_bytes_;
    record_boundary known_;      // This is the last boundary that is certain. All before it is in the result.
    bool at_cut_ = false;        // The in-order reader has stopped at `known_`, where a piece starts.
    std::uint64_t read_to_ = 0;  // The in-order reader has been given the bytes before this offset.
    std::optional<cutter> cutter_;
    std::vector<std::unique_ptr<slot>> slots_;  // This ring holds `count_` pieces, in order from `first_`.
    std::size_t first_ = 0;
    std::size_t count_ = 0;
    thread_team team_;  // It comes last, so that its threads end before the slots do.
};

/// The range that covers all of a stream.
class whole_stream final : public input_range {
public:
    explicit whole_stream(byte_stream& from) noexcept { more = &from; }
    bool ends_at(const record_boundary& /*reached*/, input_window& /*window*/) override { return false; }
};

}  // namespace rowlens::io::detail
