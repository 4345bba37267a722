#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "view/order.hpp"

namespace {

using order_row = rl::json::reader<order>::row_type;
using items_view = decltype(std::declval<order_row>().get<"items">());
using attrs_view = decltype(std::declval<order_row>().get<"attrs">());

static_assert(std::ranges::input_range<rl::json::reader<order>>);
static_assert(std::ranges::forward_range<items_view> && std::ranges::view<items_view> &&
              std::ranges::borrowed_range<items_view>);
static_assert(std::ranges::forward_range<attrs_view> && std::ranges::common_range<attrs_view>);
// A view is a place of four words, and a struct's view has two more, with which it finds a field in one load.
static_assert(std::is_trivially_copyable_v<order_row> && sizeof(order_row) <= 6 * sizeof(std::uint64_t));

struct line_item {
    BOOST_HANA_DEFINE_STRUCT(line_item, (std::string, sku), (std::optional<std::int64_t>, qty));
};

struct summary {
    BOOST_HANA_DEFINE_STRUCT(summary, (std::vector<std::optional<line_item>>, items), (std::int64_t, id),
                             (std::map<std::string, std::optional<std::string>>, attrs));
};

}  // namespace

TEST_CASE("fields are read in any order, any number of times") {
    rl::json::reader<order> rows;
    const auto row = rows.parse(an_order);
    for (int again = 0; again < 2; ++again) {
        CHECK(row.get<"customer.name">() == "Zoë");
        CHECK(row.get<"customer.a\\.b">() == true);
        CHECK(rl::get<"id">(row) == 7);
        CHECK(row.get<"ts">() == rl::timestamp{86400, 0});
    }
    const auto first = row.get<"items">()[0];
    const auto last = row.get<"items">()[2];
    CHECK((first.get<"sku">() == "x" && last.get<"sku">() == "y" && first.get<"qty">() == 2 && !last.get<"qty">()));
}

TEST_CASE("NULL chains, and is an empty range") {
    rl::json::reader<order> rows;
    const auto row = rows.parse(R"({"customer":null})");
    CHECK((row.get<"customer">().is_null() && !row.get<"customer.name">()));
    CHECK((row.get<"items">().is_null() && row.get<"items">().empty() && row.get<"items">()[0].is_null()));
    CHECK((row.get<"attrs">().is_null() && !row.get<"attrs">()["x"]));
    CHECK(row.get<"code">().index() == std::variant_npos);
    row.get<"code">().visit([](auto) { FAIL("a NULL union has no member"); });
}

TEST_CASE("arrays and maps are standard ranges, and a union holds one member") {
    rl::json::reader<order> rows;
    const auto row = rows.parse(an_order);
    CHECK(row.get<"items">().size() == 3);
    CHECK(std::ranges::count_if(row.get<"items">(), [](auto line) { return line.is_null(); }) == 1);

    const auto attrs = row.get<"attrs">();
    CHECK((*attrs.find("Gift")).second == "yes");
    CHECK(attrs.find("Gift")->second == "yes");
    CHECK((attrs.find("gift") == attrs.end() && attrs.contains("note") && !attrs["note"] && attrs.size() == 2));

    const auto code = row.get<"code">();
    CHECK((code.index() == 1 && !code.get<0>() && code.get<1>() == "k" && row.get<"code.1">() == "k"));
    std::string visited;
    code.visit([&](auto member) { visited = fmt::format("{}", member); });
    CHECK(visited == "k");
}

TEST_CASE("a fault is met when its value is asked for, with its line, offset and path") {
    const std::string text = "{}\n{\"id\":1,\n \"items\":[{\"qty\":\"many\"}],\"customer\":{\"NAME\":1,\"Name\":2}}";
    for (const std::string& input : {text, text.substr(0, text.size() - 1) + ",}"}) {
        rl::json::reader<order> rows{input};
        REQUIRE(rows.next());
        const auto row = *rows.next();
        CHECK(row.get<"id">() == 1);
        const auto qty = row.get<"items">()[0].try_get<"qty">();
        REQUIRE_FALSE(qty);
        CHECK((qty.error().code() == rl::errc::invalid_value && qty.error().offset() == input.find("\"many\"")));
        CHECK(std::string{qty.error().what()} ==
              "line 2: column items.qty: expected int, found \"many\" (at items[0].qty)");
        for (int again = 0; again < 2; ++again)
            CHECK(row.try_get<"customer">().error().code() == rl::errc::duplicate_key);
        CHECK(refusal_of([&] { row.validate(); }).find("comes twice") != std::string::npos);
        CHECK(row.try_get<"id">().value() == 1);
    }
}

TEST_CASE("reading goes on after an error that is given as a result") {
    rl::json::reader<order> rows{"{\"id\":1,\"id\":2}\n{\"id\" 3}\n{\"id\":4}"};
    CHECK(rows.try_next().error().code() == rl::errc::duplicate_key);
    CHECK(rows.try_next().error().line() == 2);
    CHECK(rows.try_next().value()->get<"id">() == 4);
    CHECK_FALSE(rows.try_next().value());
}

TEST_CASE("a message holds exactly one record") {
    rl::json::reader<order> rows;
    CHECK(rows.parse(" {\"id\":1}\n").get<"id">() == 1);
    CHECK(rows.parse(R"([{"id":2}])").get<"id">() == 2);
    CHECK(rows.try_parse(" ").error().code() == rl::errc::record_count);
    CHECK(rows.try_parse("{} {}").error().code() == rl::errc::record_count);
    CHECK(rows.try_parse("{} x").error().code() == rl::errc::syntax);
    CHECK(rows.parse("{id:3}").get<"id">() == 3);
}

TEST_CASE("raw gives the input's own text, and plain strings are not copied") {
    rl::json::reader<order> rows;
    const auto lenient = rows.parse("{id => 0x10 ; items = [ {sku:'x'}, ], }");
    CHECK((lenient.raw<"id">() == "0x10" && lenient.get<"items">().raw() == "[ {sku:'x'}, ]" &&
           lenient.raw<"ts">().empty()));
    const auto row = rows.parse(an_order);
    CHECK((row.raw() == an_order && row.raw<"customer.name">() == R"("Zo\u00eb")"));
    CHECK(row.get<"code.1">()->data() == &an_order[an_order.size() - 3]);
}

TEST_CASE("a repeated read of derived text takes no more room") {
    rl::json::reader<order> rows;
    const auto row = rows.parse(an_order);
    const char* const first = row.get<"customer.name">()->data();
    bool same = true;
    const auto read_again = [&] {
        for (int again = 0; again < 5000; ++again) same = same && row.get<"customer.name">()->data() == first;
    };
    CHECK(rl::testing::count_allocations(read_again) == 0);
    CHECK(same);
}

TEST_CASE("a copy outlives the reader") {
    rl::json::reader<order> orders;
    const rl::record<order> copy = orders.parse(an_order).to<order>();
    CHECK((copy.get<"customer">()->get<"name">() == "Zoë" && copy.get<"items">()->size() == 3));
    CHECK(std::get<1>(*copy.get<"code">()) == "k");
    CHECK(fmt::format("{}", copy) == fmt::format("{}", orders.parse(an_order)));

    const summary own = orders.parse(an_order).to<summary>();
    CHECK((own.id == 7 && own.items[0]->qty == 2 && !own.items[1] && own.attrs.at("Gift") == "yes"));
}

TEST_CASE("NULL is not made up into a value") {
    rl::json::reader<order> rows;
    CHECK(refusal_of([&] {
              return rows.parse("{}").to<summary>();
          }).starts_with("line 1: column id: the value is missing or null"));
    CHECK(rows.parse(R"({"id":1})").to<summary>().items.empty());
}

TEST_CASE("names match as declared when case counts") {
    rl::json::reader<rl::hive<"struct<userId:int>">> rows{{.case_insensitive = false}};
    CHECK(rows.parse(R"({"userid":1,"userId":2})").get<"userId">() == 2);
}

TEST_CASE("views survive a move of their reader, and throw once it has moved on") {
    rl::json::reader<order> first{R"({"id":1} {"id":2})"};
    const auto row = *first.next();
    auto second = std::move(first);
    CHECK(row.get<"id">() == 1);
    REQUIRE(second.next());
    CHECK(refusal_of([&] { return row.get<"id">(); }).starts_with("this view is stale"));
    CHECK(row.try_get<"id">().error().code() == rl::errc::usage);
    CHECK(row.try_to<summary>().error().code() == rl::errc::usage);
}

TEST_CASE("every kind of view refuses to read once it is stale") {
    rl::json::reader<order> rows;
    const auto row = rows.parse(an_order);
    const auto items = row.get<"items">();
    const auto attrs = row.get<"attrs">();
    const auto code = row.get<"code">();
    auto element = items.begin();
    const auto entry = attrs.begin();
    CHECK(rows.parse("{}").get<"items">().empty());
    const auto is_refused = [](auto read) { return refusal_of(read).starts_with("this view is stale"); };
    CHECK(is_refused([&] { return row.raw<"id">(); }));
    CHECK(is_refused([&] { return row.to(); }));
    CHECK(is_refused([&] { return fmt::format("{}", row); }));
    CHECK(is_refused([&] { row.validate(); }));
    CHECK(is_refused([&] { return items[0]; }));
    CHECK(is_refused([&] { return *element; }));
    CHECK(is_refused([&] { return ++element; }));
    CHECK(is_refused([&] { return *entry; }));
    CHECK(is_refused([&] { return attrs["Gift"]; }));
    CHECK(is_refused([&] { return code.get<1>(); }));
}

namespace {

template <std::size_t N>
constexpr char numbered_name[] = {'f', static_cast<char>('0' + N / 10), static_cast<char>('0' + N % 10), 0};

template <std::size_t... N>
rowlens::struct_<rowlens::field<"a\\b", rowlens::hive<"struct<c:int>">>, rowlens::field<"ab", std::int32_t>,
                 rowlens::field<numbered_name<N>, std::int32_t>...>
    with_numbered_fields(std::index_sequence<N...>);

}  // namespace

TEST_CASE("a struct too wide to be read inline reads as a narrow one does") {
    using wide = decltype(with_numbered_fields(std::make_index_sequence<rowlens::detail::widest_inlined>{}));
    rowlens::json::reader<wide> rows;
    const auto row = rows.parse(R"({"f63":63,"ab":1,"a\\b":{"c":2}})");
    CHECK(row.get<"f63">() == 63);
    CHECK_FALSE(row.get<"f62">());
    CHECK(row.get<"ab">() == 1);
    CHECK(row.get<"a\\\\b.c">() == 2);
    CHECK(row.raw<"a\\\\b">() == R"({"c":2})");
}

TEST_CASE("a typed reader finds the same bad records as one with the same run-time schema") {
    using nested = rl::hive<
        "struct<s:struct<d:date>,a:array<struct<n:tinyint>>,m:map<int,decimal(3,1)>,t:map<string,binary>,"
        "u:uniontype<boolean,array<int>>,e:struct<>>">;
    const std::string_view text =
        R"({"s":{"d":"2024-02-29"},"a":[{"n":1}],"m":{"1":1.5},"t":{"k":"AA=="},"u":[1],"e":{}}
{"s":{"d":"2023-02-29"}}
{"a":[{"n":1},{"n":300}]}
{"m":{"x":1}}
{"m":{"1":1,"01":2}}
{"m":{"1":100}}
{"t":{"k":"?"}}
{"t":{"k":null,"k":null}}
{"u":[1,"x"]}
{"e":1}
{"a":[{"n":300}],"s":{"d":1,"d":2}}
)";
    std::vector<std::string> reasons;
    const rl::json::options skipping{.on_error = rl::on_error::skip, .on_bad_record = [&](const rl::bad_record& bad) {
                                         reasons.emplace_back(bad.reason.what());
                                     }};
    CHECK(std::ranges::distance(rl::json::reader<nested>{text, skipping}) == 1);
    const std::vector<std::string> typed = std::exchange(reasons, {});
    CHECK(std::ranges::distance(rl::json::reader<rl::dynamic>{rl::schema_of<nested>(), text, skipping}) == 1);
    CHECK(typed.size() == 10);
    CHECK(typed == reasons);
}
