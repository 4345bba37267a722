#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/core/field_path.hpp>
#include <rowlens/schema/resolve.hpp>
#include <rowlens/schema/schema.hpp>

namespace rowlens {

/// A dotted path, resolved once against a run-time schema so that reading by it compares no names.
class path {
public:
    /// Throws `errc::usage` if `type` has no such field. Names match exactly, and go through structs and unions.
    ROWLENS_DECL path(const schema& type, const field_path& field);
    ROWLENS_DECL path(const schema& type, std::string_view text);

    /// Returns the position of each step among its parent's members.
    [[nodiscard]] std::span<const std::size_t> steps() const noexcept { return {steps_.data(), steps_.size()}; }

    /// Returns whether it was resolved against `type` or a copy of it.
    [[nodiscard]] bool starts_at(const schema& type) const noexcept {
        return type.members().data() == root_.members().data();
    }

private:
    schema root_;
    detail::plain_vector<std::size_t> steps_;
};

namespace detail {

/// Calls `take(index)` for each step of `text` through the structs and unions of `type`. Leading steps that are plain
/// names are looked up in place, because `get("user.id")` on a row must not allocate; `path` takes whatever is left.
template <class Take>
void follow_path(const schema& type, std::string_view text, Take take) {
    std::size_t taken = 0;
    std::string_view rest = text;
    for (const schema* at = &type; at->kind() == type_kind::struct_ || at->kind() == type_kind::union_; ++taken) {
        const std::string_view name = rest.substr(0, rest.find('.'));
        const std::span<const member> fields = at->members();
        const auto found = std::find_if(fields.begin(), fields.end(),
                                        [name](const member& each) { return !each.ignored && each.name == name; });
        if (found == fields.end() || name.find_first_of("\\[") != std::string_view::npos) break;
        take(static_cast<std::size_t>(found - fields.begin()));
        if (name.size() == rest.size()) return;
        rest.remove_prefix(name.size() + 1);
        at = &found->type;
    }
    const path whole{type, text};
    for (const std::size_t index : whole.steps().subspan(taken)) take(index);
}

}  // namespace detail
}  // namespace rowlens

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/view/detail/path.ipp>
#endif
