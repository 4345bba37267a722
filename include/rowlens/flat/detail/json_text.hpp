#pragma once

#include <string_view>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/flat/row.hpp>
#include <rowlens/json/detail/text/escape.hpp>
#include <rowlens/json/detail/text/tree_text.hpp>
#include <rowlens/json/detail/text/writer.hpp>

// JSON text: no white space, members and digits as they are, and only the escapes that JSON requires.
namespace rowlens::detail {

/// A sink of view/detail/walk.hpp for a value of a schema.
using json_text_writer = json::detail::writer<json::detail::form::printed>;

/// This sink writes the JSON text of an array, map or struct whose unions may be written as their values alone.
class nested_text_writer {
public:
    nested_text_writer(text_buffer& out, const node& root, bool union_tags) noexcept
        : writer_{out, root}, root_{&root}, union_tags_{union_tags} {}

    void null(const node& type) { is_renamed(type) ? writer_.null(renamed(type)) : writer_.null(type); }

    template <class T>
    void value(const node& type, const T& scalar) {
        is_renamed(type) ? writer_.value(renamed(type), scalar) : writer_.value(type, scalar);
    }

    void begin(const node& type) {
        if (!is_unwritten(type)) is_renamed(type) ? writer_.begin(renamed(type)) : writer_.begin(type);
    }

    void end(const node& type) {
        if (!is_unwritten(type)) writer_.end(type);
    }

    void finish() noexcept { writer_.finish(); }

private:
    [[nodiscard]] bool is_unwritten(const node& type) const noexcept {
        return !union_tags_ && type.kind == type_kind::union_;
    }

    [[nodiscard]] bool is_renamed(const node& type) const noexcept {
        return !union_tags_ && type.role == node_role::union_member && &type != root_;
    }

    /// A union's member with the name and the role of the union, so that it is written in the union's place.
    static node renamed(const node& member) {
        const node* outer = member.parent;
        while (outer->role == node_role::union_member) outer = outer->parent;
        node made = *outer;
        made.kind = member.kind;
        return made;
    }

    json_text_writer writer_;
    const node* root_;
    bool union_tags_;
};

ROWLENS_INLINE void append_json_string(text_buffer& out, std::string_view text) {
    json::detail::append_string(out, text, json::detail::escapes::minimal);
}

/// Appends `"name":`.
inline void append_json_key(text_buffer& out, std::string_view name) {
    append_json_string(out, name);
    out.push_back(':');
}

/// A scalar, or a container that is JSON text already.
ROWLENS_INLINE void append_json(text_buffer& out, value_kind kind, std::string_view text) {
    if (kind == value_kind::string) return append_json_string(out, text);
    out.append(kind == value_kind::null ? std::string_view{"null"} : text);
}

ROWLENS_INLINE void append_json(text_buffer& out, const flat_cell& cell) {
    cell.form == cell_form::json ? out.append(cell.text) : append_json(out, cell.kind, cell.text);
}

/// Appends any value of a tree as JSON text.
template <tree Tree>
void append_json(text_buffer& out, Tree& from, typename Tree::handle value) {
    json::detail::append_tree(out, from, value, json::detail::escapes::minimal);
}

/// Ends a container whose parts were each written with a comma after them.
inline void close_json(text_buffer& out, char closer) {
    if (out.back() == ',') out.set_size(out.size() - 1);
    out.push_back(closer);
}

}  // namespace rowlens::detail
