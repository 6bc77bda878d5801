// The one place where the search is compiled for each evaluator.
#include "search/deepener.hpp"

namespace kingme {

template std::unique_ptr<Worker> make_worker(const Linear&, const Style&, HashTable&);
template std::unique_ptr<Worker> make_worker(const Lookup&, const Style&, HashTable&);
template std::unique_ptr<Worker> make_worker(const Network&, const Style&, HashTable&);
template std::unique_ptr<Worker> make_worker(const External&, const Style&, HashTable&);

} // namespace kingme
