#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/xml/detail/scan/document.hpp>

// A compiled XPath. With no variables, the type of every part is known when it is compiled.
namespace rowlens::xml::detail {

enum class xpath_type : std::uint8_t { nodes, boolean, number, string };

enum class axis : std::uint8_t {
    child,
    attribute,
    self,
    descendant,
    descendant_or_self,
    following_sibling,
    following,
    namespace_,
    parent,
    ancestor,
    ancestor_or_self,
    preceding_sibling,
    preceding,
};

/// The names are in the order of `axis`.
inline constexpr std::array<std::string_view, 13> axis_names{
    "child",     "attribute", "self",     "descendant",       "descendant-or-self", "following-sibling", "following",
    "namespace", "parent",    "ancestor", "ancestor-or-self", "preceding-sibling",  "preceding"};

enum class operation : std::uint8_t {
    // The functions, in the order of `functions`.
    last,
    position,
    count,
    id,
    local_name,
    namespace_uri,
    name,
    string,
    concat,
    starts_with,
    contains,
    substring_before,
    substring_after,
    substring,
    string_length,
    normalize_space,
    translate,
    boolean,
    not_,
    true_,
    false_,
    lang,
    number,
    sum,
    floor,
    ceiling,
    round,
    // Runs of binary operators of one precedence are one expression, so that a long run is not a deep tree.
    any,
    all,
    comparison,
    arithmetic,
    union_,
    negate,
    literal,
    filter,  ///< The first operand, filtered by the others.
    path,    ///< Steps from the operand if there is one, else from the root or the context node.
};

enum class binary_operator : std::uint8_t {
    or_,
    and_,
    equal,
    not_equal,
    less_equal,
    less,
    greater_equal,
    greater,
    plus,
    minus,
    times,
    divide,
    modulo,
    union_,
};

struct function_signature {
    std::string_view name;
    xpath_type result;
    std::size_t least;
    std::size_t most;  ///< Where `least` is 0 and this is 1, the argument defaults to the context node.
    bool takes_nodes = false;
};

inline constexpr std::array<function_signature, 27> functions{{
    {"last", xpath_type::number, 0, 0},
    {"position", xpath_type::number, 0, 0},
    {"count", xpath_type::number, 1, 1, true},
    {"id", xpath_type::nodes, 1, 1},
    {"local-name", xpath_type::string, 0, 1, true},
    {"namespace-uri", xpath_type::string, 0, 1, true},
    {"name", xpath_type::string, 0, 1, true},
    {"string", xpath_type::string, 0, 1},
    {"concat", xpath_type::string, 2, SIZE_MAX},
    {"starts-with", xpath_type::boolean, 2, 2},
    {"contains", xpath_type::boolean, 2, 2},
    {"substring-before", xpath_type::string, 2, 2},
    {"substring-after", xpath_type::string, 2, 2},
    {"substring", xpath_type::string, 2, 3},
    {"string-length", xpath_type::number, 0, 1},
    {"normalize-space", xpath_type::string, 0, 1},
    {"translate", xpath_type::string, 3, 3},
    {"boolean", xpath_type::boolean, 1, 1},
    {"not", xpath_type::boolean, 1, 1},
    {"true", xpath_type::boolean, 0, 0},
    {"false", xpath_type::boolean, 0, 0},
    {"lang", xpath_type::boolean, 1, 1},
    {"number", xpath_type::number, 0, 1},
    {"sum", xpath_type::number, 1, 1, true},
    {"floor", xpath_type::number, 1, 1},
    {"ceiling", xpath_type::number, 1, 1},
    {"round", xpath_type::number, 1, 1},
}};

/// Which nodes of an axis a step takes.
struct node_test {
    /// A node passes if its shape, masked, is `shape`, and its name starts with `name`.
    std::uint32_t mask = 0;
    std::uint32_t shape = 0;
    std::string name{};
    /// It takes any element, and the step's first predicate tests for a name in a bound namespace.
    bool names_by_predicate = false;

    static node_test any_node() { return {}; }
    static node_test no_node() { return {0, 1}; }
    static node_test of_kind(node_kind kind) { return {7, node_shape(kind, 0)}; }
    static node_test prefixed(node_kind kind, std::string_view prefix) {
        return {7, node_shape(kind, 0), std::string{prefix}};
    }
    static node_test named(node_kind kind, std::string_view name) {
        return {~std::uint32_t{0}, node_shape(kind, name.size()), std::string{name}};
    }

    [[nodiscard]] bool takes_any_node() const noexcept { return mask == 0 && shape == 0; }
    [[nodiscard]] bool takes_elements_only() const noexcept { return mask != 0 && (shape & 7U) == 0; }
    [[nodiscard]] bool names_an_element() const noexcept { return mask > 7 && takes_elements_only(); }

    [[nodiscard]] ROWLENS_INLINE bool passes(const xml_node& each) const noexcept {
        return (each.shape & mask) == shape && each.name().size() >= name.size() &&
               same_bytes(each.name_data, name.data(), name.size());
    }
};

struct expression;

struct step {
    explicit step(axis direction) noexcept;

    /// Whether a predicate depends on a node's place on the axis.
    [[nodiscard]] bool counts_nodes() const noexcept;

    axis along;
    node_test test;
    std::vector<expression> predicates;
};

/// No part of an expression is evaluated again while its last result is in use, so each keeps the room for its own
/// result. That makes evaluation free of allocation, and an expression the property of one thread.
struct expression {
    expression(operation what, xpath_type result) noexcept : does{what}, type{result} {}

    // These are out of line because the parser moves and drops expressions in dozens of places.
    ROWLENS_OUTLINE expression(expression&&) noexcept = default;
    ROWLENS_OUTLINE expression& operator=(expression&&) noexcept = default;
    ROWLENS_OUTLINE ~expression() = default;

    operation does;
    xpath_type type;
    std::vector<expression> operands;
    std::vector<binary_operator> operators;  ///< These stand between the operands of a run of operators.
    std::vector<step> steps;
    bool absolute = false;
    bool direct = false;         ///< A path that one walk down from its start answers, in document order.
    bool kept = false;           ///< An absolute path in a predicate: it is followed once for each record.
    bool uses_position = false;  ///< It uses the position of its own context; a predicate inside it does not count.
    bool uses_size = false;
    double number = 0;
    std::string text;  ///< A string literal, or room for a string result.

    node_list found;
    node_list spare;
    std::uint64_t found_in = 0;  ///< If it is `kept`: the record that `found` is of.
    std::size_t offered = 0;     ///< A predicate of a direct walk counts here the nodes that it has been asked about.

    [[nodiscard]] bool is_fixed_position() const noexcept {
        return does == operation::literal && type == xpath_type::number;
    }

    /// Returns whether the expression is one step to the context's attributes, with no predicate.
    [[nodiscard]] bool is_attribute_step() const noexcept {
        return direct && !absolute && steps.size() == 1 && steps[0].along == axis::attribute &&
               steps[0].predicates.empty();
    }

    /// Returns whether the expression, used as a predicate, depends on the context's position or size.
    [[nodiscard]] bool is_positional() const noexcept {
        return type == xpath_type::number || uses_position || uses_size;
    }

    /// Whether the last step tests an element's name, with no `|` outside predicates.
    [[nodiscard]] bool selects_by_name() const noexcept {
        if (has_union()) return false;
        if (does == operation::filter) return operands[0].selects_by_name();
        return does == operation::path && !steps.empty() &&
               (steps.back().test.names_an_element() || steps.back().test.names_by_predicate);
    }

private:
    [[nodiscard]] bool has_union() const noexcept {
        return does == operation::union_ || (!operands.empty() && operands[0].has_union());
    }
};

inline step::step(axis direction) noexcept : along{direction} {}

inline bool step::counts_nodes() const noexcept {
    return std::any_of(predicates.begin(), predicates.end(), [](const auto& each) { return each.is_positional(); });
}

}  // namespace rowlens::xml::detail
