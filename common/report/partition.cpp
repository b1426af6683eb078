#include "common/report/partition.hpp"

#include <functional>

namespace npb {
namespace {

/// When a dimension splits a group whose hosts have one run each. Where the runs of a single host
/// differ in a dimension, it always does.
enum class SplitRule {
  if_varied,       ///< a choice of the user
  if_overlapping,  ///< a property of a host, if the sides have a value in common
  if_equal,        ///< an incidental property, if the sides have the same values
};

/// In the order in which the dimensions are applied.
constexpr std::array<std::pair<Field, SplitRule>, field_infos.size()> split_rules{{
    {Field::device_type, SplitRule::if_varied},
    {Field::implementation, SplitRule::if_varied},
    {Field::processes, SplitRule::if_varied},
    {Field::parts, SplitRule::if_varied},
    {Field::threads, SplitRule::if_varied},
    {Field::variant, SplitRule::if_varied},
    {Field::weights, SplitRule::if_varied},
    {Field::host, SplitRule::if_overlapping},
    {Field::device_id, SplitRule::if_overlapping},  // see split_by_device()
    {Field::device_name, SplitRule::if_overlapping},
    {Field::compute_units, SplitRule::if_overlapping},
    {Field::replaced_kernels, SplitRule::if_overlapping},
    {Field::build_options, SplitRule::if_overlapping},
    {Field::compiler_flags, SplitRule::if_overlapping},
    {Field::compiler, SplitRule::if_overlapping},
    {Field::tag, SplitRule::if_equal},
    {Field::platform, SplitRule::if_equal},
    {Field::driver, SplitRule::if_equal},
    {Field::version, SplitRule::if_equal},
    {Field::tuning, SplitRule::if_equal},
}};
static_assert(split_rules.back().first == Field::tuning, "every field has a rule");

using KeyFunction = std::function<std::string_view(const Run*)>;
using KeySet = std::set<std::string_view>;

std::string_view get_host_key(const Run* run) { return run->get_host_key(); }

KeyFunction make_key_function(const Dimension& dimension) {
  return [dimension](const Run* run) -> std::string_view {
    return run->get_conditions().get_value(dimension);
  };
}

KeySet collect_keys(const RunList& runs, const KeyFunction& get_key) {
  KeySet keys;
  for (const Run* run : runs) keys.insert(get_key(run));
  return keys;
}

bool intersects(const KeySet& left, const KeySet& right) {
  return std::ranges::any_of(left, [&](std::string_view key) { return right.contains(key); });
}

bool is_unknown(const KeySet& keys) { return keys.size() == 1 && keys.begin()->empty(); }

bool varies_within_a_host(const RunGroup& group, const KeyFunction& get_key) {
  return std::ranges::any_of(std::array{&group.base, &group.candidate}, [&](const RunList* runs) {
    std::map<std::string_view, std::string_view> key_by_host;
    return std::ranges::any_of(*runs, [&](const Run* run) {
      return key_by_host.emplace(run->get_host_key(), get_key(run)).first->second != get_key(run);
    });
  });
}

std::vector<RunGroup> split_by_key(const RunGroup& group, const KeyFunction& get_key) {
  std::vector<RunGroup> groups;
  std::map<std::string_view, size_t> index_by_key;
  for (const auto side : {&RunGroup::base, &RunGroup::candidate}) {
    for (const Run* run : group.*side) {
      const auto [entry, is_new] = index_by_key.emplace(get_key(run), groups.size());
      if (is_new) groups.push_back({{}, {}, group.is_additional, group.has_new_hosts});
      (groups[entry->second].*side).push_back(run);
    }
  }
  return groups;
}

/// As split_by_key(), but the candidates with keys that the base lacks form one additional group.
std::vector<RunGroup> split_with_additional_group(const RunGroup& group,
                                                  const KeyFunction& get_key) {
  std::vector<RunGroup> groups = split_by_key(group, get_key);
  RunGroup additional{group.base, {}, true, group.has_new_hosts};
  for (; groups.back().base.empty(); groups.pop_back()) {
    const RunList& runs = groups.back().candidate;
    additional.candidate.insert(additional.candidate.end(), runs.rbegin(), runs.rend());
  }
  std::ranges::reverse(additional.candidate);
  if (!additional.candidate.empty()) groups.push_back(std::move(additional));
  return groups;
}

/// Names each run's device by its position among the devices of its host: "INDEX/N" for the Nth
/// device with that index, since a launcher's binding makes every GPU index 0; or only "/N", for
/// the Nth device, without `use_index`.
std::map<const Run*, std::string> number_devices(const RunList& runs, bool use_index) {
  using Device = std::tuple<size_t, std::string_view, std::string_view>;
  const auto get_device = [](const Run* run) {
    // The length orders indices by value.
    return Device(run->get_device_index().size(), run->get_device_index(),
                  run->get_conditions()[Field::device_id]);
  };
  std::map<std::string_view, std::map<Device, std::string>> names_by_host;
  for (const Run* run : runs) names_by_host[run->get_host_key()][get_device(run)];
  for (auto& host : names_by_host) {
    std::map<std::string_view, size_t> counts;
    for (auto& [device, name] : host.second) {
      const std::string_view index = use_index ? std::get<1>(device) : "";
      name = fmt::format("{}/{}", index, counts[index]++);
    }
  }
  std::map<const Run*, std::string> names;
  for (const Run* run : runs) names[run] = names_by_host[run->get_host_key()][get_device(run)];
  return names;
}

/// Devices correspond by UUID or PCI address. On other hosts, and in reports without these, they
/// correspond by index or, if the indices have shifted, by their order.
std::vector<RunGroup> split_by_device(const RunGroup& group) {
  const KeyFunction get_id = make_key_function({Field::device_id});
  const KeySet base_ids = collect_keys(group.base, get_id);
  const KeySet candidate_ids = collect_keys(group.candidate, get_id);
  if (is_unknown(base_ids) || is_unknown(candidate_ids) || !varies_within_a_host(group, get_id))
    return {group};
  if (!group.has_new_hosts && intersects(base_ids, candidate_ids))
    return split_with_additional_group(group, get_id);

  std::map<const Run*, std::string> names;
  const KeyFunction get_name = [&](const Run* run) -> std::string_view { return names.at(run); };
  for (const bool use_index : {true, false}) {
    names = number_devices(group.base, use_index);
    names.merge(number_devices(group.candidate, use_index));
    const KeySet base_names = collect_keys(group.base, get_name);
    const KeySet candidate_names = collect_keys(group.candidate, get_name);
    if (std::ranges::includes(base_names, candidate_names) ||
        std::ranges::includes(candidate_names, base_names)) {
      break;
    }
  }
  return split_with_additional_group(group, get_name);
}

/// The dimensions of `field`: itself, or one for each tunable or tag key that the runs have.
std::set<Dimension> list_dimensions(Field field, const RunGroup& group) {
  if (field < Field::tuning) return {{field}};
  std::set<Dimension> dimensions;
  for (const RunList* runs : {&group.base, &group.candidate}) {
    for (const Run* run : *runs) {
      const Conditions& conditions = run->get_conditions();
      for (const auto& entry : field == Field::tuning ? conditions.tuning : conditions.tags)
        dimensions.insert({field, entry.first});
    }
  }
  return dimensions;
}

void find_varied_fields(const RunList& side, std::set<Field>& varied_fields) {
  // For each workload, the groups of the runs that agree in all fields so far.
  std::vector<RunGroup> groups;
  for (const Run* run : side) {
    if (groups.empty() || groups.back().base[0]->get_workload() != run->get_workload())
      groups.emplace_back();
    groups.back().base.push_back(run);
  }
  for (const auto& [field, rule] : split_rules) {
    if (rule != SplitRule::if_varied) break;
    const size_t group_count = groups.size();
    for (const RunGroup& group : std::exchange(groups, {}))
      std::ranges::move(split_by_key(group, make_key_function({field})),
                        std::back_inserter(groups));
    if (groups.size() > group_count) varied_fields.insert(field);
  }
}

}  // namespace

Partitioner::Partitioner(const RunList& base, const RunList& candidate) {
  for (const RunList* side : {&base, &candidate}) find_varied_fields(*side, required_fields_);
  // Device types never mix, unless the comparison is of one type with others.
  const KeyFunction get_type = make_key_function({Field::device_type});
  const KeySet base_types = collect_keys(base, get_type);
  required_fields_.insert(Field::device_type);
  if (collect_keys(base, get_host_key) == collect_keys(candidate, get_host_key))
    required_fields_.insert(Field::host);
  ignores_device_type_ =
      base_types.size() == 1 && !intersects(base_types, collect_keys(candidate, get_type));
}

bool Partitioner::should_split(const RunGroup& group, const Dimension& dimension) const {
  const Field field = dimension.field;
  if (field == Field::device_type && ignores_device_type_) return false;
  const KeyFunction get_value = make_key_function(dimension);
  const KeySet base_values = collect_keys(group.base, get_value);
  const KeySet candidate_values = collect_keys(group.candidate, get_value);
  const bool has_common_value = intersects(base_values, candidate_values);
  const bool is_constant = base_values.size() == 1 && candidate_values.size() == 1;
  if (is_constant && has_common_value) return false;

  // An earlier release or another implementation may not record a dimension at all.
  const bool is_empty_a_value = field == Field::weights || field == Field::replaced_kernels ||
                                field == Field::build_options || field == Field::tag;
  if (!has_common_value &&
      (is_unknown(base_values) || (is_unknown(candidate_values) && !is_empty_a_value) ||
       (field == Field::implementation &&
        (base_values.size() == 1 || candidate_values.size() == 1)))) {
    return false;
  }

  switch (std::ranges::find(split_rules, field, &std::pair<Field, SplitRule>::first)->second) {
    case SplitRule::if_varied:
      return !is_constant || required_fields_.contains(field);
    case SplitRule::if_overlapping:
      return has_common_value || varies_within_a_host(group, get_value);
    case SplitRule::if_equal:
      return base_values == candidate_values || varies_within_a_host(group, get_value);
  }
  return false;
}

std::vector<RunGroup> Partitioner::split(RunGroup group, const Dimension& dimension,
                                         HostMatching host_matching) const {
  const Field field = dimension.field;
  if (field == Field::host) {
    group.has_new_hosts = host_matching == HostMatching::none ||
                          (!required_fields_.contains(field) &&
                           !intersects(collect_keys(group.base, get_host_key),
                                       collect_keys(group.candidate, get_host_key)));
    if (group.has_new_hosts) return {group};
    std::vector<RunGroup> groups = split_with_additional_group(group, get_host_key);
    groups.back().has_new_hosts = groups.back().is_additional;
    return groups;
  }
  if (field == Field::device_id) return split_by_device(group);
  if (!should_split(group, dimension)) return {group};
  // A further driver or version is what a comparison is about, so it is never merely new.
  const bool is_software =
      field == Field::platform || field == Field::driver || field == Field::version;
  return is_software ? split_with_additional_group(group, make_key_function(dimension))
                     : split_by_key(group, make_key_function(dimension));
}

std::vector<RunGroup> Partitioner::partition(const RunGroup& workload_runs,
                                             HostMatching host_matching) const {
  std::vector<RunGroup> groups{workload_runs};
  for (const auto& [field, rule] : split_rules) {
    for (const Dimension& dimension : list_dimensions(field, workload_runs)) {
      for (RunGroup& group : std::exchange(groups, {})) {
        const bool is_final = group.base.empty() || group.candidate.empty() ||
                              (group.base.size() == 1 && group.candidate.size() == 1 &&
                               !required_fields_.contains(field));
        if (is_final) {
          groups.push_back(std::move(group));
        } else {
          std::ranges::move(split(std::move(group), dimension, host_matching),
                            std::back_inserter(groups));
        }
      }
    }
  }
  return groups;
}

}  // namespace npb
