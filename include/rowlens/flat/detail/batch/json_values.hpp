#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/flat/detail/batch/marked_bytes.hpp>

// JSON text, made a column at a time. It is the text that `json_text_writer` makes of each value.
namespace rowlens::detail {

/// What is written around the JSON text of each value.
struct json_frame {
    std::string_view before;
    std::string_view after;
    std::string_view null = "null";  ///< This stands for the text of a NULL.
};

/// Writes values into a `json_frame`. The result lasts until the next call.
class json_framer {
public:
    /// `values` are scalars of the type `kind` as they are printed, and `present` is 0 for each NULL.
    ROWLENS_DECL text_values scalars(const text_values& values, const std::uint8_t* present, type_kind kind,
                                     const json_frame& frame);

    /// `children` has the text of each child, with a comma after it. A struct has one child, which is all its fields.
    ROWLENS_DECL text_values containers(const column_view& values, const text_values& children,
                                        const json_frame& frame);

private:
    /// The texts before and after a value.
    struct ends;

    ROWLENS_DECL ends make_ends(const json_frame& frame, std::string_view opener, std::string_view closer);
    ROWLENS_DECL text_values strings(const text_values& values, const std::uint8_t* present, const json_frame& frame);

    text_store store_;
    text_buffer ends_;
    text_buffer escaped_;
    byte_marker marker_;
};

/// Makes the JSON text of the values of one column, nested or not.
class json_values {
public:
    /// `values` must outlive it.
    ROWLENS_DECL explicit json_values(const column_view& values);

    /// Returns a bound on the bytes that `print` needs, beside those of its frame.
    [[nodiscard]] std::size_t most_bytes() const noexcept { return bounds().with_children; }

    /// The result lasts until the next call.
    ROWLENS_DECL text_values print(const json_frame& frame);

private:
    struct byte_bounds {
        std::size_t own;
        std::size_t with_children;
    };

    [[nodiscard]] ROWLENS_DECL byte_bounds bounds() const noexcept;

    const column_view* values_;
    std::string label_;  // For a field, this is `"name":`.
    std::vector<json_values> children_;
    std::vector<text_values> parts_;
    text_store store_;
    json_framer framer_;
};

}  // namespace rowlens::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/flat/detail/batch/json_values.ipp>
#endif
