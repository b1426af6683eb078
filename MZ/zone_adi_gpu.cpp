// The GPU variant of BT-MZ and SP-MZ: the kernels of the single-zone benchmarks, each launched for
// a set of zones.

#include <algorithm>
#include <array>

#include "MZ/zone_adi.hpp"
#include "common/cfd/lines_gpu_config.hpp"

namespace npb::mz {
namespace {

constexpr TunableInfo fused_exchange_tunable{
    "fused_exchange",
    "With 1, the residual kernel reads the points of adjacent zones directly, and only the last "
    "step copies the faces within a part. With 0, every step copies them."};

class GpuZoneAdi final : public ZoneAdi {
 public:
  GpuZoneAdi(const BenchmarkEnvironment& environment, const cfd::LineSolver& solver,
             bool fuses_exchange);

 private:
  void upload_tasks() const override;
  void enqueue_time_steps(size_t step_count) const override;
  /// With FaceSelection::remote, the residual reads the other faces from the adjacent zones.
  void enqueue_time_step(FaceSelection copied_faces) const;

  bool fuses_exchange_;
  clu::Buffer<cl_double> checkpoints_;
  std::array<std::vector<ZoneKernel>, 3> solves_;  ///< [axis][set of zones]
};

size_t count_zone_lines(const cfd::FieldLayout& zone, size_t axis) {
  return zone.get_point_count() / zone.interior.at(axis);
}

GpuZoneAdi::GpuZoneAdi(const BenchmarkEnvironment& environment, const cfd::LineSolver& solver,
                       bool fuses_exchange)
    : ZoneAdi(environment, solver, fuses_exchange), fuses_exchange_(fuses_exchange) {
  constexpr std::array kernel_names{"solve_x", "solve_y", "solve_z"};
  clu::Context& context = environment.context;
  const ZoneFields& fields = get_fields();
  const ZoneLayout& layout = fields.layout;
  cfd::Triple line_counts{};
  for (const LocalZone& zone : layout.zones) {
    for (size_t axis = 0; axis < 3; ++axis)
      line_counts.at(axis) += count_zone_lines(zone.layout, axis);
  }
  const std::array<cfd::GpuLinesConfig, 3> configs = cfd::configure_gpu_zone_lines(
      make_unsplit_inputs(environment), layout.make_bounding_layout(), solver, line_counts);

  size_t checkpoint_size = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const cfd::GpuLinesConfig& config = configs.at(axis);
    clu::Program& program =
        context.declare_program(config.path, config.work_group, fields.defines + config.defines);
    const auto get_work = [&](const cfd::FieldLayout& zone) {
      return ZoneKernel::ZoneWork{ceil_div(count_zone_lines(zone, axis), config.lines_per_group),
                                  config.get_checkpoint_size_per_group(zone.interior.at(axis))};
    };
    const ZoneKernel::Specification specification{kernel_names.at(axis), get_work,
                                                  solver.flops_per_point.at(axis)};
    for (const ZoneSet& set : layout.sets) {
      const ZoneKernel& kernel = solves_.at(axis).emplace_back(context, program, specification,
                                                               layout, set, fields.zone_table);
      checkpoint_size = std::max(checkpoint_size, kernel.get_scratch_size());
    }
  }
  checkpoints_ = context.declare_buffer<cl_double>("checkpoints", checkpoint_size);
}

void GpuZoneAdi::upload_tasks() const {
  for (const std::vector<ZoneKernel>& kernels : solves_) {
    for (const ZoneKernel& kernel : kernels) kernel.upload_tasks();
  }
}

void GpuZoneAdi::enqueue_time_steps(size_t step_count) const {
  // The final norms read the faces of the last exchange.
  for (size_t step = 1; step <= step_count; ++step)
    enqueue_time_step(fuses_exchange_ && step < step_count ? FaceSelection::remote
                                                           : FaceSelection::all);
}

void GpuZoneAdi::enqueue_time_step(FaceSelection copied_faces) const {
  const ZoneFields& fields = get_fields();
  const FaceExchange& exchange = get_exchange();
  const FaceExchange::FaceBuffer& faces = exchange.get_buffer();
  const std::vector<ZoneSet>& sets = fields.layout.sets;
  for (size_t index = 0; index < sets.size(); ++index) exchange.pack(index, faces, copied_faces);
  exchange.enqueue_sends(faces);
  for (size_t index = 0; index < sets.size(); ++index) {
    if (sets[index].has_remote_faces) exchange.receive(faces);
    exchange.unpack(index, faces, copied_faces);
    fields.compute_residual(index, copied_faces == FaceSelection::remote);
    solves_[0][index](fields.state, fields.work, checkpoints_);
    solves_[1][index](fields.state, fields.work, checkpoints_);
  }
  // The solve along z updates the state, which the residuals of both sets must have read.
  for (const ZoneKernel& solve_z : solves_[2]) solve_z(fields.state, fields.work, checkpoints_);
}

}  // namespace

std::unique_ptr<Benchmark> create_gpu_zone_adi(const BenchmarkEnvironment& environment,
                                               const cfd::LineSolver& solver) {
  return std::make_unique<GpuZoneAdi>(
      environment, solver, environment.tuning.choose(fused_exchange_tunable, {0, 1}, 1) == 1);
}

}  // namespace npb::mz
