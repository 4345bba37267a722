#pragma once

// This file is its folder's part of <rowlens/src.hpp>.
#include <rowlens/json/detail/binding/binding_plan.ipp>
#include <rowlens/json/detail/binding/key_loops.ipp>
#include <rowlens/json/detail/binding/key_table.ipp>
#include <rowlens/json/detail/binding/token_tree.ipp>
#include <rowlens/json/detail/columns/column_reader.ipp>
#include <rowlens/json/detail/direct/document.ipp>
#include <rowlens/json/detail/direct/failure.ipp>
#include <rowlens/json/detail/direct/input.ipp>
#include <rowlens/json/detail/direct/objects.ipp>
#include <rowlens/json/detail/direct/output.ipp>
#include <rowlens/json/detail/direct/read_scalar.ipp>
#include <rowlens/json/detail/framing/boundaries.ipp>
#include <rowlens/json/detail/framing/input_cursor.ipp>
#include <rowlens/json/detail/framing/lenient.ipp>
#include <rowlens/json/detail/framing/line_framer.ipp>
#include <rowlens/json/detail/framing/list_framer.ipp>
#include <rowlens/json/detail/framing/record_loader.ipp>
#include <rowlens/json/detail/framing/scanner.ipp>
#include <rowlens/json/detail/index/builder.ipp>
#include <rowlens/json/detail/instances.ipp>
#include <rowlens/json/detail/parse_value.ipp>
#include <rowlens/json/detail/value.ipp>
