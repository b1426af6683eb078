#pragma once

#include <algorithm>
#include <deque>
#include <string>

#include "common/clu/program.hpp"
#include "common/clu/shared_context.hpp"

namespace npb::clu {

/// Thrown when the device has enough memory, but one buffer exceeds its limit.
struct BufferLimitError : Error {
  using Error::Error;
};

/// The buffers, programs and queues of one part on one device. Declaring them does not call the
/// driver, so the memory that a problem needs is known before anything is built or allocated.
class Context {
 public:
  Context(Device device, Sources sources, bool enable_profiling, BuildSettings build_settings = {});
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const Device& get_device() const { return device_; }
  [[nodiscard]] const Sources& get_sources() const { return sources_; }
  [[nodiscard]] const std::deque<Allocation>& get_allocations() const { return allocations_; }
  [[nodiscard]] const std::deque<Program>& get_programs() const { return programs_; }
  std::deque<Program>& get_programs() { return programs_; }
  /// The queue of the kernels.
  Queue& get_queue() { return queues_.front(); }
  std::deque<Queue>& get_queues() { return queues_; }

  /// A further queue, which runs concurrently with the others.
  Queue& declare_queue(const std::string& name) {
    return queues_.emplace_back(name, enable_profiling_);
  }

  /// A buffer of `count` elements, which are zero once it is allocated.
  template <class T>
  Buffer<T> declare_buffer(const std::string& name, size_t count) {
    return Buffer<T>(declare_allocation(describe_allocation<T>(name, count, {})));
  }

  /// The same for an array that kernels access through common/kernels/segmented.clh. It is a single
  /// buffer unless enable_segmentation() has found that too small.
  template <class T>
  Buffer<T> declare_segmented_buffer(const std::string& name, size_t count) {
    return Buffer<T>(declare_allocation(describe_allocation<T>(name, count, segmentation_)));
  }

  /// Chooses the segments for arrays of up to `max_array_size` bytes. It applies to the buffers and
  /// programs that are declared afterwards.
  void enable_segmentation(size_t max_array_size);

  /// Declares an allocation with the name, size, type and segmentation of `description`.
  const Allocation& declare_allocation(const Allocation& description);
  Program& declare_program(const std::string& path, WorkGroupConfig work_group,
                           const Defines& defines);
  Program& declare_program(const ProgramSpecification& specification);

  /// The bytes of all the declared buffers.
  [[nodiscard]] size_t get_allocated_size() const;

  /// Throws unless the buffers fit into the device beside `other_size` bytes of other parts.
  void require_fit(size_t other_size = 0) const;
  /// Opens the queues and compiles the programs.
  void build();
  void allocate();

 private:
  template <class T>
  static Allocation describe_allocation(const std::string& name, size_t count,
                                        Segmentation segmentation) {
    return {.name = name,
            .bytes = std::max<size_t>(count, 1) * sizeof(T),
            .scalar_size = std::min(alignof(T), sizeof(cl_ulong)),
            .has_doubles = std::is_same_v<T, cl_double> || std::is_same_v<T, cl_double2>,
            .segmentation = segmentation};
  }

  Device device_;
  Sources sources_;
  BuildSettings build_settings_;
  bool enable_profiling_;
  Segmentation segmentation_;
  std::shared_ptr<SharedContext> shared_context_;
  std::deque<Allocation> allocations_;
  std::deque<Program> programs_;
  std::deque<Queue>
      queues_;  ///< destroyed first, which waits for the commands that use the buffers
  Kernel fill_;
};

}  // namespace npb::clu
