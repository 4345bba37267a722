#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <rowlens/flat/detail/engine.hpp>
#include <rowlens/flat/header.hpp>
#include <rowlens/view/untyped.hpp>

namespace rowlens {

/// Turns records into flat rows, and allocates nothing once its buffers have grown to the largest record.
///
/// A record is a struct's view of any format, typed or dynamic; a struct of the program's own; or an
/// `untyped_view`, which is flattened with no schema. One thread at a time uses a flattener, and a sink must not call
/// the flattener that feeds it.
class flattener {
public:
    /// Throws `errc::usage` for options that are wrong. Names in them are checked against the first record's schema.
    explicit flattener(flat_options options = {})
        : engine_{std::make_unique<detail::flat_engine>(std::move(options))} {}

    /// Checks the names in `options` against `row` now, and makes `columns()` known.
    explicit flattener(const schema& row, flat_options options = {}) : flattener{std::move(options)} {
        engine_->bind(row);
    }

    /// Calls `sink(row)` for each flat row of `record`, in order. A record that fails throws before its first row.
    template <class Record, flat_sink Sink>
    void operator()(const Record& record, Sink&& sink) {
        load(record);
        engine_->emit(sink);
    }

    /// Flattens all that `reader` has left. A record that cannot be flattened is treated as its `on_error` says,
    /// and so is one whose row the sink refuses with a `resumable` error.
    /// With a schema, this works a column at a time where it can, and is then faster than a loop over the records:
    /// from JSON to a `csv_writer` or a `jsonl_writer`, and from JSON or XML to a `parquet_writer`.
    /// The last may be given a row only after `on_bad_record` has been called for a later record.
    template <class Reader, flat_sink Sink>
    void each(Reader& reader, Sink&& sink) {
        detail::batch_feeder batches = engine_->feeder(detail::find_batch_sink(sink));
        try {
            for (const auto& record : reader) {
                if constexpr (detail::walkable<std::remove_cvref_t<decltype(record)>>) {
                    if (batches.gather(record)) continue;
                }
                if (take(reader, record, sink)) batches.feed(reader);
            }
        } catch (...) {
            batches.flush();
            throw;
        }
        batches.flush();
    }

    /// Gives every later record that has no schema a last member `name`, such as a partition's value, unless the record
    /// has that key itself. `text` is as `flat_cell::text`, and is copied. Another call with that name replaces it.
    void supply(std::string_view name, value_kind kind, std::string_view text) { engine_->supply(name, kind, text); }

    /// Returns the columns of every row, after `select`. Returns nothing if there is no schema, or under
    /// `array_mode::index`, since only the rows can then tell (see `flat_header`). The columns stay valid until the
    /// flattener is given a record of another schema.
    [[nodiscard]] std::optional<std::vector<flat_column>> columns() const { return engine_->columns(); }

    /// Returns the names of `columns()`, for a `csv_writer` or a `table_writer`. Throws `errc::usage` if there are
    /// none.
    [[nodiscard]] std::vector<std::string> names() const {
        if (const auto declared = columns()) return detail::names_of(*declared);
        throw error{errc::usage, "no schema declares this flattener's columns; gather them with a flat_header"};
    }

    /// If there is no schema, returns a sentence for each name in `select`, `where` and `explode` that no record so far
    /// has had. The sentences are safe to print on a terminal.
    [[nodiscard]] std::vector<std::string> warnings() const { return engine_->warnings(); }

    /// Returns the options that were given, with the names in `select` changed to the letter case of the schema.
    [[nodiscard]] const flat_options& options() const noexcept { return engine_->options(); }

private:
    /// Gives `sink` the rows of the reader's current record. Returns false if that is a bad one.
    template <class Reader, class Record, class Sink>
    bool take(Reader& reader, const Record& record, Sink& sink) {
        try {
            load(record);
            detail::at_record(detail::place_of(record).from(), [&] { engine_->emit(sink); });
            return true;
        } catch (const error& failure) {
            if (!failure.resumable()) throw;
            if (const auto nulls = reader.reject(failure)) (*this)(*nulls, sink);
            return false;
        }
    }

    template <class Tree>
    void load(const untyped_view<Tree>& record) {
        const auto& at = detail::place_of(record);
        detail::at_record(at.from(), [&] { engine_->load(at.from(), at.value); });
    }

    template <class Record>
    void load(const Record& record) {
        static_assert(detail::walkable<Record>,
                      "rowlens: only a row's view, or a struct of the program's own, can be flattened");
        if constexpr (detail::view<Record>) {
            detail::at_record(detail::place_of(record).from(), [&] { engine_->load(record); });
        } else if constexpr (detail::walkable<Record>) {
            engine_->load(record);
        }
    }

    std::unique_ptr<detail::flat_engine> engine_;
};

/// Flattens one record with the default options. Each thread keeps a `flattener` for each type of record, so a loop
/// over this allocates no more than a loop over a flattener. A sink may itself call `flatten`.
template <class Record, flat_sink Sink>
void flatten(const Record& record, Sink&& sink) {
    thread_local std::optional<flattener> idle;
    flattener taken = idle ? std::move(*idle) : flattener{};
    idle.reset();
    taken(record, sink);
    idle = std::move(taken);
}

}  // namespace rowlens
