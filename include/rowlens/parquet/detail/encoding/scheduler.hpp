#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <rowlens/io/detail/cores.hpp>
#include <rowlens/parquet/detail/encoding/chunk_encoder.hpp>

namespace rowlens::detail::pq {

/// Rows that follow one another in one row group.
struct slice {
    std::shared_ptr<const column_segment> segment;  ///< This is null if there are no rows.
    position_range rows;
    std::size_t bytes = 0;               ///< About the memory that it keeps in use.
    std::uint64_t group_rows = 0;        ///< If it ends its row group, the rows of that; otherwise 0.
    std::vector<column_chunk> chunks{};  ///< The row group, once such a slice is done.
    std::size_t open_tasks = 0;
};

/// Shares the encoding of slices among threads.
///
/// There are two kinds of task. A lane, which is a few neighbouring leaves, encodes the slices in order, on one thread
/// at a time. A large page that it has ended is compressed as a task of its own, so that a table with one large column
/// keeps many threads busy too. Any thread may call `help`. Threads of its own are started only if the work piles up
/// all the same, or at the end of a large file. All else is called by one thread, the owner.
class scheduler {
public:
    /// `columns` and `options` must outlive it.
    scheduler(const message& columns, const parquet_options& options, make_compressor compressor)
        : leaves_{columns.leaves()},
          options_{options},
          make_compressor_{std::move(compressor)},
          threads_{options.threads != 0 ? options.threads : io::detail::usable_cores()},
          encoders_(leaves_.size()),
          lanes_(std::min(leaves_.size(), most_lanes)) {}

    scheduler(const scheduler&) = delete;
    scheduler& operator=(const scheduler&) = delete;

    ~scheduler() {
        {
            const std::lock_guard lock{mutex_};
            closing_ = true;
        }
        changed_.notify_all();
        for (std::thread& each : helpers_) each.join();
    }

    void add(slice rows) {
        if (rows.group_rows != 0) rows.chunks.resize(leaves_.size());
        rows.open_tasks = lanes_.size();
        const std::lock_guard lock{mutex_};
        waiting_bytes_ += rows.bytes;
        added_bytes_ += rows.bytes;
        slices_.push_back(std::move(rows));
        changed_.notify_all();
    }

    /// Returns the oldest slice if it is done. It first works or waits for that if `drains`, or if too much is waiting.
    /// Throws what a task has thrown.
    std::optional<slice> take_done(bool drains) {
        const std::size_t most_bytes = threads_ == 1 ? 0 : std::min<std::size_t>(threads_ + 2, 32) << 21U;
        std::unique_lock lock{mutex_};
        for (;;) {
            if (failure_) std::rethrow_exception(failure_);
            if (slices_.empty()) return std::nullopt;
            if (slices_.front().open_tasks == 0) break;
            if (!drains && waiting_bytes_ <= most_bytes) return std::nullopt;
            // The last slice ends a page of every column, and by then no other thread comes to help.
            if (waiting_bytes_ > most_bytes || (drains && added_bytes_ > least_shared_file)) start_helper();
            if (!run_task(lock)) changed_.wait(lock);
        }
        std::optional<slice> done{std::move(slices_.front())};
        slices_.pop_front();
        ++first_slice_;
        waiting_bytes_ -= done->bytes;
        return done;
    }

    /// Runs tasks until none is ready.
    void help() noexcept {
        std::unique_lock lock{mutex_};
        while (run_task(lock)) {
        }
    }

private:
    static constexpr std::size_t most_lanes = 64;
    static constexpr std::size_t least_shared_page = std::size_t{32} << 10U;
    static constexpr std::size_t least_shared_file = std::size_t{1} << 20U;

    struct lane {
        std::uint64_t next_slice = 0;
        bool is_running = false;
    };

    struct page_task {
        page* made;
        text_buffer body;
        slice* from;
    };

    /// What a task needs while it runs.
    struct worker final : page_queue {
        scheduler& owner;
        workspace scratch;
        text_buffer compressed;
        std::unique_ptr<page_compressor> compressor = owner.make_compressor_();
        slice* current = nullptr;

        explicit worker(scheduler& of) : owner{of} {}

        void store(page& made, text_buffer& body) override {
            if (owner.threads_ == 1 || body.size() < least_shared_page) {
                return made.store(body.view(), compressor.get(), compressed);
            }
            const std::lock_guard lock{owner.mutex_};
            owner.pages_.push_back({&made, std::exchange(body, take_spare(owner.spare_bodies_)), current});
            ++current->open_tasks;
            owner.changed_.notify_all();
        }
    };

    template <class T>
    static T take_spare(std::vector<T>& spares) noexcept {
        if (spares.empty()) return {};
        T last = std::move(spares.back());
        spares.pop_back();
        return last;
    }

    /// The free lane that is furthest behind, or null if none has a slice to encode.
    lane* next_lane() noexcept {
        lane* best = nullptr;
        for (lane& each : lanes_) {
            if (!each.is_running && (best == nullptr || each.next_slice < best->next_slice)) best = &each;
        }
        return best != nullptr && best->next_slice < first_slice_ + slices_.size() ? best : nullptr;
    }

    /// Returns false if no task is ready. Pages go first, as they are still in the cache.
    bool run_task(std::unique_lock<std::mutex>& lock) noexcept {
        lane* const ready = pages_.empty() ? next_lane() : nullptr;
        if (failure_ || closing_ || (pages_.empty() && ready == nullptr)) return false;
        std::unique_ptr<worker> own = take_spare(spare_workers_);
        try {
            if (!own) own = std::make_unique<worker>(*this);
            if (ready != nullptr) {
                run_lane(*ready, *own, lock);
            } else {
                run_page(*own, lock);
            }
            spare_workers_.push_back(std::move(own));
        } catch (...) {
            if (!lock) lock.lock();
            if (!failure_) failure_ = std::current_exception();
        }
        changed_.notify_all();
        return true;
    }

    void run_page(worker& own, std::unique_lock<std::mutex>& lock) {
        page_task task = take_spare(pages_);
        lock.unlock();
        task.made->store(task.body.view(), own.compressor.get(), own.compressed);
        lock.lock();
        --task.from->open_tasks;
        spare_bodies_.push_back(std::move(task.body));
    }

    /// It takes all the slices that are waiting, while its dictionaries are in this core's cache.
    void run_lane(lane& running, worker& own, std::unique_lock<std::mutex>& lock) {
        const auto number = static_cast<std::size_t>(&running - lanes_.data());
        const std::size_t begin = number * leaves_.size() / lanes_.size();
        const std::size_t end = (number + 1) * leaves_.size() / lanes_.size();
        running.is_running = true;
        for (; running.next_slice < first_slice_ + slices_.size() && !closing_; ++running.next_slice) {
            own.current = &slices_[running.next_slice - first_slice_];
            lock.unlock();
            for (std::size_t at = begin; at != end; ++at) encode(at, *own.current, own);
            lock.lock();
            --own.current->open_tasks;
        }
        running.is_running = false;
    }

    void encode(std::size_t column, slice& rows, worker& own) {
        std::optional<chunk_encoder>& encoder = encoders_[column];
        if (!encoder) encoder.emplace(leaves_[column], leaves_.size(), options_);
        if (rows.segment) encoder->add(rows.segment->root(), rows.rows, own.scratch, own);
        if (rows.group_rows == 0) return;
        rows.chunks[column] = encoder->finish(own.scratch, own);
        encoder.reset();
    }

    void start_helper() {
        if (helpers_.size() + 1 >= threads_ || lacks_threads_) return;
        try {
            helpers_.emplace_back([this] {
                std::unique_lock lock{mutex_};
                while (!closing_) {
                    if (!run_task(lock)) changed_.wait(lock);
                }
            });
        } catch (const std::system_error&) {
            lacks_threads_ = true;  // The system has no more to give, and fewer do the same work.
        }
    }

    const std::vector<leaf>& leaves_;
    const parquet_options& options_;
    make_compressor make_compressor_;
    std::size_t threads_;
    // There is an encoder for each leaf, and only that leaf's lane uses it.
    std::vector<std::optional<chunk_encoder>> encoders_;
    std::vector<std::thread> helpers_;
    bool lacks_threads_ = false;

    std::mutex mutex_;  // It guards all below.
    std::condition_variable changed_;
    std::vector<lane> lanes_;
    std::deque<slice> slices_;
    std::uint64_t first_slice_ = 0;  // The number of `slices_.front()`.
    std::size_t waiting_bytes_ = 0;
    std::uint64_t added_bytes_ = 0;
    std::vector<page_task> pages_;
    std::vector<text_buffer> spare_bodies_;
    std::vector<std::unique_ptr<worker>> spare_workers_;
    std::exception_ptr failure_;
    bool closing_ = false;
};

}  // namespace rowlens::detail::pq
