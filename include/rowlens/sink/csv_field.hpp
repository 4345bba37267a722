#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/error.hpp>
#include <rowlens/flat/row.hpp>
#include <rowlens/json/detail/kernels/plain_text.hpp>

namespace rowlens {

/// A dialect of CSV. A field is quoted only if it is the empty string or holds the delimiter, the terminator, `"`, CR
/// or LF. NULL and absent are an empty field.
struct csv_options {
    std::string delimiter = ",";    ///< This separates fields. It may be any text that is not empty.
    std::string terminator = "\n";  ///< This ends each row. It may be any text that is not empty.
    bool header = true;
    /// Starts the header with a byte order mark, and puts a `'` before text that a spreadsheet would run. Text with a
    /// semicolon or a tab is quoted too, since a spreadsheet may split on those.
    bool for_spreadsheet = false;
    /// Leaves out the cells of columns that the header lacks. Otherwise such a cell is an error.
    bool drop_other_columns = false;

    [[nodiscard]] static csv_options tsv() { return {.delimiter = "\t"}; }
    [[nodiscard]] static csv_options spreadsheet() { return {.terminator = "\r\n", .for_spreadsheet = true}; }
};

namespace detail {

/// Marks the bytes that call for quotes in an ordinary dialect.
class csv_special_bytes {
public:
    explicit csv_special_bytes(char delimiter) noexcept { delimiters_ += static_cast<signed char>(delimiter); }

    ROWLENS_INLINE auto operator()(json::detail::signed_byte_vector bytes) const noexcept {
        return (bytes == delimiters_) | (bytes == '"') | (bytes == '\n') | (bytes == '\r');
    }

private:
    json::detail::signed_byte_vector delimiters_{};
};

/// Writes the fields of a dialect, each with the delimiter after it.
class csv_field_writer {
public:
    explicit csv_field_writer(const csv_options& options)
        : delimiter_{options.delimiter}, terminator_{options.terminator}, guarded_{options.for_spreadsheet} {
        if (delimiter_.empty() || terminator_.empty()) {
            throw error{errc::usage, "a CSV delimiter or terminator must not be empty"};
        }
        ordinary_ = !guarded_ && (delimiter_ == "," || delimiter_ == "\t" || delimiter_ == ";" || delimiter_ == "|") &&
                    terminator_.find_first_of("\r\n") != std::string::npos;
    }

    /// Returns the delimiter if only `csv_special_bytes` and empty text call for quotes, and otherwise 0.
    [[nodiscard]] char ordinary_delimiter() const noexcept { return ordinary_ ? delimiter_.front() : '\0'; }

    /// Appends one field of any dialect.
    ROWLENS_DECL void append(text_buffer& out, value_kind kind, std::string_view text) const;

    /// Appends a field for each cell of `record`. `starts` gets the offset in `out` of each, and then that of the end.
    /// Returns whether any text starts with `=`.
    ROWLENS_DECL bool append_all(text_buffer& out, const record_cells& record, std::size_t* starts) const;

private:
    std::string delimiter_;
    std::string terminator_;
    bool guarded_;
    bool ordinary_;  // Only four single bytes can call for quotes, and no number or time has any of them.
};

}  // namespace detail
}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/sink/detail/csv_field.ipp>
#endif
