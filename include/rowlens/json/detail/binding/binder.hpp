#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <rowlens/core/detail/memory/buffer.hpp>
#include <rowlens/json/detail/binding/binding_plan.hpp>
#include <rowlens/json/detail/binding/token_tree.hpp>

namespace rowlens::json::detail {

/// A struct has at least this many slots, because clearing a fixed number of them needs no call.
inline constexpr std::size_t least_slots = 16;

template <class Handle>
ROWLENS_INLINE void clear_slots(Handle* slots, std::size_t count) noexcept {
    std::fill_n(slots, least_slots, Handle{});
    if (count > least_slots) [[unlikely]] {
        std::fill(slots + least_slots, slots + count, Handle{});
    }
}

template <class Tree>
class binder;

/// The state of one struct of the schema: the value that was last bound to it, and a slot for each field's value.
template <class Tree>
struct binding {
    using handle = typename Tree::handle;

    /// Binds an object. Returns false after a fault.
    using loop = bool (*)(Tree&, handle, binding&);

    /// This is the tree's stamp of the value that the slots describe. No other value, in any record, has that stamp.
    decltype(std::declval<const Tree&>().stamp(handle{})) bound{};

    /// Each field has a slot for its value. `slots[-1]` exists too, and is never NULL: the loops in key_loops.ipp send
    /// every key that needs a closer look there, so one test finds both those keys and repeated ones.
    handle* slots = nullptr;
    std::size_t size = 0;
    loop bind = nullptr;          ///< The loop for the next object.
    loop first_choice = nullptr;  ///< The quickest loop that the struct's keys allow.
    loop general = nullptr;       ///< The quickest that takes the keys in any order.
    key_matcher::guesser guesser;
    const key_guesses* guesses = nullptr;
    bool has_more_rules = false;
    std::uint8_t turns = 0;  ///< The loops count objects here, to go back to `first_choice` now and then.
    const struct_keys* keys = nullptr;
    const node* type = nullptr;
    binder<Tree>* owner = nullptr;

    ROWLENS_INLINE handle* clear() noexcept {
        bound = {};
        handle* const cleared = slots;
        clear_slots(cleared, size);
        return cleared;
    }

    /// Completes the binding of `object`, once each key has been matched. Returns false after a fault.
    ROWLENS_INLINE bool finish(Tree& tree, handle object) {
        if (has_more_rules) [[unlikely]] {
            return owner->apply_more_rules(tree, object, *this);
        }
        bound = tree.stamp(object);
        return true;
    }
};

/// Returns the quickest loop for a struct whose keys lie in indexed text. See key_loops.ipp.
ROWLENS_DECL binding<token_tree>::loop quickest_loop(const struct_keys& keys) noexcept;

/// Decides which member of an object, or element of an array, each field of a struct takes. That is called binding.
/// For `struct<a,b>`, binding `{"b":1,"c":2}` leaves NULL in the slot of `a`, and the handle of 1 in that of `b`.
///
/// Each struct of the schema has one set of slots, for the last value that was bound to it. So a view needs no table of
/// its own, and reading allocates nothing. A program that goes back and forth between two elements of one array has
/// them bound again each time.
template <class Tree>
class binder {
public:
    using handle = typename Tree::handle;

    struct map_key {
        std::string_view text;
        handle key;
    };

    explicit binder(std::shared_ptr<const binding_plan> prepared);
    binder(const binder&) = delete;
    binder& operator=(const binder&) = delete;

    [[nodiscard]] const binding_plan& prepared() const noexcept { return *plan_; }

    /// Returns whether `value` is what was last bound to `type`.
    [[nodiscard]] ROWLENS_INLINE bool holds(const Tree& tree, handle value, const node& type) const noexcept {
        return bindings_[type.id].bound == tree.stamp(value);
    }

    /// Requires `holds`.
    [[nodiscard]] ROWLENS_INLINE handle field(const node& type, std::size_t index) const noexcept {
        return bindings_[type.id].slots[index];
    }

    [[nodiscard]] ROWLENS_INLINE const binding<Tree>& binding_of(const node& type) const noexcept {
        return bindings_[type.id];
    }

    [[nodiscard]] binding<Tree>& binding_of(const node& type) noexcept { return bindings_[type.id]; }

    /// Makes `loop` the first choice for a struct. Call it before any input is read.
    void prefer(const node& type, typename binding<Tree>::loop loop) noexcept {
        bindings_[type.id].bind = bindings_[type.id].first_choice = loop;
    }

    /// Notes that `value` has passed the checks for `type`, a struct or a map, so that `holds` is true for it.
    ROWLENS_INLINE void remember(const Tree& tree, handle value, const node& type) noexcept {
        bindings_[type.id].bound = tree.stamp(value);
    }

    /// Binds `object` by its keys, with the loop that the struct now prefers. Returns false after a fault.
    ROWLENS_INLINE bool bind_by_key(Tree& tree, handle object, const node& type) {
        binding<Tree>& own = bindings_[type.id];
        return own.bind(tree, object, own);
    }

    /// Binds `value` by position. If it is no array, every field is NULL. Returns false after a fault.
    bool bind_by_position(Tree& tree, handle value, const node& type);

    /// Binds `value` with every field NULL, and returns the slots for the caller to fill in.
    ROWLENS_INLINE handle* bind_unfilled(const Tree& tree, handle value, const node& type) noexcept {
        handle* const slots = bindings_[type.id].clear();
        remember(tree, value, type);
        return slots;
    }

    /// Returns the field that a member of the bound object belongs to, whether it is read or not; or `key_table::none`.
    std::uint32_t field_of_member(Tree& tree, handle key, handle value, const node& type);

    /// Lists the keys of `object`, a map, in `map_keys()`. Returns false after reporting one that comes twice.
    bool check_map_keys(Tree& tree, handle object, const node& type);

    /// A caller may replace the texts, and then ask `repeated_map_key` whether two are equal.
    [[nodiscard]] rowlens::detail::plain_vector<map_key>& map_keys() noexcept { return map_keys_; }
    handle repeated_map_key();

    /// Starts or stops watching whether any column matches a key. The reader's counts get the answer, for the warning
    /// that none did. Watching ends with the first record that has a match, so later records pay nothing for it.
    void watch_keys(bool on) noexcept {
        binding<Tree>& row = bindings_[0];
        if (on || is_watching()) row.bind = on ? bind_watching : row.first_choice;
    }

    [[nodiscard]] bool is_watching() const noexcept { return bindings_[0].bind == bind_watching; }

    // The loops in key_loops.ipp fall back on these.

    /// Gives `value` to the field that takes `key`, if any. Returns false if that field has a value already.
    bool take_by_text(Tree& tree, handle key, handle value, binding<Tree>& own);

    /// Binds an object in which two keys lead to one field. Returns false after a fault.
    bool bind_colliding(Tree& tree, handle object, binding<Tree>& own);

    /// Applies the rules that need the whole object: shared keys, dots in keys, and unknown members. Returns false
    /// after a fault.
    bool apply_more_rules(Tree& tree, handle object, binding<Tree>& own);

private:
    static bool bind_by_text(Tree& tree, handle object, binding<Tree>& own);
    static bool bind_watching(Tree& tree, handle object, binding<Tree>& own);
    static void fail_duplicate(Tree& tree, handle object, handle key, const node& at, bool in_map);

    bool take_dotted_keys(Tree& tree, handle object, binding<Tree>& own);
    bool refuse_unknown(Tree& tree, handle object, binding<Tree>& own);
    std::string_view folded(std::string_view text);
    std::string_view without_dots(std::string_view text);

    rowlens::detail::plain_vector<binding<Tree>> bindings_;  // A node's id is its position here.
    std::shared_ptr<const binding_plan> plan_;
    rowlens::detail::plain_vector<handle> slots_;
    handle* keys_taken_ = nullptr;  // Working space: the key that each field of one struct has taken.
    rowlens::detail::plain_vector<map_key> map_keys_;
    text_buffer folded_;
    text_buffer without_dots_;
};

/// Returns a key in lower case. The text lasts as long as the record.
template <class Tree>
std::string_view lowered_key(Tree& tree, typename Tree::handle key);

}  // namespace rowlens::json::detail

#ifndef ROWLENS_SEPARATE_COMPILATION
#include <rowlens/json/detail/binding/binder.ipp>
#include <rowlens/json/detail/binding/key_loops.ipp>
#endif
