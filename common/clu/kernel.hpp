#pragma once

#include <map>
#include <span>
#include <string>
#include <type_traits>

#include "common/clu/buffer.hpp"

namespace npb::clu {

/// One parameter of a launch: a segment of an allocation or, without one, the bytes of a value.
struct KernelArgument {
  const Allocation* allocation = nullptr;
  size_t segment_index = 0;
  std::span<const std::byte> value = {};
};

/// What one device has left in the buffers that a launch can write.
class LaunchOutputs {
 public:
  template <class Element, class T>
  std::span<Element> get_elements(const Buffer<T>& buffer) {
    std::vector<std::byte>& copy = copies.at(&buffer.get_allocation());
    return {reinterpret_cast<Element*>(copy.data()), copy.size() / sizeof(Element)};
  }

  std::map<const Allocation*, std::vector<std::byte>> copies;
};

/// A handle to a kernel with its launch geometry. Calling it enqueues it and does not wait.
class Kernel {
 public:
  /// Sorts the outputs whose order depends on timing, so that those of two devices can be compared.
  using Canonicalizer = std::function<void(LaunchOutputs&)>;

  struct State {
    std::string name;
    size_t group_count;
    size_t work_group_size;
    Cost cost;
    Queue* queue;
    LaunchOrigin origin;
    cl::Kernel handle = {};
    Canonicalizer canonicalize = {};
    /// If set, it replaces enqueue() in every launch.
    std::function<void(std::span<const KernelArgument>)> interceptor = {};

    void enqueue(std::span<const KernelArgument> arguments);
  };

  Kernel() = default;
  explicit Kernel(State& state) : state_(&state) {}

  /// An argument is a Buffer, a number, a plain struct with the kernel's layout, or a
  /// KernelArgument.
  template <class... Args>
  void operator()(const Args&... args) const {
    std::vector<KernelArgument> arguments;
    arguments.reserve(sizeof...(args));
    (append_argument(arguments, args), ...);
    launch(arguments);
  }

  void launch(std::span<const KernelArgument> arguments) const;
  void set_canonicalizer(Canonicalizer canonicalize) const {
    state_->canonicalize = std::move(canonicalize);
  }

 private:
  static void append_segments(std::vector<KernelArgument>& arguments, const Allocation& allocation);

  static void append_argument(std::vector<KernelArgument>& arguments,
                              const KernelArgument& argument) {
    arguments.push_back(argument);
  }
  template <class T>
  static void append_argument(std::vector<KernelArgument>& arguments, const Buffer<T>& buffer) {
    append_segments(arguments, buffer.get_allocation());
  }
  template <class T>
  static void append_argument(std::vector<KernelArgument>& arguments, const T& value) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    arguments.push_back({.value = std::as_bytes(std::span(&value, 1))});
  }

  State* state_ = nullptr;
};

}  // namespace npb::clu
