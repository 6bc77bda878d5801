#pragma once

#include <stdexcept>

namespace kingme {

struct InvalidFen : std::invalid_argument {
    using invalid_argument::invalid_argument;
};

struct MalformedMove : std::invalid_argument {
    using invalid_argument::invalid_argument;
};

struct IllegalMove : std::invalid_argument {
    using invalid_argument::invalid_argument;
};

struct AmbiguousMove : std::invalid_argument {
    using invalid_argument::invalid_argument;
};

} // namespace kingme
