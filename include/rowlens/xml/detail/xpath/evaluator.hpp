#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include <rowlens/xml/detail/xpath/selection.hpp>
#include <rowlens/xml/detail/xpath/strings.hpp>

namespace rowlens::xml::detail {

/// Evaluates compiled XPaths over a document. `boolean`, `number` and `string` take an expression of any type, and
/// convert as XPath's functions of those names do.
class evaluator : public selection<evaluator> {
public:
    explicit evaluator(document& doc) noexcept : selection{doc} {}

    bool boolean(expression& value, const context& here) {
        switch (value.type) {
        case xpath_type::nodes: return !for_nodes(value, here, [](node_id) { return false; });
        case xpath_type::number: return is_true(number(value, here));
        case xpath_type::string: return !string(value, here).empty();
        case xpath_type::boolean: break;
        }
        auto& operands = value.operands;
        const auto truth = [&](expression& each) { return boolean(each, here); };
        switch (value.does) {
        case operation::any: return std::any_of(operands.begin(), operands.end(), truth);
        case operation::all: return std::all_of(operands.begin(), operands.end(), truth);
        case operation::comparison: return compare_run(value, here);
        case operation::boolean: return truth(operands[0]);
        case operation::not_: return !truth(operands[0]);
        default: return test_strings(value, here);
        }
    }

    double number(expression& value, const context& here) {
        if (value.type == xpath_type::boolean) return boolean(value, here) ? 1 : 0;
        if (value.type != xpath_type::number) return xpath_number(string(value, here));
        const auto operand = [&] { return number(value.operands[0], here); };
        switch (value.does) {
        case operation::literal: return value.number;
        case operation::last: return static_cast<double>(here.size);
        case operation::position: return static_cast<double>(here.position);
        case operation::count: return static_cast<double>(nodes(value.operands[0], here).size());
        case operation::string_length: return static_cast<double>(count_code_points(string(value.operands[0], here)));
        case operation::sum: return sum(value.operands[0], here);
        case operation::floor: return std::floor(operand());
        case operation::ceiling: return std::ceil(operand());
        case operation::round: return xpath_round(operand());
        case operation::negate: return -operand();
        case operation::arithmetic: return calculate(value, here);
        default: return operand();
        }
    }

    /// It lasts until `value` is evaluated again.
    std::string_view string(expression& value, const context& here) {
        if (value.type == xpath_type::boolean) return boolean(value, here) ? "true" : "false";
        if (value.type == xpath_type::number) return xpath_string(number(value, here), value.text);
        if (value.type == xpath_type::nodes) {
            node_id first = root_node;
            return find_first(value, here, first) ? string_value(doc_, first, value.text) : std::string_view{};
        }
        const auto operand = [&](std::size_t index) { return string(value.operands[index], here); };
        switch (value.does) {
        case operation::literal: return value.text;
        case operation::string: return operand(0);
        case operation::concat:
            value.text.clear();
            for (expression& each : value.operands) value.text += string(each, here);
            return value.text;
        case operation::substring_before:
        case operation::substring_after: return split(operand(0), operand(1), value.does);
        case operation::substring: return substring(value, here);
        case operation::normalize_space: return normalize_space(operand(0), value.text);
        case operation::translate: return xpath_translate(operand(0), operand(1), operand(2), value.text);
        default: return name_of(value, here);
        }
    }

    /// Evaluates `test` as a predicate: a number holds if it equals the context's position.
    ROWLENS_INLINE bool holds(expression& test, const context& here) {
        if (test.is_attribute_step()) return has_attribute(here.at, test.steps[0].test);
        if (test.does == operation::not_ && test.operands[0].is_attribute_step()) {
            return !has_attribute(here.at, test.operands[0].steps[0].test);
        }
        if (test.type != xpath_type::number) return boolean(test, here);
        return (test.does == operation::literal ? test.number : number(test, here)) ==
               static_cast<double>(here.position);
    }

    /// Adds what a call of `id()` finds to its `found`.
    void add_ids(expression& call, const context& here) {
        any_string(call.operands[0], here, [&](std::string_view words) {
            for (words = trim(words); !words.empty();) {
                const std::string_view word = words.substr(0, words.find_first_of(" \t\r\n"));
                if (const node_id element = axes_.element_with_id(word); element != 0) call.found.push_back(element);
                words = trim(words.substr(word.size()));
            }
            return false;
        });
    }

private:
    /// The fast path for the commonest predicates, `[@name]` and `[not(@name)]`.
    [[nodiscard]] ROWLENS_INLINE bool has_attribute(node_id element, const node_test& test) const noexcept {
        bool found = false;
        doc_.for_attributes(element,
                            [&](node_id id) __attribute__((always_inline)) { found = found || test.passes(doc_[id]); });
        return found;
    }

    /// One thunk for all callers keeps the walk from being compiled for each.
    struct string_test {
        void* callable;
        bool (*call)(void*, std::string_view);
    };

    static bool is_true(double value) noexcept { return value != 0 && !std::isnan(value); }

    bool find_first(expression& set, const context& here, node_id& first) {
        return !for_nodes(set, here, [&first](node_id id) {
            first = id;
            return false;
        });
    }

    /// Whether `test` holds for the string of any node of a node set, or for that of another value.
    template <class Test>
    bool any_string(expression& value, const context& here, Test test) {
        const auto call = [](void* callable, std::string_view text) { return (*static_cast<Test*>(callable))(text); };
        return any_string_passes(value, here, {&test, call});
    }

    bool any_string_passes(expression& value, const context& here, string_test test) {
        if (value.type != xpath_type::nodes) return test.call(test.callable, string(value, here));
        return !for_nodes(value, here,
                          [&](node_id id) { return !test.call(test.callable, string_value(doc_, id, value.text)); });
    }

    template <class Test>
    bool any_number(expression& value, const context& here, Test test) {
        if (value.type != xpath_type::nodes) return test(number(value, here));
        return any_string(value, here, [&](std::string_view text) { return test(xpath_number(text)); });
    }

    static bool relates(binary_operator how, double left, double right) noexcept {
        switch (how) {
        case binary_operator::equal: return left == right;
        case binary_operator::not_equal: return left != right;
        case binary_operator::less: return left < right;
        case binary_operator::less_equal: return left <= right;
        case binary_operator::greater: return left > right;
        default: return left >= right;
        }
    }

    static bool is_equality(binary_operator how) noexcept { return how <= binary_operator::not_equal; }

    /// `value` as the number that it counts as beside a boolean.
    double beside_boolean(expression& value, binary_operator how, const context& here) {
        if (is_equality(how) || value.type == xpath_type::nodes) return boolean(value, here) ? 1 : 0;
        return number(value, here);
    }

    bool compare(expression& left, binary_operator how, expression& right, const context& here) {
        if (left.type == xpath_type::boolean || right.type == xpath_type::boolean) {
            return relates(how, beside_boolean(left, how, here), beside_boolean(right, how, here));
        }
        if (!is_equality(how) || left.type == xpath_type::number || right.type == xpath_type::number) {
            return any_number(right, here, [&](double b) {
                return any_number(left, here, [&](double a) { return relates(how, a, b); });
            });
        }
        return any_string(right, here, [&](std::string_view b) {
            return any_string(left, here,
                              [&](std::string_view a) { return (a == b) == (how == binary_operator::equal); });
        });
    }

    bool compare_run(expression& run, const context& here) {
        bool truth = compare(run.operands[0], run.operators[0], run.operands[1], here);
        for (std::size_t index = 1; index < run.operators.size(); ++index) {
            const binary_operator how = run.operators[index];
            truth = relates(how, truth ? 1 : 0, beside_boolean(run.operands[index + 1], how, here));
        }
        return truth;
    }

    bool test_strings(expression& call, const context& here) {
        if (call.operands.empty()) return call.does == operation::true_;
        const std::string_view text = string(call.operands[0], here);
        if (call.does == operation::lang) return is_in_language(doc_, here.at, text);
        const std::string_view part = string(call.operands[1], here);
        return call.does == operation::starts_with ? text.starts_with(part) : text.find(part) != std::string_view::npos;
    }

    double calculate(expression& run, const context& here) {
        double total = number(run.operands[0], here);
        for (std::size_t index = 0; index < run.operators.size(); ++index) {
            const double next = number(run.operands[index + 1], here);
            switch (run.operators[index]) {
            case binary_operator::plus: total += next; break;
            case binary_operator::minus: total -= next; break;
            case binary_operator::times: total *= next; break;
            case binary_operator::divide: total /= next; break;
            default: total = std::fmod(total, next);
            }
        }
        return total;
    }

    double sum(expression& set, const context& here) {
        double total = 0;
        any_number(set, here, [&total](double each) {
            total += each;
            return false;
        });
        return total;
    }

    static std::string_view split(std::string_view text, std::string_view at, operation side) {
        const std::size_t found = text.find(at);
        if (found == std::string_view::npos) return {};
        return side == operation::substring_before ? text.substr(0, found) : text.substr(found + at.size());
    }

    std::string_view substring(expression& call, const context& here) {
        const double first = xpath_round(number(call.operands[1], here));
        const double last = call.operands.size() == 2 ? HUGE_VAL : first + xpath_round(number(call.operands[2], here));
        return xpath_substring(string(call.operands[0], here), first, last);
    }

    std::string_view name_of(expression& call, const context& here) {
        node_id id = root_node;
        find_first(call.operands[0], here, id);
        if (call.does == operation::namespace_uri) return namespace_uri(doc_, id);
        const bool whole = call.does == operation::name || doc_[id].is(node_kind::instruction);
        return whole ? doc_[id].name() : doc_[id].local_name();
    }
};

}  // namespace rowlens::xml::detail
