#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/core/detail/compiler.hpp>

namespace rowlens {

/// A field, named through its parents: `user.geo.city`, `names[0].given` or `users.*`. It owns its text.
///
/// Dots separate names. `[n]` after a name is a position in an array, from 0. A last `*` stands for every member of an
/// object. A backslash makes the next character part of the name, as in `a\.b`, `a\[0]` and `\*`.
class field_path {
public:
    enum class step_kind { name, position, every_member };

    struct step {
        step_kind kind = step_kind::name;
        std::string name{};        ///< A `name` step has its name here, with the escapes removed.
        std::size_t position = 0;  ///< A `position` step has its position here.

        friend bool operator==(const step&, const step&) = default;
    };

    /// Makes the path of the record itself, which has no steps.
    field_path() = default;

    /// Parses `text`. Empty text gives a path of one empty name. Throws an `error` with `errc::usage` for a `*` that is
    /// not last, or for more than 512 steps.
    explicit field_path(std::string_view text);

    /// Adds a step to the member called `name`, whatever characters that holds.
    ROWLENS_DECL field_path& append(std::string_view name);

    /// Adds a step to an array's element.
    ROWLENS_DECL field_path& append(std::size_t position);

    /// They last until the path is changed or destroyed.
    [[nodiscard]] std::span<const step> steps() const noexcept { return steps_; }

    /// Returns the path as it was given, for messages and column names.
    [[nodiscard]] const std::string& text() const noexcept { return text_; }

    /// Paths are equal if their steps are, however they were spelt.
    friend bool operator==(const field_path& a, const field_path& b) { return a.steps_ == b.steps_; }

private:
    void read_steps(std::string_view text);

    std::string text_;
    std::vector<step> steps_;
};

}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/core/detail/field_path.ipp>
#endif
