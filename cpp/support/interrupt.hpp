#pragma once

#include <functional>

namespace kingme {

// Long work calls this often, on the thread that started it, and gives up once it returns true.
using Interrupt = std::function<bool()>;

} // namespace kingme
