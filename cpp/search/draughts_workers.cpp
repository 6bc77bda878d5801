// The search for this game type, compiled for each evaluator.
#include "search/iterative_deepening.hpp"

namespace kingme {

template std::unique_ptr<Worker> make_worker<Draughts>(const Linear&, const SearchOptions&,
                                                       TranspositionTable&);
template std::unique_ptr<Worker> make_worker<Draughts>(const Lookup&, const SearchOptions&,
                                                       TranspositionTable&);
template std::unique_ptr<Worker> make_worker<Draughts>(const Network&, const SearchOptions&,
                                                       TranspositionTable&);
template std::unique_ptr<Worker> make_worker<Draughts>(const External&, const SearchOptions&,
                                                       TranspositionTable&);

} // namespace kingme
