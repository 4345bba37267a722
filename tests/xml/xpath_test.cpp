#include <string>
#include <utility>

#include "support/catch.hpp"
#include "support/refusal.hpp"
#include "xml/support.hpp"

using namespace xml_support;

TEST_CASE("a wrong XPath is a schema error that names the column") {
    for (const char* wrong :
         {" ",     "/r/",   "//",   "/r[",  "/r[]",  "r r",     "1e3",      "'a",      "@",
          "p:",    "up::a", "$v",   "f()",  "p:f()", "count()", "count(1)", "true(1)", "concat('a')",
          "1 | 2", "'a'/b", "1[1]", ".[1]", "a!b",   "text(1)", "a or",     "child::"}) {
        CAPTURE(wrong);
        CHECK(refusal_of([&] { column("string", wrong, ""); }).starts_with("column v: the XPath"));
    }
}

TEST_CASE("a wrong call is told what is right") {
    const auto refusal = [](const char* xpath) { return refusal_of([&] { column("string", xpath, ""); }); };
    CHECK(refusal("count()").ends_with("`count` takes 1 argument, not 0"));
    CHECK(refusal("true(1)").ends_with("`true` takes 0 arguments, not 1"));
    CHECK(refusal("substring('a')").ends_with("`substring` takes 2 or 3 arguments, not 1"));
    CHECK(refusal("concat('a')").ends_with("`concat` takes 2 or more arguments, not 1"));
    CHECK(mentions(refusal("/r/a/string()"), "`string()` cannot be a step"));
}

TEST_CASE("nesting is limited, and length is not") {
    const auto nested = [](std::size_t depth) { return repeated("(", depth) + "1" + repeated(")", depth); };
    CHECK(column("int", nested(512), "<r/>") == R"({"v":1})");
    CHECK(mentions(refusal_of([&] { column("int", nested(513), ""); }), "512"));
    CHECK(column("int", "0" + repeated("+1", 2000), "<r/>") == R"({"v":2000})");
    CHECK(column("int", repeated("-", 2001) + "1", "<r/>") == R"({"v":-1})");
}

TEST_CASE("numbers are written without exponents, and read without them") {
    CHECK(column("string", "1 div 10000000", "<r/>") == R"({"v":"0.0000001"})");
    CHECK(column("string", "1000000 * 1000000 * 1000000000", "<r/>") == R"({"v":"1000000000000000000000"})");
    CHECK(column("string", "number('1e3')", "<r/>") == R"({"v":"NaN"})");
    CHECK(column("string", "1 div round(-0.2)", "<r/>") == R"({"v":"-Infinity"})");
    CHECK(column("int", "round(0.49999999999999994)", "<r/>") == R"({"v":0})");
}

TEST_CASE("an absolute path in a predicate is followed again for each record") {
    CHECK(column("array<int>", "/r/a[@k = /r/@k]", "<r k='x'><a k='x'>1</a><a k='y'>2</a></r><r><a k='x'>3</a></r>") ==
          R"({"v":[1]}{"v":null})");
}

TEST_CASE("axes from attributes and namespace nodes") {
    const std::string text =
        "<a xmlns:o='urn:o' xmlns='urn:d'><r><b/><c k='1' xmlns:p='urn:p' xmlns=''><d/></c><e/></r></a>";
    CHECK(column("array<string>", "//@k/following::*", text) == R"({"v":[null,null]})");
    CHECK(column("string", "name(//@k/following::*)", text) == R"({"v":"d"})");
    CHECK(column("string", "//@k/preceding::*", text) == R"({"v":"<b/>"})");
    CHECK(column("int", "count(//@k/following-sibling::node())", text) == R"({"v":0})");
    CHECK(column("map<string,string>", "//c/namespace::*[name() != 'xml'] | //@k", text) ==
          R"({"v":{"o":"urn:o","p":"urn:p","k":"1"}})");
    CHECK(column("int", "count(//namespace::* | //namespace::*)", text) == R"({"v":15})");
    CHECK(column("string", "name(//namespace::p/..)", text) == R"({"v":"c"})");
}

TEST_CASE("a predicate that only asks for an attribute agrees with its longer spellings") {
    const std::string text = "<r><a k=''>1</a><a>2</a><a m='x' xmlns:k='urn:k'>3</a><a j='' k='y'>4</a></r>";
    for (const auto& [test, wanted] :
         {std::pair{"@k", "[1,4]"}, {"not(@k)", "[2,3]"}, {"@*", "[1,3,4]"}, {"not(@*)", "[2]"}}) {
        CAPTURE(test);
        const std::string row = std::string{R"({"v":)"} + wanted + "}";
        CHECK(column("array<int>", std::string{"/r/a["} + test + "]/text()", text) == row);
        CHECK(column("array<int>", std::string{"/r/a[boolean("} + test + ")]/text()", text) == row);
    }
}
