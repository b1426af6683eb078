#include "common/core/report.hpp"

namespace npb {

std::optional<double> Report::get_mops() const {
  if (status == VerificationStatus::unsuccessful) return std::nullopt;
  return 1e-6 * summary.operations / get_median_seconds();
}

Json make_device_json(const clu::Device& device) {
  Json json{
      {"index", device.index},          {"name", device.name},
      {"type", device.get_type_name()}, {"platform", device.identity.platform},
      {"driver", device.driver},        {"compute_units", device.reported.compute_unit_count}};
  if (!device.uuid.empty()) json["uuid"] = device.uuid;
  if (!device.pci_address.empty()) json["pci_address"] = device.pci_address;
  return json;
}

Json make_tuning_json(const std::vector<Tunable>& tuning) {
  Json values = Json::object();
  for (const Tunable& tunable : tuning) values[tunable.get_name()] = tunable.value;
  return values;
}

}  // namespace npb
