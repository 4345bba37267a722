#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include <rowlens/flat/detail/json_text.hpp>
#include <rowlens/flat/detail/layout.hpp>
#include <rowlens/flat/detail/record.hpp>
#include <rowlens/json/detail/text/printed_number.hpp>
#include <rowlens/view/detail/walk.hpp>

namespace rowlens::detail {

/// A sink of view/detail/walk.hpp that fills a flat record with a cell for every column of a layout.
///
/// Values come in the order of their columns, so a NULL, an empty array or a union's other member needs no work of its
/// own: whatever columns the next value passes over are NULL.
class schema_flattener {
    using slot = flat_layout::slot;
    using treatment = flat_layout::treatment;

public:
    schema_flattener(const flat_layout& layout, flat_record& record, buffer<flat_record::fork>& forks,
                     text_buffer& scratch) noexcept
        : layout_{layout}, columns_{layout.columns().data()}, record_{record}, forks_{forks}, scratch_{scratch} {
        forks_.clear();
    }

    ROWLENS_INLINE void null(const node& type) {
        if (text_) return text_->null(type);
        if (open_ != nullptr) enter(type);
    }

    template <class T>
    ROWLENS_INLINE void value(const node& type, const T& scalar) {
        if (text_) return add_to_text(type, scalar);
        const slot& at = enter(type);
        const flat_cell cell = printed_cell(type.kind, scalar, record_.text());
        add(at.first, cell.kind, cell.text, cell.form);
    }

    void begin(const node& type) {
        if (!text_) {
            open_ = open_ == nullptr ? &layout_.root() : &enter(type);
            if (open_->is == treatment::exploded) {
                fill_to(open_->first);
                forks_.push_back({});
            }
            if (open_->is != treatment::json_text) return;
            scratch_.clear();
            text_.emplace(scratch_, type);
            text_type_ = &type;
        }
        text_->begin(type);
    }

    void end(const node& type) {
        if (text_) {
            text_->end(type);
            if (&type != text_type_) return;
            text_->finish();
            add(open_->first, value_kind::string, record_.text().copy(scratch_.view()));
            text_.reset();
        } else if (open_->is == treatment::exploded) {
            fill_to(open_->end);
            record_.end(forks_.back());
            forks_.set_size(forks_.size() - 1);
        }
        open_ = open_->parent;
    }

    /// Adds a number that is written just as it would be printed, without converting it. Returns false for any other
    /// value, which the caller then walks.
    template <class Source>
    ROWLENS_INLINE bool add_as_written(Source& from, typename Source::handle value, const node& type) {
        if constexpr (requires(std::string_view text) { from.as_written(value, text); }) {
            if (text_ || !open_->children[&type - type.parent->children].plain_number) return false;
            std::string_view text;
            if (!value || !from.as_written(value, text) || !json::detail::is_printed_number(text, type.kind))
                return false;
            const slot& at = enter(type);
            // The copy has the room after it that `printed_cell` promises.
            char* const copy = record_.text().room(max_scalar_size);
            std::memcpy(copy, text.data(), 8);
            std::memcpy(copy + 8, text.data() + std::min<std::size_t>(text.size(), 8), 8);
            add(at.first, value_kind::number, record_.text().commit(copy + text.size()));
            return true;
        }
        return false;
    }

    /// Call it after the walk.
    void finish() { fill_to(layout_.root().end); }

private:
    /// From this many on, the NULLs of an element are not held again for each element.
    static constexpr std::uint32_t many_nulls = 8;

    template <class T>
    ROWLENS_OUTLINE void add_to_text(const node& type, T scalar) {
        text_->value(type, scalar);
    }

    ROWLENS_INLINE const slot& enter(const node& type) {
        if (type.role == node_role::element || type.role == node_role::map_key) begin_element(type.role);
        return open_->children[&type - type.parent->children];
    }

    void begin_element(node_role role) {
        flat_record::fork& fork = forks_.back();
        if (fork.size() != 0) fill_to(open_->end);
        next_ = open_->first;
        record_.begin_element(fork, columns_[next_]);
        if (role == node_role::element) record_.add_position(fork, columns_[next_++]);
    }

    ROWLENS_INLINE void add(std::uint32_t column, value_kind kind, std::string_view text,
                            cell_form form = cell_form::plain) {
        fill_to(column);
        record_.add(columns_[next_++], kind, text, form);
    }

    ROWLENS_INLINE void fill_to(std::uint32_t column) {
        if (next_ != column) add_nulls(column);
    }

    ROWLENS_OUTLINE void add_nulls(std::uint32_t end) {
        if (end - next_ < many_nulls || forks_.empty() || forks_.back().size() < 2) {
            for (; next_ != end; ++next_) record_.add(columns_[next_]);
            return;
        }
        if (!all_nulls_) {
            all_nulls_ = record_.set_aside([this] {
                for (const flat_column& column : layout_.columns()) record_.add(column);
            });
        }
        record_.repeat({all_nulls_->begin + next_, all_nulls_->begin + end});
        next_ = end;
    }

    const flat_layout& layout_;
    const flat_column* columns_;
    flat_record& record_;
    buffer<flat_record::fork>& forks_;
    text_buffer& scratch_;
    const slot* open_ = nullptr;  // The innermost container that has begun.
    std::uint32_t next_ = 0;      // The first column that the current row has no cell for.
    std::optional<cell_run> all_nulls_;
    std::optional<json_text_writer> text_;  // This is set while the walk is inside JSON text.
    const node* text_type_ = nullptr;
};

/// The `walk` that `walk_opened` finds for this sink's members and elements. It takes the commonest types first, in the
/// caller's own loop.
template <source Source>
ROWLENS_INLINE void walk(Source& from, typename Source::handle value, const node& type, schema_flattener& sink) {
    if (type.kind == type_kind::string) {
        std::string_view text;
        return read_scalar(from, value, type, text) ? sink.value(type, text) : sink.null(type);
    }
    if (!is_scalar(type.kind)) return walk_container(from, value, type, sink);
    if (!sink.add_as_written(from, value, type)) walk<Source, schema_flattener>(from, value, type, sink);
}

}  // namespace rowlens::detail
