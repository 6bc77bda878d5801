// NumPy arrays in and out, and long work without the GIL.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "bindings/casters.hpp"
#include "board/packed.hpp"
#include "support/interrupt.hpp"

namespace kingme::bindings {

namespace py = pybind11;

template <class T> using Array = py::array_t<T, py::array::c_style>;

template <class T> std::span<const T> view(const Array<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

// A batch of positions from Python, with its type and shape checked.
class Positions {
  public:
    Positions(const py::object& given, const Rules& rules)
        : array_(checked(given, rules)),
          rows_(array_.data(), static_cast<std::size_t>(array_.shape(0)), rules.is_wide()) {}

    BatchView rows() const { return rows_; }
    py::ssize_t size() const { return static_cast<py::ssize_t>(rows_.size()); }

    std::vector<Position> unpacked(const Rules& rules) const {
        std::vector<Position> positions;
        positions.reserve(rows_.size());
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            positions.push_back(unpack(rows_[i], rules));
        }
        return positions;
    }

  private:
    static py::array checked(const py::object& given, const Rules& rules) {
        if (!py::isinstance<py::array>(given)) {
            throw py::type_error("positions must be a NumPy array: see kingme.batch.pack");
        }
        const py::array array = given;
        if (array.ndim() != 2 || array.shape(1) != 4) {
            throw py::value_error("positions must have the shape (n, 4), not " +
                                  std::string(py::str(array.attr("shape"))));
        }
        const auto word =
            rules.is_wide() ? py::dtype::of<std::uint64_t>() : py::dtype::of<std::uint32_t>();
        if (!array.dtype().equal(word)) {
            throw py::value_error("positions must have the dtype " + std::string(py::str(word)) +
                                  ", not " + std::string(py::str(array.dtype())));
        }
        return rules.is_wide() ? py::array(Array<std::uint64_t>(array))
                               : py::array(Array<std::uint32_t>(array));
    }

    py::array array_;
    BatchView rows_;
};

// Hands a container's memory to NumPy.
template <class T, class Container>
py::array hand_over(Container items, const std::vector<py::ssize_t>& shape) {
    auto owned = std::make_unique<Container>(std::move(items));
    const void* data = owned->data();
    const py::capsule owner(owned.release(),
                            [](void* kept) { delete static_cast<Container*>(kept); });
    return Array<T>(shape, static_cast<const T*>(data), owner);
}

template <class T> py::array to_array(std::vector<T> items) {
    const auto size = static_cast<py::ssize_t>(items.size());
    return hand_over<T>(std::move(items), {size});
}

inline py::array to_array(Batch rows) {
    const std::vector<py::ssize_t> shape = {static_cast<py::ssize_t>(rows.size()), 4};
    return rows.is_wide() ? hand_over<std::uint64_t>(std::move(rows), shape)
                          : hand_over<std::uint32_t>(std::move(rows), shape);
}

template <class T> std::vector<T> to_vector(const Array<T>& array) {
    return {array.data(), array.data() + array.size()};
}

// A Python function from a batch to its values, to be called without the GIL. The GIL must be held
// where this is copied or destroyed.
inline auto batch_function(const py::function& function) {
    return [function = py::function(function)](Batch positions) {
        const py::gil_scoped_acquire gil;
        return to_vector<double>(function(to_array(std::move(positions))));
    };
}

// Byte i of entry n is bit i of n, so that a set becomes an array eight squares at a time.
inline constexpr auto bits_as_bytes = [] {
    std::array<std::uint64_t, 256> table{};
    for (std::uint64_t n = 0; n < table.size(); ++n) {
        std::array<std::uint8_t, 8> bytes{};
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = (n >> i) & 1;
        }
        table[n] = std::bit_cast<std::uint64_t>(bytes);
    }
    return table;
}();

// Writes one byte for each square. eight(as_bytes) gives the next eight, where as_bytes(set) is 1
// for each of them that is in the set.
template <class Eight>
KINGME_INLINE void write_squares(std::int8_t* out, int squares, const Eight& eight) {
    for (int first = 0; first < squares; first += 8) {
        const std::uint64_t bytes = eight([&](std::uint64_t set) KINGME_INLINE_LAMBDA {
            return bits_as_bytes[(set >> first) & 255];
        });
        if (first + 8 <= squares) {
            std::memcpy(out + first, &bytes, 8);
        } else {
            std::memcpy(out + first, &bytes, squares - first);
        }
    }
}

// Lets one Python thread stop the core's work on another.
struct StopFlag : Exposed {
    std::atomic<bool> raised = false;
};

// Runs work(interrupt) without the GIL. The interrupt fires on Ctrl-C, which is then raised in
// Python, or when `flag` is raised.
template <class Work> auto interruptibly(const Work& work, const StopFlag* flag = nullptr) {
    using Clock = std::chrono::steady_clock;
    constexpr auto interval = std::chrono::milliseconds(50);
    std::optional<py::error_already_set> signal;
    auto next_check = Clock::now() + interval;
    const Interrupt interrupt = [&] {
        if (!signal && Clock::now() >= next_check) {
            const py::gil_scoped_acquire gil;
            if (PyErr_CheckSignals() != 0) {
                signal.emplace();
            }
            next_check = Clock::now() + interval;
        }
        return signal.has_value() || (flag != nullptr && flag->raised);
    };
    auto result = [&] { // NOLINT(misc-const-correctness): it is moved out
        const py::gil_scoped_release released;
        return work(interrupt);
    }();
    if (signal) {
        throw std::move(*signal);
    }
    return result;
}

// Calls visit(i) for each i below `size`: interruptibly, and compiled for this processor.
template <class Visit> void for_each_index(std::size_t size, const Visit& visit) {
    constexpr std::size_t block = 1 << 14;
    interruptibly([&](const Interrupt& interrupt) {
        for (std::size_t first = 0; first < size && !interrupt(); first += block) {
            run_fast([&]() KINGME_INLINE_LAMBDA {
                for (std::size_t i = first; i < std::min(first + block, size); ++i) {
                    visit(i);
                }
            });
        }
        return true;
    });
}

template <class Visit>
void for_each_position(const Positions& positions, const Rules& rules, const Visit& visit) {
    const auto rows = positions.rows();
    for_each_index(rows.size(), [&](std::size_t i) KINGME_INLINE_LAMBDA {
        const Packed row = rows[i]; // a copy, since another thread may write to the array
        visit(i, unpack(row, rules));
    });
}

// An array with one row for each position, which fill(position, row) writes. A width of 0 gives
// one dimension.
template <class T, class Fill>
Array<T> map_positions(const py::object& given, const Rules& rules, int width, const Fill& fill) {
    const Positions positions(given, rules);
    Array<T> result =
        width == 0 ? Array<T>(positions.size()) : Array<T>({positions.size(), py::ssize_t{width}});
    T* const out = result.mutable_data();
    const std::size_t stride = std::max(width, 1);
    for_each_position(positions, rules,
                      [&](std::size_t i, const Position& position)
                          KINGME_INLINE_LAMBDA { fill(position, out + (i * stride)); });
    return result;
}

// A batch with the row make(position) for each position.
template <class Make>
py::array map_to_batch(const py::object& given, const Rules& rules, const Make& make) {
    const Positions positions(given, rules);
    Batch rows(rules);
    rows.reserve(positions.rows().size());
    for_each_position(positions, rules,
                      [&](std::size_t i, const Position& position)
                          KINGME_INLINE_LAMBDA { rows.push_back(make(i, position)); });
    return to_array(std::move(rows));
}

} // namespace kingme::bindings
