#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowlens/json/detail/binding/binder.hpp>
#include <rowlens/json/detail/binding/sparse_values.hpp>
#include <rowlens/json/detail/binding/token_tree.hpp>
#include <rowlens/json/detail/index/sparse_kernel.hpp>

namespace rowlens::json::detail {

/// Binds a record of the sparse index to all of a schema's structs at once.
///
/// For each node it checks the value that the node takes, and writes a few ordinary tokens that stand for that value.
/// The views read those as they read the full index. If such a value or its key is unusual, the record is left to the
/// full index before any view of it exists.
class sparse_binder {
public:
    using handle = token_tree::handle;

    /// Returns whether a schema needs nothing that the sparse index lacks: it is structs and scalars, taken by their
    /// keys alone, and none is deeper than a record may be. For a compile-time schema, `has_only_structs` of
    /// json/reader.hpp decides first, so that this code need not be compiled.
    ROWLENS_COLD static bool suits(const binding_plan& prepared, std::size_t max_depth) {
        const plan& layout = prepared.layout();
        const auto fits = [&](const node& type) {
            if (is_scalar(type.kind) || is_ignored(type)) return true;
            return type.kind == type_kind::struct_ && !prepared.keys(type).has_more_rules &&
                   level_of(type) <= std::min(sparse_index::most_levels, max_depth);
        };
        for (const node& type : layout.nodes()) {
            if (!fits(type)) return false;
        }
        return token_count(layout.nodes().size()) < index::usual_size;
    }

    /// Requires `suits`. `prepared` must outlive the reading.
    ROWLENS_COLD explicit sparse_binder(const binding_plan& prepared) : parts_(prepared.layout().nodes().size(), {}) {
        const plan& layout = prepared.layout();
        for (const node& type : layout.nodes()) {
            part& own = parts_[type.id];
            own.scalar = token_count(type.id) + 1;
            if (is_scalar(type.kind) || is_ignored(type)) continue;
            own.type = &type;
            own.guesser = prepared.keys(type).matcher.guess();
            own.fields = parts_.data() + (type.children - &layout.root());
            own.level = level_of(type);
            own.size = type.size;
            sparse_.levels = own.level;  // Nodes come breadth first.
            for (const key_table::key& each : prepared.keys(type).taken.keys()) filter_.add(each.text);
        }
    }

    /// Indexes `text`, which is as `sparse_index` needs it, and puts the nodes' tokens in place of those in `into`,
    /// whose stamps `tree` must have moved past. Returns false if it has no whole record.
    bool start_batch(std::string_view text, index& into, const token_tree& tree, binder<token_tree>& keys) {
        sparse_.text = text;
        kernel_.build(sparse_, filter_);
        next_mark_ = 0;
        into.text = {text.data(), text.size() + sparse_index::margin};
        into.readable = text.data();
        into.readable_before = 0;
        into.readable_size = into.text.size();
        const std::size_t count = token_count(parts_.size());
        into.tokens.clear();
        into.positions.clear();
        into.tokens.room(count);
        into.positions.room(count);
        into.ends.room(count);
        into.tokens.set_size(count);
        tokens_ = into.tokens.data();
        positions_ = into.positions.data();
        for (part& own : parts_) {
            into.ends[own.scalar] = own.scalar;
            if (own.type == nullptr) continue;
            into.tokens[own.object()] = token::open | token::brace;
            into.ends[own.object()] = own.object() + 2;
            own.slots = keys.bind_unfilled(tree, own.object(), *own.type);
            own.on_level = sparse_.on_level[own.level - 1].data();
        }
        return has_record();
    }

    [[nodiscard]] bool has_record() const noexcept { return next_mark_ != sparse_.whole; }
    void drop_batch() noexcept { next_mark_ = sparse_.whole; }

    /// The position of the next mark, which should be a record's opener.
    [[nodiscard]] std::size_t next_position() const noexcept { return sparse_.positions[next_mark_]; }

    /// Binds the record whose opener is the next mark, and gives the position after it; or 0 if it cannot.
    ROWLENS_INLINE std::size_t bind_record() {
        const std::size_t closer = bind_object(next_mark_, parts_[0]);
        next_mark_ = closer + 1;
        return closer != 0 ? sparse_.positions[closer] + std::size_t{1} : 0;
    }

    [[nodiscard]] handle row() const noexcept { return parts_[0].object(); }

private:
    /// What is prepared for a node.
    struct part {
        handle scalar = 0;           ///< The token for a scalar value. The one before it has its start.
        const node* type = nullptr;  ///< This and the rest are for a struct only.
        key_matcher::guesser guesser;
        const part* fields = nullptr;
        std::size_t size = 0;
        std::size_t level = 0;
        handle* slots = nullptr;
        const std::uint64_t* on_level = nullptr;

        /// The token for an object. The one after it is its closer.
        [[nodiscard]] handle object() const noexcept { return scalar + 1; }
    };

    static constexpr handle token_count(std::size_t nodes) noexcept { return static_cast<handle>(4 * nodes + 1); }
    static std::size_t level_of(const node& type) noexcept {
        return type.parent != nullptr ? level_of(*type.parent) + 1 : 1;
    }

    /// No key leads to such a node, so its type does not matter.
    static bool is_ignored(const node& type) noexcept {
        return type.ignored || (type.parent != nullptr && is_ignored(*type.parent));
    }

    /// Binds the object whose brace is the mark `opener`. Returns the mark of its closer, or 0 if it cannot bind it.
    std::size_t bind_object(std::size_t opener, const part& own) {
        clear_slots(own.slots, own.size);
        positions_[own.object()] = sparse_.positions[opener];
        for (std::size_t first = opener + 1;; first += window_size) {
            for (std::uint64_t marks = window(own.on_level, first); marks != 0; marks &= marks - 1) {
                const std::size_t mark = first + static_cast<unsigned>(std::countr_zero(marks));
                const std::size_t at = sparse_.positions[mark];
                if (sparse_.marks[mark] != ':') {
                    positions_[own.object() + 1] = static_cast<std::uint32_t>(at);
                    return sparse_.marks[mark] == '}' ? mark : 0;
                }
                if (!sparse_.is_plain_end(at - 1)) [[unlikely]] {
                    return 0;
                }
                const char* const colon = sparse_.text.data() + at;
                const key_pattern* const guess = own.guesser(rowlens::detail::load_word(colon - 8))->fit(colon);
                std::ptrdiff_t slot = guess->slot;
                if (own.slots[slot] != 0) {
                    const std::uint32_t field = guess == &untaken_key ? key_table::none : guess->field_for(colon);
                    if (field == key_table::none) continue;
                    if (field == key_pattern::unsure || own.slots[field] != 0) return 0;
                    slot = field;
                }
                if (!bind_value(mark, colon + 1, own.fields[slot], own.slots[slot])) [[unlikely]] {
                    return 0;
                }
            }
        }
    }

    /// Checks and binds the value after the mark `colon`, whose text starts at `first` or after blanks there. Returns
    /// false if the value is unusual.
    ROWLENS_INLINE bool bind_value(std::size_t colon, const char* first, const part& own, handle& slot) {
        first = skip_blanks(first);
        if (own.type != nullptr) {
            slot = own.object();
            if (*first == '{') return bind_object(colon + 1, own) != 0;
            // A view of any other scalar would bind the struct anew.
            if (!std::string_view{first, 4}.starts_with("null")) return false;
        }
        const char* const text = sparse_.text.data();
        const char* last = nullptr;
        std::uint8_t bits = token::comma | token::value | token::odd;
        if (*first == '"') {
            const std::size_t quote = sparse_.next_quote(static_cast<std::size_t>(first - text) + 1);
            last = text + quote + 1;
            if (sparse_.is_plain_end(quote)) {
                bits = token::comma | token::value;
            } else if (!is_sound_string({first + 1, text + quote}, kernel_.surely_utf8)) {
                return false;
            }
        } else {
            last = skip_bare_word(first);
            if (last == first) return false;
        }
        const std::size_t value = slot = own.scalar;
        positions_[value - 1] = static_cast<std::uint32_t>(first - text) - 1;
        positions_[value] = static_cast<std::uint32_t>(last - text);
        const char next = *skip_blanks(last);
        tokens_[value] = bits;
        return next == ',' || next == '}';
    }

    rowlens::detail::plain_vector<part> parts_;  // This is indexed by node id.
    sparse_kernel kernel_ = sparse_kernel_for(rowlens::detail::chosen_instruction_set());
    key_filter filter_;
    sparse_index sparse_;
    std::size_t next_mark_ = 0;
    std::uint8_t* tokens_ = nullptr;
    std::uint32_t* positions_ = nullptr;
};

}  // namespace rowlens::json::detail
