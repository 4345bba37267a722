#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <rowlens/flat.hpp>
#include <rowlens/json/detail/index/sparse_kernel.hpp>
#include <rowlens/json/reader.hpp>
#include <rowlens/schema/parse.hpp>
#include <rowlens/schema/select.hpp>

#include "support/flat_batches.hpp"
#include "support/json.hpp"
#include "transcript.hpp"

namespace fuzz {
namespace {

namespace indexing = rl::json::detail;
using rl::detail::instruction_set;

const rl::schema& every_type() {
    static const rl::schema made = rl::parse_schema(
        "a string, b bigint, c array<struct<a:double,b:map<string,boolean>,c:array<tinyint>>>, "
        "d struct<a:decimal(20,3),b:timestamp,c:binary,d:map<int,date>>, e uniontype<float,array<string>>, "
        "f_g char(3), `é` array<array<string>>, id int");
    return made;
}

/// What the sparse index of `trusted` takes: all that is selected is structs and scalars.
const rl::schema& structs_and_scalars() {
    static const rl::schema made = rl::select_fields(
        rl::parse_schema(
            "a string, b bigint, c array<struct<a:int>>, id double, "
            "a_key_that_is_longer_than_any_pattern string, e struct<a:int>, "
            "d struct<a:decimal(20,3),b:timestamp,c:map<string,int>,e:boolean,d:struct<a:string,c:binary>>"),
        std::vector<std::string>{"a", "b", "id", "a_key_that_is_longer_than_any_pattern", "d.a", "d.b", "d.e", "d.d"});
    return made;
}

/// All that the views can see of an index.
std::vector<std::uint32_t> index_of(instruction_set set, std::string_view text, const indexing::index_rules& rules) {
    static indexing::index made;
    made.text = text;
    indexing::builder_for(set)(made, rules);
    std::vector<std::uint32_t> seen{made.limit, made.faulted ? 1U : 0U};
    for (std::uint32_t at = 1; at < made.limit; ++at) {
        seen.insert(seen.end(), {made.tokens[at], made.positions[at], made.ends[at]});
    }
    return seen;
}

/// `text` has the margins that the index needs.
std::vector<std::uint64_t> sparse_index_of(instruction_set set, std::string_view text) {
    static indexing::sparse_index made;
    constexpr std::size_t margin = indexing::sparse_index::margin;
    const std::size_t size = std::min(text.size() - 2 * margin, indexing::sparse_index::most_size);
    made.text = text.substr(margin, size / indexing::block_size * indexing::block_size);
    indexing::key_filter filter;
    for (const char* key : {"a", "id", "name"}) filter.add(key);
    indexing::sparse_kernel_for(set).build(made, filter);
    std::vector<std::uint64_t> seen{made.whole};
    for (std::size_t at = 0; at < made.marks.size(); ++at)
        seen.insert(seen.end(), {made.marks[at], made.positions[at]});
    for (std::size_t at = 0; at < made.text.size() / indexing::block_size; ++at) {
        seen.insert(seen.end(), {made.quotes[at], made.plain_ends[at]});
    }
    return seen;
}

/// The kernels build one index, and it vouches for no record that the strict parser refuses.
void require_one_index(std::string_view text, std::size_t max_depth) {
    const indexing::index_rules rules{.max_depth = max_depth, .strict_words = true};
    const std::vector<std::uint32_t> portable = index_of(instruction_set::portable, text, rules);
    const std::string padded = fmt::format("{0:64}{1}{0:128}", "", text);
    const std::vector<std::uint64_t> sparse = sparse_index_of(instruction_set::portable, padded);
    for (std::size_t number = 0; number < rl::detail::instruction_set_names.size(); ++number) {
        const auto set = static_cast<instruction_set>(number);
        if (set == instruction_set::portable || !rl::detail::can_run(set)) continue;
        require(index_of(set, text, rules) == portable && sparse_index_of(set, padded) == sparse,
                {rl::detail::instruction_set_names.at(number)});
    }
    const bool sound = indexing::lenient_parser{true, max_depth}.value(text) == indexing::verdict::sound;
    require(portable.front() <= 1 || sound);
}

/// What the lenient parser writes is strict JSON.
void require_strict_rewriting(std::string_view text, std::size_t max_depth) {
    indexing::lenient_parser lenient{false, max_depth};
    if (lenient.value(text) != indexing::verdict::sound) return;
    const std::string_view rewritten = lenient.rewritten();
    require(index_of(instruction_set::portable, rewritten, {max_depth, false}).front() > 1, {rewritten});
}

rl::json::options options_of(choices chosen) {
    rl::json::options given;
    const unsigned on_fault = chosen.one_of(4);
    given.ignore_malformed = on_fault == 3;
    if (on_fault != 3) given.on_error = static_cast<rl::on_error>(on_fault);
    if (chosen.flag()) given.limits = {.max_depth = 4, .max_record_bytes = 200};
    switch (chosen.one_of(8)) {
    case 0: given.strict = true; break;
    case 1: given.framing = rl::json::framing::list; break;
    case 2: given.framing = rl::json::framing::rows; break;
    case 3: given.records = "c"; break;
    case 4: given.dots_in_keys = true; break;
    case 5: given.keep_case = false; break;
    case 6: given.case_insensitive = false; break;
    default: break;
    }
    return given;
}

/// `input` where the sparse index can reach it: after a few records, and not at the end. Its size is exact, for ASan.
std::vector<char> amid_records(std::string_view input, const rl::json::options& given) {
    const bool in_list = given.framing == rl::json::framing::list;
    const std::string record = fmt::format(R"({{"a":"{:60}"}})", "") + (in_list ? "," : "\n");
    const std::string text = fmt::format("{0}{1}{1}{2}{3}{1}{1}{{}}{4}", in_list ? "[" : "", record, input,
                                         record.back(), in_list ? "]" : "");
    return {text.begin(), text.end()};
}

/// The readers of one set of options. They are kept from one input to the next: under ASan, making their buffers takes
/// far longer than reading does.
template <class Schema>
class contest {
public:
    template <class... Row>
    explicit contest(const rl::json::options& given, const Row&... row)
        : checked_{row..., given},
          trusted_{row..., trusting(given)},
          strict_{{.strict = true, .framing = given.framing, .records = given.records, .limits = given.limits}} {}

    /// Pieces give what the whole gives, and so does the trusted reader if the input is strict JSON.
    void run(std::string_view input) {
        const transcript checked = read(checked_, input);
        require(is_utf8(checked.text), {checked.text});
        rl::testing::trickle pieces{input, 61};
        require_equal(read(checked_, pieces).rows, checked.rows);
        const transcript trusted = read(trusted_, input);
        require(is_utf8(trusted.text), {trusted.text});
        rl::testing::trickle long_pieces{input, 300};
        const transcript streamed = read(trusted_, long_pieces);
        if (read(strict_, input).has_error) return;
        require_equal(trusted.text, checked.text);
        require_equal(streamed.rows, checked.rows);
    }

private:
    static rl::json::options trusting(rl::json::options given) {
        given.trusted = true;
        return given;
    }

    template <class Reader, class Input>
    static transcript read(Reader& rows, Input& input) {
        rows.reset(input);
        return transcript::of(rows);
    }

    rl::json::reader<Schema> checked_;
    rl::json::reader<Schema> trusted_;
    rl::json::reader<rl::untyped> strict_;
};

/// Runs of records give the columns, flat rows, counts and errors that rows give. The input stands several times over,
/// so that a key order is learnt from it and then followed.
void require_same_columns(std::string_view input, choices chosen, const rl::json::options& given) {
    static const rl::schema row = rl::select_fields(
        every_type(), std::vector<std::string>{"a", "b", "c", "d", "f_g", "é", "id"});  // A union is read by rows.
    static std::map<choices, rl::json::reader<rl::dynamic>> readers;
    rl::json::reader<rl::dynamic>& rows = readers.try_emplace(chosen, row, given).first->second;
    const char separator = given.framing == rl::json::framing::list ? ',' : '\n';
    const std::vector<char> text = amid_records(fmt::format("{0}{1}{0}{1}{0}{1}{0}", input, separator), given);
    const auto columns = [&](std::size_t run) {
        rows.reset(std::string_view{text.data(), text.size()});
        return rl::testing::fill_columns(rows, row, run, {}).text;
    };
    require_equal(columns(SIZE_MAX), columns(0));
    static rl::flattener flat{row, {.explode = {{"c"}}, .max_rows = 50}};
    const auto printed = [&](bool in_batches) {
        rows.reset(std::string_view{text.data(), text.size()});
        std::string out;
        const auto print = [&](auto&& writer) {
            rl::testing::counted_sink sink{writer, in_batches ? batch_sink_of(writer) : nullptr};
            return rl::testing::errors_of([&] { flat.each(rows, sink); });
        };
        const std::string errors =
            input.size() % 2 == 0 ? print(rl::csv_writer{out, flat.names()}) : print(rl::jsonl_writer{out});
        return out + errors + rl::testing::describe_counts(rows.counts());
    };
    require_equal(printed(true), printed(false));
}

}  // namespace

/// The input is a file.
void json(std::string_view input) {
    static std::map<choices, contest<rl::untyped>> untyped;
    static std::map<choices, contest<rl::dynamic>> typed;
    static std::map<choices, contest<rl::dynamic>> sparse;
    choices chosen{input};
    const unsigned reading = chosen.one_of(4);
    const rl::json::options given = options_of(chosen);
    if (input.starts_with('{') || input.starts_with('[')) {
        require_one_index(input, given.limits.max_depth);
        require_strict_rewriting(input, given.limits.max_depth);
    }
    if (reading == 1 || reading == 2) require_same_columns(input, chosen, given);
    if (reading == 0) return untyped.try_emplace(chosen, given).first->second.run(input);
    if (reading == 1) return typed.try_emplace(chosen, given, every_type()).first->second.run(input);
    contest<rl::dynamic>& readers = sparse.try_emplace(chosen, given, structs_and_scalars()).first->second;
    if (reading == 2) return readers.run(input);
    const std::vector<char> text = amid_records(input, given);
    readers.run({text.data(), text.size()});
}

}  // namespace fuzz
