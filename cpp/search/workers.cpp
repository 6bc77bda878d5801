// The one place where the search is compiled for each evaluator.
#include "search/iterative_deepening.hpp"

namespace kingme {

template std::unique_ptr<Worker> make_worker(const Linear&, const SearchOptions&,
                                             TranspositionTable&);
template std::unique_ptr<Worker> make_worker(const Lookup&, const SearchOptions&,
                                             TranspositionTable&);
template std::unique_ptr<Worker> make_worker(const Network&, const SearchOptions&,
                                             TranspositionTable&);
template std::unique_ptr<Worker> make_worker(const External&, const SearchOptions&,
                                             TranspositionTable&);

} // namespace kingme
