#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/compiler.hpp>
#include <rowlens/flat/row.hpp>
#include <rowlens/io/detail/input_range.hpp>
#include <rowlens/json/options.hpp>
#include <rowlens/xml/options.hpp>

// The readers of all formats behind virtual interfaces, with one call for each loop over their rows. So each loop is
// compiled once for each format, in readers.ipp, and the rest of a dataset is not a template.
namespace rowlens {

class flattener;
class inferrer;
class nester;
class projection;
class table_flattener;

namespace detail {

class batch_input;
class batch_writer;
class buffered_output;
class flat_batch_sink;

/// A sink of flat rows that a task can fork; see task.hpp.
class flat_rows {
public:
    virtual ~flat_rows() = default;
    virtual void operator()(const flat_row& row) = 0;

    /// Returns its side that takes many rows at once, or null if it has none. That lasts until the next `clear`.
    [[nodiscard]] virtual flat_batch_sink* batches() noexcept { return nullptr; }

    [[nodiscard]] virtual std::unique_ptr<flat_rows> fork() const = 0;
    virtual void clear() = 0;
    virtual void join(flat_rows& forked) = 0;
};

/// Any reader. Each loop reads all that the reader has left, or takes the rows that it gives off `left` until that is
/// 0.
class record_reader {
public:
    virtual ~record_reader() = default;

    // What threads and splits need of a reader of text.
    virtual void start(input_range& part) = 0;
    virtual void pass_one_record() = 0;
    virtual void start_text(std::string_view text) = 0;
    [[nodiscard]] virtual bad_record_handler& handler() = 0;

    [[nodiscard]] virtual const reader_counts& counts() = 0;

    /// Sets a column that is not in the records, for the rows from now on. Nothing is NULL.
    virtual void supply(const member& column, std::optional<std::string> text) = 0;

    virtual void flatten(flattener& flat, flat_rows& into, std::size_t& left) = 0;
};

/// A reader with a schema.
class table_reader : public record_reader {
public:
    /// Starts a reader of Parquet.
    virtual void start_batches(batch_input& batches) = 0;

    /// Has `check` called with the text of each record before its row is used. It throws to make the record a bad one.
    virtual void check_records(std::function<void(std::string_view)> check) = 0;

    /// Whole rows, as `json::print` writes them.
    virtual void print(buffered_output& into, std::size_t& left) = 0;
    virtual void project(projection& chosen, flat_rows& into, std::size_t& left) = 0;
    virtual void fill(projection& chosen, batch_writer& into, std::size_t& left) = 0;

    /// Has `tables` hold each record, and calls `held` after it. `left` counts records.
    virtual void split(table_flattener& tables, const std::function<void()>& held, std::size_t& left) = 0;

    /// Writes the rows as the JSON serde does, which only a reader of JSON can do. `zone` is the zone of the rows'
    /// timestamps, or is null.
    virtual void write(const json::write_options& style, const time_zone* zone, buffered_output& into) = 0;
};

/// A reader with no schema.
class untyped_reader : public record_reader {
public:
    /// Has each record set these columns to its number and to its key, as a reader with a schema does by itself. Either
    /// may be null; they must outlive the reader.
    virtual void supply_per_record(const member* number, const member* key) = 0;

    virtual void survey(inferrer& into) = 0;

    /// Only a reader of XML can.
    virtual void survey_outline(xml::outline& into) = 0;

    /// Only a reader of JSON can.
    virtual void nest(nester& nesting, buffered_output& into) = 0;
};

/// A `record_reader` as the `Reader` of an `io::detail::reader_team`.
class any_reader {
public:
    explicit any_reader(std::unique_ptr<record_reader> rows) noexcept : rows_{std::move(rows)} {}

    [[nodiscard]] record_reader& operator*() const noexcept { return *rows_; }
    [[nodiscard]] const reader_counts& counts() { return rows_->counts(); }
    void reset(std::string_view text) { rows_->start_text(text); }

    friend void start_range(any_reader& rows, input_range& part) { rows.rows_->start(part); }
    friend void pass_record(any_reader& rows) { rows.rows_->pass_one_record(); }
    friend bad_record_handler& handler_of(any_reader& rows) { return rows.rows_->handler(); }

private:
    std::unique_ptr<record_reader> rows_;
};

ROWLENS_DECL std::unique_ptr<table_reader> make_json_reader(const schema& row, const json::options& options);
ROWLENS_DECL std::unique_ptr<table_reader> make_openapi_reader(const schema& row, const json::options& options);
ROWLENS_DECL std::unique_ptr<table_reader> make_xml_reader(const schema& row, const xml::options& options);
ROWLENS_DECL std::unique_ptr<table_reader> make_batch_reader(const schema& row, reader_policy policy);
ROWLENS_DECL std::unique_ptr<untyped_reader> make_untyped_reader(const json::options& options);
ROWLENS_DECL std::unique_ptr<untyped_reader> make_untyped_reader(const xml::options& options);

}  // namespace detail
}  // namespace rowlens
