// The search for this game type, compiled for each evaluator.
#include "search/iterative_deepening.hpp"

namespace kingme {

template std::unique_ptr<Worker> make_worker<English>(const Linear&, const SearchOptions&,
                                                      TranspositionTable&);
template std::unique_ptr<Worker> make_worker<English>(const Lookup&, const SearchOptions&,
                                                      TranspositionTable&);
template std::unique_ptr<Worker> make_worker<English>(const Network&, const SearchOptions&,
                                                      TranspositionTable&);
template std::unique_ptr<Worker> make_worker<English>(const External&, const SearchOptions&,
                                                      TranspositionTable&);

} // namespace kingme
