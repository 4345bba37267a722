#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/xml/detail/scan/document.hpp>

namespace rowlens::xml::detail {

/// A node id, and a bit for an attribute that an XPath selected: its value is trimmed, unlike that of one that the
/// mapping's rules reach.
using node_ref = std::uint32_t;
inline constexpr node_ref selected_bit = node_ref{1} << 31U;
constexpr node_id id_of(node_ref ref) noexcept { return ref & ~selected_bit; }

/// How the nodes of a slot were found, which decides how they become a value.
enum class origin : std::uint8_t {
    pending,   ///< A field that nothing has asked for yet.
    none,      ///< NULL.
    text,      ///< A scalar whose text is known.
    selected,  ///< An XPath's node set.
    item,      ///< The slot is one node, which is an item of an array.
    content,   ///< Elements that stand for their content, and attributes that stand for themselves.
    matches,   ///< The matches of a name.
    json,      ///< A `json` value whose text has been made.
    own_text,  ///< The slot is one element, which stands for its text.
};

enum class key_fault : std::uint8_t { none, invalid, repeated };

/// One value of the current record.
struct slot {
    origin is = origin::pending;
    bool named = false;        ///< Its nodes were selected by name.
    bool keeps_empty = false;  ///< Empty content is an empty container, not NULL.
    /// This applies to an open map. The slot after its entries is the key that has the fault.
    key_fault bad_key = key_fault::none;
    std::uint32_t count = 0;
    node_ref first = 0;          ///< The node itself if there is one, else where the nodes are listed.
    std::uint32_t children = 0;  ///< This is the slot of a container's first child, or 0 until the container is opened.
    std::uint32_t children_end = 0;
    std::uint32_t text_size = 0;
    const char* text_data = nullptr;

    ROWLENS_INLINE static slot null() noexcept { return {origin::none}; }
    ROWLENS_INLINE static slot of(origin is, node_ref only) noexcept { return {.is = is, .count = 1, .first = only}; }
    ROWLENS_INLINE static slot of_text(std::string_view text, node_ref near) noexcept {
        slot made = of(origin::text, near);
        made.set_text(text);
        return made;
    }

    [[nodiscard]] std::string_view text() const noexcept { return {text_data, text_size}; }

    ROWLENS_INLINE void set_text(std::string_view text) noexcept {
        is = origin::text;
        text_data = text.data();
        text_size = static_cast<std::uint32_t>(text.size());
    }
};

/// The values of the current record, as a tree that grows as it is read: opening a container appends its children.
/// Each is worked out once, so that reading it again takes no more room. Slot 0 is NULL.
class slot_table {
public:
    explicit slot_table(const document& doc) noexcept : doc_{doc} {}

    /// Adding a slot moves the others.
    slot& operator[](std::uint32_t index) noexcept { return slots_[index]; }

    void clear() {
        slots_.clear();
        lists_.clear();
        add(slot::null());
    }

    [[nodiscard]] std::uint32_t next_index() const noexcept { return static_cast<std::uint32_t>(slots_.size()); }
    ROWLENS_INLINE slot& add(const slot& made) {
        slot& added = *slots_.room(1) = made;
        slots_.set_size(slots_.size() + 1);
        return added;
    }
    /// Returns the slots from `index`, which may be `next_index()`, to the last.
    [[nodiscard]] const slot* from(std::uint32_t index) const noexcept { return slots_.data() + index; }

    /// Returns room for `count` more slots. `commit` adds those that were written there, up to `end`.
    ROWLENS_INLINE slot* room(std::size_t count) { return slots_.room(count); }
    void commit(const slot* end) noexcept { slots_.commit(end); }

    void drop_from(std::uint32_t index) noexcept { slots_.set_size(index); }

    /// A slot of the nodes that `gather(add)` adds; NULL if it adds none.
    template <class Gather>
    ROWLENS_INLINE slot listing(origin is, Gather gather) {
        const auto start = static_cast<std::uint32_t>(lists_.size());
        gather(list_end{lists_});
        const auto count = static_cast<std::uint32_t>(lists_.size()) - start;
        if (count <= 1) lists_.set_size(start);
        const node_ref first = count > 1 ? start : count == 1 ? lists_[start] : 0;
        return {.is = count == 0 ? origin::none : is, .count = count, .first = first};
    }

    [[nodiscard]] ROWLENS_INLINE node_ref ref_at(const slot& value, std::uint32_t index) const noexcept {
        return value.count == 1 ? value.first : lists_[value.first + index];
    }

    /// Returns the nodes of `value`. They last as long as it does, and until another list is made.
    [[nodiscard]] ROWLENS_INLINE std::span<const node_ref> listed(const slot& value) const noexcept {
        return {value.count <= 1 ? &value.first : lists_.data() + value.first, value.count};
    }

    /// The nodes as they are listed.
    template <class Each>
    ROWLENS_INLINE void for_listed(const slot& value, Each&& each) const {
        for (std::uint32_t index = 0; index < value.count; ++index) each(ref_at(value, index));
    }

    /// The nodes that make the value: for content, each element is replaced by its children, blank texts aside.
    template <class Each>
    ROWLENS_INLINE void for_nodes(const slot& value, Each&& each) const {
        const bool inside = value.is == origin::content || value.is == origin::matches;
        for_listed(value, [&](node_ref ref) {
            if (!inside || !node_at(ref).is(node_kind::element)) return each(ref);
            doc_.for_children(ref, [&](node_id child) {
                if (!doc_.is_blank_text(child)) each(child);
            });
        });
    }

    [[nodiscard]] ROWLENS_INLINE const xml_node& node_at(node_ref ref) const noexcept { return doc_[id_of(ref)]; }

    /// The value of a text or an attribute.
    [[nodiscard]] ROWLENS_INLINE std::string_view text_at(node_ref ref) const {
        const xml_node& each = node_at(ref);
        if (!each.in_tag()) return doc_.trimmed(each.value(), each.parent);
        return ref < selected_bit ? each.value() : trim(each.value());
    }

    /// A slot that lists the nodes of some content.
    ROWLENS_OUTLINE slot expanded(const slot& content) {
        return listing(origin::selected, [&](auto add) { for_nodes(content, add); });
    }

private:
    struct list_end {
        buffer<node_ref>& lists;

        ROWLENS_INLINE void operator()(node_ref ref) const {
            *lists.room(1) = ref;
            lists.set_size(lists.size() + 1);
        }
    };

    const document& doc_;
    buffer<slot> slots_;
    buffer<node_ref> lists_;
};

}  // namespace rowlens::xml::detail
