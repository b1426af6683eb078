#pragma once

#include <array>
#include <vector>

#include "MZ/face_plan.hpp"
#include "MZ/zone_fields.hpp"

namespace npb::mz {

/// Which faces of a set of zones are copied.
enum class FaceSelection : cl_uint { remote = 0, all = 1 };

/// The steps of the exchange of faces: pack, send, receive and unpack. Each takes a face buffer,
/// which is get_buffer() or another of its size. kernels/faces.clh describes its layout.
class FaceExchange {
 public:
  using FaceBuffer = clu::Buffer<cl_double>;

  /// `fields` must outlive the object.
  FaceExchange(const BenchmarkEnvironment& environment, const ZoneFields& fields);

  [[nodiscard]] const FaceBuffer& get_buffer() const { return buffer_; }
  [[nodiscard]] const clu::Buffer<FaceSlot>& get_slot_table() const { return slot_table_; }
  /// The bytes that packing or unpacking these faces must read and write.
  [[nodiscard]] size_t get_copy_traffic(const ZoneSet& set, FaceSelection selection) const;

  /// Must precede the first launch.
  void upload_slots() const { slot_table_.write(plan_.slots); }
  void pack(size_t set_index, const FaceBuffer& faces, FaceSelection selection) const {
    launch_copy(&CopyKernels::pack, set_index, faces, selection);
  }
  void unpack(size_t set_index, const FaceBuffer& faces, FaceSelection selection) const {
    launch_copy(&CopyKernels::unpack, set_index, faces, selection);
  }
  /// The first also posts the receives that the second completes. Launches that are enqueued
  /// between
  /// the two run while the messages are in flight.
  void enqueue_sends(const FaceBuffer& faces) const;
  void receive(const FaceBuffer& faces) const;

 private:
  struct CopyKernels {
    clu::Kernel pack, unpack;
  };

  void launch_copy(clu::Kernel CopyKernels::*kernel, size_t set_index, const FaceBuffer& faces,
                   FaceSelection selection) const;

  const ZoneFields& fields_;
  comm::DeviceCommunicator& device_communicator_;
  FacePlan plan_;
  FaceBuffer buffer_;
  clu::Buffer<FaceSlot> slot_table_;
  /// [set of zones][FaceSelection], since each has its own cost.
  std::vector<std::array<CopyKernels, 2>> kernels_;
};

}  // namespace npb::mz
