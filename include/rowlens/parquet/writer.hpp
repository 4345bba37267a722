#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

#include <rowlens/io/output.hpp>
#include <rowlens/parquet/detail/encoder.hpp>
#include <rowlens/sink/arrow/builder.hpp>
#include <rowlens/sink/arrow/detail/bulk.hpp>
#include <rowlens/sink/arrow/detail/foreign_batches.hpp>
#include <rowlens/sink/arrow/detail/writer.hpp>

// A program that has Apache Arrow, and names no library for the default codec, gets the codecs from Arrow.
#if !defined(ROWLENS_WITH_SNAPPY) && __has_include(<parquet/arrow/reader.h>)
#include <rowlens/parquet/detail/arrow/codecs.hpp>
#endif

namespace rowlens {
namespace detail {

inline make_compressor any_compressor(parquet_codec codec) {
    make_compressor found = linked_compressor(codec);
#if !defined(ROWLENS_WITH_SNAPPY) && __has_include(<parquet/arrow/reader.h>)
    if (!found) found = arrow_compressor(codec);
#endif
    return found;
}

/// A tree of another library that `parquet_writer` can take. See boost/parquet/json_value.hpp.
template <class Value>
struct foreign_tree;

template <class Value>
concept is_foreign_tree = requires { sizeof(foreign_tree<Value>); };

}  // namespace detail

/// Writes rows to a Parquet file, holding at most one row group. The file appears whole at `close`, or not at all.
/// One thread at a time uses a writer. docs/reference/parquet.md has the types.
class parquet_writer {
public:
    /// `row` is a struct. Throws `errc::schema` if Parquet cannot hold it, and `errc::io` if `file` cannot be written.
    parquet_writer(const std::filesystem::path& file, const schema& row, const parquet_options& options = {})
        : open_{std::make_unique<state>(file, row, options)} {}

    /// Writes a view of any format, or a struct of the program's own. Its fields must have the schema's names (in
    /// any letter case), order and types, or it throws `errc::usage`. A row that throws a `resumable` error leaves
    /// nothing in any column, and writing can go on.
    template <detail::walkable Row>
    void write(const Row& row) {
        require_open().rows.write(row);
    }

    /// Writes a `boost::json::value`, read as a record of the schema is.
    template <detail::is_foreign_tree Value>
    void write(const Value& record) {
        state& open = require_open();
        if (!open.tree_reader) open.tree_reader = detail::foreign_tree<Value>::reader_for(open.rows.type(), record);
        detail::foreign_tree<Value>::write(open.tree_reader.get(), record, open.rows);
    }

    /// Writes a flat row, whose cells go to the columns of their names; so a writer is a `flat_sink`. If it throws, the
    /// record's earlier rows are taken back too.
    void operator()(const flat_row& row) { require_open().rows(row); }

    /// Writes the rows of an Arrow record batch, whose columns must be as a view's fields. Both structs stay the
    /// caller's. If a row throws, those before it have been written, and the error's line is its number.
    void write(const ArrowSchema& type, const ArrowArray& batch) {
        detail::borrowed_batch input{type, batch};
        write_all(input);
    }

    /// Writes all batches that `batches` has left. It stays the caller's to release. Its failure throws `errc::io`.
    void write(ArrowArrayStream& batches) {
        detail::stream_batches input{batches};
        write_all(input);
    }

    /// Writes all the rows that a reader has left. For JSON this is faster than a loop over them, since it converts a
    /// column at a time. A row that does not fit is a bad record, under the reader's `on_error`.
    template <class Reader>
        requires requires { typename Reader::row_type; }
    void write_rows(Reader& rows) {
        detail::batch_writer& into = require_open().rows;
        detail::append_whole_rows(rows, into, [&into](const auto& row) { into.write(row); }, [] { return false; });
    }

    /// Returns what the columns could not keep of the rows so far. It may be called after `close` too.
    [[nodiscard]] arrow_losses losses() const noexcept { return open_ ? open_->rows.losses() : losses_; }

    /// Ends the file, and makes it appear. A writer that is destroyed before this leaves an older file as it was.
    void close() {
        losses_ = require_open().rows.losses();
        const std::unique_ptr<state> last = std::move(open_);
        last->rows.close();
        last->file.commit();
    }

    /// A derived class gets no batches of flat rows, since it may have a call operator of its own.
    template <std::same_as<parquet_writer> Writer>
    friend detail::flat_batch_sink* batch_sink_of(Writer& writer) noexcept {
        return writer.open_rows();
    }

private:
    struct state {
        io::output file;
        detail::batch_writer rows;
        std::shared_ptr<void> tree_reader;

        state(const std::filesystem::path& path, const schema& row, const parquet_options& options)
            : file{path},
              rows{row, detail::column_options(options),
                   detail::parquet_sink(
                       row, options, [this](std::string_view bytes) { file.write(bytes); },
                       detail::any_compressor(options.compression))} {}
    };

    void write_all(detail::batch_input& input) {
        state& open = require_open();
        detail::batch_reader rows{detail::type_of(input)};
        rows.reset(input);
        for (const auto row : rows) open.rows.write(row);
    }

    detail::batch_writer* open_rows() noexcept { return open_ ? &open_->rows : nullptr; }

    state& require_open() {
        if (!open_) throw error{errc::usage, "this parquet_writer is closed"};
        return *open_;
    }

    std::unique_ptr<state> open_;
    arrow_losses losses_;  // Once it is closed.
};

}  // namespace rowlens
