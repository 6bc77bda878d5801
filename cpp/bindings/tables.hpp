#pragma once

#include <pybind11/pybind11.h>

#include <vector>

#include "bindings/casters.hpp"
#include "tables/tables.hpp"

namespace kingme::bindings {

// Tables, with the arrays that hold their bytes.
struct OwnedTables : Exposed {
    Tables tables;
    std::vector<pybind11::object> arrays;
};

} // namespace kingme::bindings
