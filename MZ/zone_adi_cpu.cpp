// The CPU variant of BT-MZ and SP-MZ. kernels/zone_adi_cpu.clh describes its launches.

#include <array>

#include "MZ/cpu_schedule.hpp"
#include "MZ/zone_adi.hpp"
#include "common/cfd/flop_counts.hpp"
#include "common/cfd/lines_cpu_config.hpp"

namespace npb::mz {
namespace {

class CpuZoneAdi final : public ZoneAdi {
 public:
  CpuZoneAdi(const BenchmarkEnvironment& environment, const cfd::LineSolver& solver,
             const std::string& program_path);

 private:
  /// The device's side of a CpuLaunch.
  struct DeviceLaunch {
    const CpuLaunch* schedule;
    clu::Buffer<CpuTask> tasks;
    clu::Buffer<cl_uint> task_bounds;
    clu::Kernel kernel;
  };

  /// One for each of the set's launches.
  [[nodiscard]] std::vector<clu::Cost> compute_costs(const cfd::LineSolver& solver,
                                                     const ZoneSet& set) const;
  void upload_tasks() const override;
  void enqueue_time_steps(size_t step_count) const override;
  void advance_set(size_t set_index, const FaceExchange::FaceBuffer& faces_in,
                   const FaceExchange::FaceBuffer& faces_out) const;

  CpuSchedule schedule_;
  std::array<FaceExchange::FaceBuffer, 2> faces_;
  clu::Buffer<cl_double> scratch_;
  std::vector<std::vector<DeviceLaunch>> launches_;  ///< as in schedule_
};

CpuZoneAdi::CpuZoneAdi(const BenchmarkEnvironment& environment, const cfd::LineSolver& solver,
                       const std::string& program_path)
    : ZoneAdi(environment, solver, false),
      schedule_(make_cpu_schedule(environment, get_fields().layout)),
      faces_{get_exchange().get_buffer(),
             environment.context.declare_buffer<cl_double>("faces of the next step",
                                                           get_exchange().get_buffer().size())} {
  clu::Context& context = environment.context;
  const ZoneLayout& layout = get_fields().layout;
  const cfd::CpuLinesConfig config =
      cfd::configure_cpu_lines(environment, layout.make_bounding_layout(), solver);
  scratch_ = context.declare_buffer<cl_double>("line scratch", config.scratch_size);
  clu::Program& program =
      context.declare_program(program_path, {1}, get_fields().defines + config.defines);
  launches_.resize(layout.sets.size());
  for (size_t set_index = 0; set_index < layout.sets.size(); ++set_index) {
    const std::vector<clu::Cost> costs = compute_costs(solver, layout.sets[set_index]);
    for (size_t index = 0; index < costs.size(); ++index) {
      const CpuLaunch& launch = schedule_.launches[set_index][index];
      launches_[set_index].push_back(
          {&launch, context.declare_buffer<CpuTask>("tasks", launch.tasks.size()),
           context.declare_buffer<cl_uint>("task bounds", launch.task_bounds.size()),
           program.declare_kernel("advance_zones", config.group_count, costs[index])});
    }
  }
}

std::vector<clu::Cost> CpuZoneAdi::compute_costs(const cfd::LineSolver& solver,
                                                 const ZoneSet& set) const {
  // Every launch reads two fields and writes one.
  const size_t bytes = cfd::solve_bytes_per_point * set.point_count;
  const size_t plane_flops =
      (cfd::residual_flops + solver.flops_per_point[0] + solver.flops_per_point[1]) *
      set.point_count;
  const size_t line_flops = solver.flops_per_point[2] * set.point_count;
  if (!schedule_.has_whole_zones) return {{bytes, plane_flops}, {bytes, line_flops}};
  return {
      {bytes + get_exchange().get_copy_traffic(set, FaceSelection::all), plane_flops + line_flops}};
}

void CpuZoneAdi::upload_tasks() const {
  for (const std::vector<DeviceLaunch>& set_launches : launches_) {
    for (const DeviceLaunch& launch : set_launches) {
      launch.tasks.write(launch.schedule->tasks);
      launch.task_bounds.write(launch.schedule->task_bounds);
    }
  }
}

void CpuZoneAdi::enqueue_time_steps(size_t step_count) const {
  const FaceExchange& exchange = get_exchange();
  const std::vector<ZoneSet>& sets = get_fields().layout.sets;
  for (size_t index = 0; index < sets.size(); ++index)
    exchange.pack(index, faces_[0], FaceSelection::all);
  for (size_t step = 0; step < step_count; ++step) {
    const FaceExchange::FaceBuffer& faces_in = faces_.at(step % 2);
    exchange.enqueue_sends(faces_in);
    for (size_t index = 0; index < sets.size(); ++index) {
      if (sets[index].has_remote_faces) exchange.receive(faces_in);
      advance_set(index, faces_in, faces_.at(1 - step % 2));
    }
  }
}

void CpuZoneAdi::advance_set(size_t set_index, const FaceExchange::FaceBuffer& faces_in,
                             const FaceExchange::FaceBuffer& faces_out) const {
  const ZoneFields& fields = get_fields();
  const FaceExchange& exchange = get_exchange();
  if (!schedule_.has_whole_zones) exchange.unpack(set_index, faces_in, FaceSelection::all);
  for (const DeviceLaunch& launch : launches_[set_index]) {
    launch.kernel(fields.state, fields.forcing, fields.work, scratch_, faces_in, faces_out,
                  fields.zone_table, exchange.get_slot_table(), launch.tasks, launch.task_bounds);
  }
  if (!schedule_.has_whole_zones) exchange.pack(set_index, faces_out, FaceSelection::all);
}

}  // namespace

std::unique_ptr<Benchmark> create_cpu_zone_adi(const BenchmarkEnvironment& environment,
                                               const cfd::LineSolver& solver,
                                               const std::string& program_path) {
  return std::make_unique<CpuZoneAdi>(environment, solver, program_path);
}

}  // namespace npb::mz
