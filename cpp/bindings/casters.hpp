// `Board.__new__(Board)` makes an object with no value in it, and pybind11 would hand out raw
// memory for it. These casters raise an error instead.
#pragma once

#include <pybind11/pybind11.h>

#include <concepts>

namespace kingme {

class Game;
class Layout;
class Rules;
struct Evaluator;
struct Limits;
struct PlaySettings;
struct Route;
struct SearchOptions;

namespace bindings {

// The base of the classes that exist only to be bound.
struct Exposed {};

template <class T, class... Listed>
concept one_of = (std::same_as<T, Listed> || ...);

template <class T>
concept bound_class =
    one_of<T, Game, Layout, Rules, Evaluator, Limits, PlaySettings, Route, SearchOptions> ||
    std::derived_from<T, Exposed>;

} // namespace bindings
} // namespace kingme

namespace pybind11::detail {

template <kingme::bindings::bound_class T> class type_caster<T> : public type_caster_base<T> {
  public:
    bool load(handle source, bool convert) {
        if (source && PyObject_TypeCheck(source.ptr(), this->typeinfo->type) != 0 &&
            !reinterpret_cast<instance*>(source.ptr())->get_value_and_holder(this->typeinfo)) {
            throw type_error("this object was never initialised");
        }
        return type_caster_base<T>::load(source, convert);
    }
};

} // namespace pybind11::detail
