#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <rowlens/core/detail/compiler.hpp>

namespace rowlens {

/// What went wrong. New codes are added at the end.
enum class errc {
    syntax = 1,         ///< The record is malformed: its text breaks the format's grammar.
    duplicate_key,      ///< The record is malformed: a key that is read comes twice in its object.
    invalid_value,      ///< A value does not convert to its type, or cannot be written.
    too_deep,           ///< Nesting is past `limits::max_depth`.
    too_large,          ///< A record is past `limits::max_record_bytes`.
    too_many_rows,      ///< One record flattens to more rows than allowed.
    too_many_columns,   ///< There are more distinct columns than allowed.
    entity_limit,       ///< XML entities expand past `limits::max_entity_bytes`.
    ambiguous_framing,  ///< A top-level array could be one row or a list of records.
    record_count,       ///< The records are not where the options say, or a message does not hold exactly one.
    encoding,           ///< The bytes are not text in the encoding that applies.
    schema,             ///< A schema, a table's DDL or one of its properties is wrong. No input was read.
    usage,              ///< An option or argument is wrong.
    io,                 ///< Reading or writing failed.
    cannot_split,       ///< A byte range of this input would not give each record exactly once.
};

namespace detail {

/// Stands for a line that has not been counted, as in a split. An error then shows its offset.
inline constexpr std::uint64_t unknown_line = UINT64_MAX;

}  // namespace detail

/// Where in the input an error is.
struct location {
    /// Lines count from 1, and 0 means that the error has none. Most faults give the line where the record starts.
    std::uint64_t line = 0;
    std::uint64_t offset = 0;  ///< This counts bytes from the start of the input to the fault.
    std::string path{};        ///< This is the field's dotted path, or empty if the fault is in no field.
    /// If the record's line holds other records before it, this is the record's number, from 1. Otherwise it is 0.
    std::uint64_t record = 0;
    /// This holds the keys and positions that lead to the value, such as `items[2].qty`. A reader gives it inside an
    /// array or a map. `json::read` and `to_string` have no columns, so they give it always, and `path` is the same.
    std::string value_path{};
};

/// The one exception that rowlens throws, and the failure in a `result`. It owns its text.
class error : public std::exception {
public:
    error(errc code, std::string message, location where = {}, bool resumable = false);

    [[nodiscard]] errc code() const noexcept { return code_; }
    [[nodiscard]] std::uint64_t line() const noexcept { return where_.line; }
    [[nodiscard]] std::uint64_t offset() const noexcept { return where_.offset; }
    [[nodiscard]] const std::string& path() const noexcept { return where_.path; }
    [[nodiscard]] std::uint64_t record() const noexcept { return where_.record; }
    [[nodiscard]] const std::string& value_path() const noexcept { return where_.value_path; }

    /// Returns whether the fault is confined to one record, so that reading can go on with the next.
    [[nodiscard]] bool resumable() const noexcept { return resumable_; }

    /// Returns the cause alone, without the line and path.
    [[nodiscard]] const std::string& message() const noexcept { return message_; }

    /// Returns the whole message, such as `line 3: column items.qty: expected int, found "many" (at items[2].qty)`.
    [[nodiscard]] const char* what() const noexcept override { return what_.c_str(); }

private:
    errc code_;
    bool resumable_;
    location where_;
    std::string message_;
    std::string what_;
};

}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/core/detail/error.ipp>
#endif
