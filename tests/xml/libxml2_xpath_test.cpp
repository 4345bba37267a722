#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>

#include <rowlens/xml/detail/xpath/evaluator.hpp>
#include <rowlens/xml/detail/xpath/parser.hpp>

#include "support/catch.hpp"
#include "xml/libxml2.hpp"

using namespace xml_support;

namespace {

/// Records that both sides see alike: no comments, no default namespace, and attributes in order of name.
std::string random_element(dice& random, const std::string& name, int depth, int& ids) {
    const auto text = [&] { return random.pick({"1", "2", " 3 ", "0.5", "a b", "b", "é大", "i2", " "}); };
    std::string made = '<' + name + (name == "r" ? " xmlns:p='urn:p'" : "");
    if (name == "a") made += " id='i" + std::to_string(++ids) + "'";
    for (const char* attribute : {"k", "m", "p:k"}) {
        if (random.one_in(3)) made += std::string{" "} + attribute + "='" + text() + "'";
    }
    if (random.one_in(5)) made += " xml:lang='" + random.pick({"en", "EN-gb", "fi"}) + "'";
    made += '>';
    for (std::size_t left = depth == 0 ? 0 : 1 + random.below(4); left != 0; --left) {
        if (random.one_in(2)) made += text();
        made += random.one_in(8) ? "<?b 2?>"
                                 : random_element(random, random.pick({"a", "b", "div", "p:a"}), depth - 1, ids);
    }
    return made + (random.one_in(3) ? "" : text()) + "</" + name + '>';
}

/// Expands a grammar in which `%N`, `%S`, `%D` and `%B` are a node set, a string, a number and a boolean, `%V` is any
/// of them, `%P` a relative path and `%T` a step. It keeps clear of where libxml2 departs from XPath 1.0: the axes of
/// attributes, the order of namespace nodes, an ID after a leading blank, and the text of a number that is not a small
/// integer.
std::string random_xpath(dice& random, char symbol, int depth) {
    const bool leaf = depth <= 0 || random.one_in(5);
    std::string form;
    if (symbol == 'V') form = random.pick({"%N", "%N", "(%S)", "(%D)", "(%B)"});
    if (symbol == 'P')
        form = leaf ? "%T" : random.pick({"%T/%P", "%T//%P", "%T[%V]", "%T[%D]/%P", "%T[%B][%D]", "../%P"});
    if (symbol == 'T') {
        form = random.pick({"", "", "", "", "child::", "descendant::", "descendant-or-self::", "parent::", "ancestor::",
                            "ancestor-or-self::", "following-sibling::", "preceding-sibling::", "following::",
                            "preceding::", "self::"});
        form += random.pick({"*", "*", "*", "node()", "node()", "a", "b", "div", "p:a", "p:*", "text()",
                             "processing-instruction()", "processing-instruction('b')"});
    }
    if (symbol == 'E')
        form = leaf ? random.pick({"*", "/r/*", "//a", "id('i1 i3')"})
                    : random.pick({"%P", "/r/%P", "/r/*/%P", "//%P", "(%E | %E)", "(%E)[%D]", "(%E)/%P", "id(%E/@k)"});
    if (symbol == 'N')
        form = random.pick(
            {"%E", "%E", "%E", ".", "@k", "%E/@*", "%E/@p:k", "%E/@*[2]", "%E/@*[. > 1]/..", "(%N | %E/@m)"});
    if (symbol == 'S') {
        form = leaf ? random.pick({"'b'", "'2'", "''", "' a  b'", "'é'", "name()", "string()"})
                    : random.pick({"string(%N)", "string(%B)", "string(count(%N))", "concat(%S, %N, %B)",
                                   "substring(%S, %D)", "substring(%N, %D, %D)", "substring-before(%N, %S)",
                                   "substring-after(%N, %S)", "normalize-space(%N)", "translate(%N, %S, %S)",
                                   "name(%N)", "local-name(%N)", "namespace-uri(%N)"});
    }
    if (symbol == 'D') {
        form = leaf ? random.pick({"1", "1", "2", "3", "0", "1.5", "last()", "position()"})
                    : random.pick({"count(%N)", "sum(%E/@k)", "number(%V)", "string-length(%S)", "floor(%D)",
                                   "ceiling(%D)", "round(%D)", "-%D", "%D + %D", "%D - %D", "%D * %D", "%D div %D",
                                   "%D mod %D", "count(%E/namespace::*)"});
    }
    if (symbol == 'B') {
        form = leaf ? random.pick({"true()", "false()", "lang('en')", "@k = 1", "not(@m)"})
                    : random.pick({"%V = %V", "%V != %V", "%V < %V", "%V <= %V", "%V > %V", "%V >= %V", "%V < %V = %V",
                                   "%V > %V > %V", "%B and %V", "%V or %B", "not(%V)", "boolean(%V)",
                                   "contains(%N, %S)", "starts-with(%N, %S)"});
    }
    std::string made;
    for (std::size_t at = 0; at < form.size(); ++at) {
        made += form[at] == '%' ? random_xpath(random, form[++at], depth - (symbol == 'V' || symbol == 'N' ? 0 : 1))
                                : form.substr(at, 1);
    }
    return made;
}

/// Numbers libxml2's nodes in document order, as the node table does.
void number_nodes(const xmlNode* node, std::map<const void*, std::size_t>& ids, std::size_t& next) {
    if (node->type == XML_DTD_NODE) return;
    ids[node] = next++;
    if (node->type == XML_ELEMENT_NODE) {
        for (const xmlAttr* each = node->properties; each != nullptr; each = each->next) ids[each] = next++;
    }
    for (const xmlNode* each = node->children; each != nullptr; each = each->next) number_nodes(each, ids, next);
}

std::string number_text(double value) { return std::isnan(value) ? "NaN" : fmt::format("{:.12g}", value + 0.0); }

std::string result_of_libxml2(xmlDoc* doc, const std::string& xpath) {
    const std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> context{xmlXPathNewContext(doc),
                                                                                   xmlXPathFreeContext};
    const auto as_xml = [](const char* text) { return reinterpret_cast<const xmlChar*>(text); };
    xmlXPathRegisterNs(context.get(), as_xml("p"), as_xml("urn:p"));
    context->node = reinterpret_cast<xmlNode*>(doc);
    context->contextSize = context->proximityPosition = 1;
    const std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)> result{
        xmlXPathEvalExpression(as_xml(xpath.c_str()), context.get()), xmlXPathFreeObject};
    REQUIRE(result != nullptr);
    if (result->type == XPATH_BOOLEAN) return result->boolval != 0 ? "true" : "false";
    if (result->type == XPATH_NUMBER) return number_text(result->floatval);
    if (result->type == XPATH_STRING) return text_of(result->stringval);
    std::map<const void*, std::size_t> ids;
    std::size_t next = 0;
    number_nodes(reinterpret_cast<xmlNode*>(doc), ids, next);
    std::vector<std::size_t> found;
    for (int at = 0; result->nodesetval != nullptr && at < result->nodesetval->nodeNr; ++at) {
        found.push_back(ids.at(result->nodesetval->nodeTab[at]));
    }
    std::sort(found.begin(), found.end());
    std::string made;
    for (const std::size_t id : found) made += fmt::format("#{}", id);
    return made;
}

std::string result_of_rowlens(rowlens::xml::detail::document& doc, const std::string& xpath) {
    using namespace rowlens::xml::detail;
    expression compiled = xpath_parser::compile(xpath, "v");
    doc.nodes.set_size(doc.end());
    evaluator values{doc};
    if (compiled.type == xpath_type::number) return number_text(values.number(compiled, {}));
    if (compiled.type != xpath_type::nodes) return std::string{values.string(compiled, {})};
    const node_id declaration = doc.find_in_tag(record_element, "xmlns:p");
    std::string made;
    const node_list& found = values.nodes(compiled, {});
    for (const node_id id : found) made += fmt::format("#{}", id - (id > declaration ? 1 : 0));
    return made;
}

}  // namespace

TEST_CASE("generated XPaths give what libxml2 gives") {
    dice random{2};
    scanned_record ours;
    int not_empty = 0;
    for (int record = 0; record < 40; ++record) {
        int ids = 0;
        const std::string text =
            "<!DOCTYPE r [<!ATTLIST a id ID #IMPLIED>]>" + random_element(random, "r", 2 + record % 2, ids);
        const oracle_document theirs = parse_with_libxml2(text);
        REQUIRE(theirs != nullptr);
        REQUIRE(ours.scan(text));
        // The DOCTYPE is no node, but libxml2's axes can step on it. The IDs stay known without it.
        const std::unique_ptr<xmlDtd, decltype(&xmlFreeDtd)> doctype{theirs->intSubset, xmlFreeDtd};
        xmlUnlinkNode(reinterpret_cast<xmlNode*>(doctype.get()));
        for (int round = 0; round < 100; ++round) {
            const std::string xpath = random_xpath(random, "EENSDB"[round % 6], 4);
            CAPTURE(text, xpath);
            const std::string wanted = result_of_libxml2(theirs.get(), xpath);
            CHECK(result_of_rowlens(ours.doc, xpath) == wanted);
            not_empty += wanted.starts_with('#') ? 1 : 0;
        }
    }
    CHECK(not_empty > 700);
}
