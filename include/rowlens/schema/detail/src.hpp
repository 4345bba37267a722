#pragma once

// This file is its folder's part of <rowlens/src.hpp>.
#include <rowlens/schema/detail/ddl.ipp>
#include <rowlens/schema/detail/descriptors.ipp>
#include <rowlens/schema/detail/parse.ipp>
#include <rowlens/schema/detail/partitions.ipp>
#include <rowlens/schema/detail/resolve.ipp>
#include <rowlens/schema/detail/schema.ipp>
#include <rowlens/schema/detail/select.ipp>
#include <rowlens/schema/detail/table.ipp>
