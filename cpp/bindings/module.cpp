#include "bindings/bindings.hpp"

#include <string>

#include "support/cpu.hpp"

PYBIND11_MODULE(_core, module) {
    using namespace kingme;
    module.doc() = "kingme's compiled core: boards, moves, features and search.";
    module.attr("INSTRUCTION_SET") = with_best_isa([](auto isa) { return std::string(isa.name); });
    bindings::bind_board(module);
    bindings::bind_batch(module);
    bindings::bind_games(module);
    bindings::bind_evaluators(module);
    bindings::bind_tables(module);
    bindings::bind_search(module);
    bindings::bind_selfplay(module);
}
