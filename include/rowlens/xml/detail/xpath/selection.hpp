#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <rowlens/xml/detail/xpath/axes.hpp>
#include <rowlens/xml/detail/xpath/expression.hpp>

namespace rowlens::xml::detail {

struct context {
    node_id at = root_node;
    std::size_t position = 1;
    std::size_t size = 1;
};

/// The half of evaluation that gives node sets. `Values` is the other half, which has `holds` and `add_ids`.
template <class Values>
class selection {
public:
    /// Call this when the document holds another record.
    void reset() noexcept {
        axes_.reset();
        ++record_;
    }

    /// Calls `each` on the nodes of a node set, in document order, while it returns true. Returns false if `each`
    /// stopped the walk.
    template <class Each>
    ROWLENS_INLINE bool for_nodes(expression& set, const context& here, Each&& each) {
        if (set.direct) {
            const node_id from = set.absolute ? root_node : here.at;
            return set.steps.empty() ? each(from) : walk(set.steps.data(), &set.steps.back(), from, each);
        }
        const node_list& found = nodes(set, here);
        return std::all_of(found.data(), found.data() + found.size(), [&](node_id id) { return each(id); });
    }

    /// Returns the nodes of `set` in document order. They stay valid until `set` is evaluated again.
    const node_list& nodes(expression& set, const context& here) {
        if (set.kept && std::exchange(set.found_in, record_) == record_) return set.found;
        set.found.clear();
        const auto add = [&set](node_id id) {
            set.found.push_back(id);
            return true;
        };
        if (set.direct) {
            for_nodes(set, here, add);
        } else if (set.does == operation::path) {
            set.operands.empty() ? add(set.absolute ? root_node : here.at) : for_nodes(set.operands[0], here, add);
            for (step& each : set.steps) take_step(each, set);
        } else if (set.does == operation::filter) {
            for_nodes(set.operands[0], here, add);
            filter(set.found, 0, std::span{set.operands}.subspan(1));
        } else if (set.does == operation::union_) {
            for (expression& each : set.operands) for_nodes(each, here, add);
            axes_.order(set.found);
        } else {
            values().add_ids(set, here);
            axes_.order(set.found);
        }
        return set.found;
    }

private:
    friend Values;

    explicit selection(document& doc) noexcept : doc_{doc}, axes_{doc} {}

    Values& values() noexcept { return static_cast<Values&>(*this); }

    /// A direct walk: child and attribute steps, depth first, with no list between them. It is as deep as the record.
    template <class Each>
    [[gnu::flatten]] bool walk(step* at, const step* last, node_id from, Each& each) {
        for (expression& test : at->predicates) test.offered = 0;
        const bool filtered = !at->predicates.empty();
        const node_id end = doc_[from].end;
        bool more = true;
        // A last step such as `text()` is taken with no call.
        const bool ends_plainly = at + 1 == last && last->along == axis::child && last->predicates.empty() &&
                                  !last->test.takes_elements_only();
        const auto offer = [&](node_id id) {
            if (filtered && !passes_predicates(*at, id, more)) return true;
            if (at == last) return each(id);
            return ends_plainly ? visit_children(last->test, id, each) : walk(at + 1, last, id, each);
        };
        if (at->along == axis::attribute) {
            for (node_id id = from + 1; id < end && doc_[id].in_tag() && more; ++id) {
                if (at->test.passes(doc_[id]) && doc_[id].is(node_kind::attribute) && !offer(id)) return false;
            }
            return true;
        }
        const node_test& test = at->test;
        if (test.takes_elements_only()) {
            // Stepping over a text by a branch, which is predicted, halves the loads that wait for one another.
            const xml_node* nodes = doc_.nodes.data();
            for (node_id id = from + 1; id < end;) {
                if (!nodes[id].is(node_kind::element)) {
                    ++id;
                    continue;
                }
                if (test.passes(nodes[id])) {
                    if (!offer(id)) return false;
                    if (!more) break;
                    nodes = doc_.nodes.data();  // A predicate may have added namespace nodes.
                }
                id = nodes[id].end;
            }
            return true;
        }
        for (node_id id = doc_.first_child(from); id < end && more; id = doc_[id].end) {
            if (test.passes(doc_[id]) && !offer(id)) return false;
        }
        return true;
    }

    /// Calls `each` on the children of `parent` that pass `test`, while it returns true.
    template <class Each>
    ROWLENS_INLINE bool visit_children(const node_test& test, node_id parent, Each& each) {
        for (node_id id = doc_.first_child(parent), end = doc_[parent].end; id < end; id = doc_[id].end) {
            if (test.passes(doc_[id]) && !each(id)) return false;
        }
        return true;
    }

    /// Clears `more` when no later node can pass.
    ROWLENS_OUTLINE bool passes_predicates(step& at, node_id id, bool& more) {
        for (expression& test : at.predicates) {
            const std::size_t position = ++test.offered;
            if (test.is_fixed_position() && static_cast<double>(position) >= test.number) more = false;
            if (!values().holds(test, {id, position, 0})) return false;
        }
        return true;
    }

    /// Keeps those of `nodes`, from `first` on, that pass each of `tests` in turn.
    void filter(node_list& nodes, std::size_t first, std::span<expression> tests) {
        for (expression& test : tests) {
            const std::size_t size = nodes.size() - first;
            std::size_t kept = first;
            for (std::size_t index = 0; index < size; ++index) {
                const node_id id = nodes[first + index];
                if (values().holds(test, {id, index + 1, size})) nodes[kept++] = id;
            }
            nodes.set_size(kept);
        }
    }

    /// Replaces `path.found` by what one step selects from there.
    void take_step(step& next, expression& path) {
        std::swap(path.found, path.spare);
        node_list& found = path.found;
        found.clear();
        if (next.counts_nodes()) {
            step_from_each(next, path.spare, found);
        } else {
            axes_.follow_all(next.along, path.spare, [&](node_id id) {
                if (next.test.passes(doc_[id])) found.push_back(id);
            });
            filter(found, 0, next.predicates);
        }
        axes_.order(found);
        // The two lists trade places at each step, so both must have grown before a record can be free of allocation.
        path.spare.clear();
        path.spare.room(found.capacity());
    }

    /// Takes a step that `counts_nodes` from each of `starts` separately, and appends the nodes to `found`.
    void step_from_each(step& next, const node_list& starts, node_list& found) {
        const bool counted = next.predicates[0].is_fixed_position();
        for (const node_id start : starts) {
            const std::size_t first = found.size();
            axes_.follow(next.along, start, [&](node_id id) {
                if (next.test.passes(doc_[id])) found.push_back(id);
                return !counted || static_cast<double>(found.size() - first) < next.predicates[0].number;
            });
            filter(found, first, next.predicates);
            // The axes of many nodes overlap, and their sum could be the square of the record.
            if (found.size() > 2 * doc_.nodes.size()) axes_.order(found);
        }
    }

    document& doc_;
    navigator axes_;
    std::uint64_t record_ = 1;
};

}  // namespace rowlens::xml::detail
