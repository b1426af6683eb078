#include "common/clu/discovery.hpp"
#include "common/core/parts.hpp"
#include "common/core/tuning_database.hpp"
#include "common/support/stopwatch.hpp"
#include "common/support/strings.hpp"
#include "tools/commands.hpp"
#include "tools/output.hpp"
#include "tools/registry.hpp"

namespace npb::tools {
namespace {

std::string find_largest_class(const BenchmarkDescriptor& descriptor, const clu::Device& device) {
  const Json table = load_class_table(descriptor.name);
  const Json& classes = table.at("classes");
  for (auto entry = classes.rbegin(); entry != classes.rend() && device.has_fp64; ++entry) {
    try {
      count_parts_to_fit(descriptor, make_problem(table, descriptor.parameters, entry.key(), {}),
                         device, {});
      return entry.key();
    } catch (const Error& error) {
      if (error.status() != ExitStatus::too_large) throw;
    }
  }
  return "-";
}

Json measure_peak_performance(const clu::Device& device) {
  const bool is_cpu = device.runs_groups_as_threads();
  const size_t work_group_size = is_cpu ? 1 : device.clamp_work_group_size(256);
  const size_t lane_count = is_cpu ? device.native_vector_width : 1;
  const size_t copy_vector_width = std::max<size_t>(lane_count, 2);
  const size_t bytes =
      std::bit_floor(std::min({pow2(30), device.global_memory_size / 4, device.max_buffer_size}));
  const size_t copy_vector_count = bytes / sizeof(double) / copy_vector_width;
  const size_t group_count = 64 * device.compute_unit_count;
  const size_t chain_count = 12;
  const size_t step_count = is_cpu ? 65536 : 4096;

  clu::Context context(device, clu::Sources(), false);
  const auto source =
      context.declare_buffer<double>("source", copy_vector_count * copy_vector_width);
  const auto destination = context.declare_buffer<double>(
      "copy",
      std::max(copy_vector_count * copy_vector_width, group_count * work_group_size * lane_count));
  clu::Program& program =
      context.declare_program("tools/kernels/peak_performance.cl", {work_group_size},
                              {{"LANE_COUNT", lane_count},
                               {"COPY_VECTOR_WIDTH", copy_vector_width},
                               {"COPY_VECTOR_COUNT", copy_vector_count},
                               {"CHAIN_COUNT", chain_count},
                               {"STEP_COUNT", step_count}});
  const clu::Kernel copy = program.declare_kernel(
      "copy", is_cpu ? device.compute_unit_count : copy_vector_count / work_group_size);
  const clu::Kernel multiply_add = program.declare_kernel("multiply_add", group_count);
  const clu::Kernel do_nothing = program.declare_kernel("do_nothing", 1);
  context.build();
  context.allocate();
  // Untouched pages would all be the same page of zeros.
  source.fill(1);

  const auto measure_best_seconds = [&](int launch_count, const auto& launch) {
    double best = INFINITY;
    for (int attempt = 0; attempt < 4; ++attempt) {
      best = std::min(best, measure_seconds([&] {
                        for (int i = 0; i < launch_count; ++i) launch();
                        context.get_queue().finish();
                      }));
    }
    return best / launch_count;
  };
  return {{"copy_gb_per_second", 2e-9 * static_cast<double>(bytes) /
                                     measure_best_seconds(4, [&] { copy(source, destination); })},
          {"fp64_gflops", 2e-9 *
                              static_cast<double>(group_count * work_group_size * lane_count *
                                                  chain_count * step_count) /
                              measure_best_seconds(2, [&] { multiply_add(destination, 0.5); })},
          {"launch_microseconds", 1e6 * measure_best_seconds(1000, do_nothing)}};
}

/// With `measure`, also measures and saves the peak performance of each device.
Document make_devices_document(bool measure) {
  const Column index{"index", "Index", "{:.0f}"};
  Table table{"devices",
              "Devices",
              {index,
               {"type", "Type"},
               {"name", "Name"},
               {"platform", "Platform"},
               {"driver", "Driver"},
               {"memory_mib", "Memory MiB", "{:.0f}"},
               {"fp64", "fp64"}}};
  Table fp64_settings{"fp64_settings",
                      "Environment variables that enable double precision",
                      {index, {"setting", "Setting"}}};
  Table classes{"largest_classes", "Largest class that fits", {index}};
  for (const BenchmarkDescriptor* descriptor : get_registry())
    classes.columns.push_back({to_lower(descriptor->name), descriptor->name});
  Table peaks{"roofs",
              "Measured peak performance",
              {index,
               {"copy_gb_per_second", "Copy GB/s", "{:.1f}"},
               {"fp64_gflops", "fp64 Gflop/s", "{:.1f}"},
               {"launch_microseconds", "Launch us", "{:.1f}"}}};

  for (const clu::Device& device : clu::find_devices()) {
    table.rows.push_back({device.index, device.get_type_name(), device.name,
                          device.identity.platform, device.driver, device.global_memory_size >> 20,
                          device.has_fp64 ? "yes" : "no"});
    if (const std::string_view setting = clu::find_fp64_setting(device.identity);
        !device.has_fp64 && !setting.empty())
      fp64_settings.rows.push_back({device.index, setting});
    std::vector<Json>& row = classes.rows.emplace_back(1, device.index);
    for (const BenchmarkDescriptor* descriptor : get_registry())
      row.emplace_back(find_largest_class(*descriptor, device));
    if (!measure || !device.has_fp64) continue;

    TuningDatabase database(device);
    database.require_writable();
    const Json peak = measure_peak_performance(device);
    database.save_peak_performance(peak);
    peaks.rows.push_back({device.index, peak[peaks.columns[1].key], peak[peaks.columns[2].key],
                          peak[peaks.columns[3].key]});
  }
  return {{table, fp64_settings, classes, peaks}};
}

}  // namespace

void add_devices_command(CLI::App& app) {
  const auto output = std::make_shared<Output>();
  CLI::App& command =
      *app.add_subcommand("devices", "List the devices and the largest classes that fit them.");
  const auto measure = std::make_shared<bool>(false);
  command.add_flag("--measure", *measure,
                   "Measure and save the copy bandwidth, the fp64 rate and the launch cost.");
  output->add_options(command);
  command.callback([output, measure] {
    std::ignore = output->get_format();
    output->write(make_devices_document(*measure));
  });
}

}  // namespace npb::tools
