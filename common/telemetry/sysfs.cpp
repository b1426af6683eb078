#include "common/telemetry/sysfs.hpp"

#include <chrono>
#include <utility>

#include "common/support/file.hpp"
#include "common/support/strings.hpp"

namespace npb::telemetry {
namespace {

namespace fs = std::filesystem;

constexpr double micro = 1e-6;
constexpr double milli = 1e-3;

/// Sorted; empty if the directory cannot be read.
std::set<fs::path> list_directory(const fs::path& directory) {
  std::set<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    paths.insert(entry->path());
  }
  return paths;
}

std::string read_attribute(const fs::path& path) { return trim(read_file(path).value_or("")); }

std::optional<double> read_scaled_integer(const fs::path& path, double scale) {
  const std::optional<int64_t> value = parse_number<int64_t>(read_attribute(path));
  if (!value) return std::nullopt;
  return scale * static_cast<double>(*value);
}

/// Presents a power sensor as an energy counter.
class PowerIntegrator {
 public:
  explicit PowerIntegrator(fs::path microwatts_path) : path_(std::move(microwatts_path)) {}

  std::optional<double> operator()() {
    const std::optional<double> watts = read_scaled_integer(path_, micro);
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(previous_time_, now);
    if (!watts) return std::nullopt;
    return joules_ += *watts * elapsed.count();
  }

 private:
  fs::path path_;
  std::chrono::steady_clock::time_point previous_time_ = std::chrono::steady_clock::now();
  double joules_ = 0;
};

Sensor make_hwmon_sensor(const fs::path& directory, const std::string& pci_address) {
  Sensor sensor{"hwmon", pci_address,
                [path = directory / "energy1_input"] { return read_scaled_integer(path, micro); },
                [directory] {
                  return DeviceState{read_scaled_integer(directory / "freq1_input", micro),
                                     read_scaled_integer(directory / "freq2_input", micro),
                                     read_scaled_integer(directory / "temp1_input", milli),
                                     std::nullopt};
                }};
  for (const char* name : {"power1_input", "power1_average"}) {
    if (sensor.read_joules()) break;
    sensor.read_joules = PowerIntegrator(directory / name);
    // The firmware averages the power over a time that hwmon does not report.
    sensor.counter.settling_seconds = 1;
  }
  return sensor;
}

}  // namespace

std::optional<Sensor> find_hwmon_sensor(const fs::path& sysfs_root,
                                        const std::string& pci_address) {
  std::vector<fs::path> devices;
  for (const fs::path& device : list_directory(sysfs_root / "bus/pci/devices")) {
    const std::string address = device.filename();
    if (address == pci_address || address.substr(address.find(':') + 1) == pci_address)
      devices.push_back(device);
  }
  if (devices.size() != 1) return std::nullopt;
  for (const fs::path& directory : list_directory(devices[0] / "hwmon")) {
    // Besides the card's directory, i915 has one for each tile, such as "i915_gt0".
    if (!contains(read_attribute(directory / "name"), "_gt"))
      return make_hwmon_sensor(directory, devices[0].filename());
  }
  return std::nullopt;
}

std::vector<Sensor> find_powercap_sensors(const fs::path& sysfs_root) {
  std::vector<Sensor> sensors;
  for (const fs::path& zone : list_directory(sysfs_root / "class/powercap")) {
    // AMD's packages have this prefix too. The zones "core", "psys" and "intel-rapl-mmio" overlap
    // with the packages.
    const std::string name = read_attribute(zone / "name");
    if (!zone.filename().string().starts_with("intel-rapl:") || !name.starts_with("package-"))
      continue;
    Sensor sensor{"powercap", name,
                  [path = zone / "energy_uj"] { return read_scaled_integer(path, micro); }};
    if (!sensor.read_joules()) return {};
    sensor.counter.range_joules =
        read_scaled_integer(zone / "max_energy_range_uj", micro).value_or(0);
    sensors.push_back(std::move(sensor));
  }
  return sensors;
}

}  // namespace npb::telemetry
