#pragma once

#include <pybind11/pybind11.h>

#include "bindings/casters.hpp"
#include "tables/tables.hpp"

namespace kingme::bindings {

struct OwnedTables : Exposed {
    Tables tables;
};

} // namespace kingme::bindings
