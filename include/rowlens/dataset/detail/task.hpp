#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <rowlens/dataset/detail/readers.hpp>
#include <rowlens/dataset/options.hpp>

// What lets threads share a run's work. A sink has three members for that: `fork()` gives a `std::unique_ptr` to a
// sink that holds back what it is given, `clear()` empties such a one, and `join(forked)` adds what that holds.
namespace rowlens::detail {

/// What a run does with its readers' rows: the `Task` of an `io::detail::reader_team`.
class row_task {
public:
    virtual ~row_task() = default;

    /// Returns false if it wants no more rows.
    virtual bool read(any_reader& rows) = 0;
    [[nodiscard]] virtual std::unique_ptr<row_task> fork() const = 0;
    virtual void clear() = 0;

    /// Returns false, and adds nothing, if the fork's input has to be read again by this task itself.
    virtual bool join(row_task& forked) = 0;
};

/// A task that gives the rows of a `Reader` to a `Sink`. Each fork has its own sink, and each reader its own `work`,
/// which may keep what it has prepared for that reader's schema.
template <class Reader, class Sink>
class sink_task final : public row_task {
public:
    /// It reads all the rows, or takes those that it gives off `left` until that is 0.
    using work = std::function<void(Reader& rows, Sink& sink, std::size_t& left)>;

    /// `sink` must outlive it. `make_work` is called on any thread, but on one at a time.
    sink_task(Sink& sink, std::function<work()> make_work, std::size_t limit = no_limit)
        : sink_{&sink}, works_{std::make_shared<shared_works>()}, limit_{limit}, left_{limit} {
        works_->make = std::move(make_work);
        works_->spare = works_->make();  // A wrong option is reported even if there is no input.
    }

    /// The rows that it has given to the sink.
    [[nodiscard]] std::size_t rows_given() const noexcept { return limit_ - left_; }

    bool read(any_reader& rows) override {
        if (left_ != 0) works_->of (*rows)(static_cast<Reader&>(*rows), *sink_, left_);
        return left_ != 0;
    }

    [[nodiscard]] std::unique_ptr<row_task> fork() const override {
        return std::unique_ptr<row_task>{new sink_task{sink_->fork(), works_}};
    }

    void clear() override {
        sink_->clear();
        left_ = limit_;
    }

    /// The piece in which the limit falls is read again, so that nothing past the last row counts.
    bool join(row_task& forked) override {
        auto& other = static_cast<sink_task&>(forked);
        const std::size_t rows = other.rows_given();
        if (rows >= left_) return false;
        left_ -= rows;
        sink_->join(*other.sink_);
        return true;
    }

private:
    struct shared_works {
        std::function<work()> make;
        std::mutex mutex;
        work spare;
        std::unordered_map<const record_reader*, work> by_reader;

        work& of(const record_reader& rows) {
            const std::lock_guard lock{mutex};
            work& found = by_reader.try_emplace(&rows).first->second;
            if (!found) found = spare ? std::exchange(spare, nullptr) : make();
            return found;
        }
    };

    sink_task(std::unique_ptr<Sink> sink, std::shared_ptr<shared_works> works)
        : sink_{sink.get()}, own_sink_{std::move(sink)}, works_{std::move(works)}, limit_{no_limit}, left_{no_limit} {}

    Sink* sink_;
    std::unique_ptr<Sink> own_sink_;
    std::shared_ptr<shared_works> works_;
    std::size_t limit_;
    std::size_t left_;
};

}  // namespace rowlens::detail
