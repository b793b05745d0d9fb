#include "json/paths.hpp"

#include <utility>

namespace lexrow::json {

std::string plain_path(std::string_view path) {
  std::string plain;
  for (u64 i = 0; i < path.size(); ++i) {
    const u64 end = path[i] == '[' ? path.find_first_not_of("0123456789", i + 1) : i;
    if (end > i + 1 && end < path.size() && path[end] == ']') {
      plain.append(plain.ends_with('.') ? "" : ".").append(path.substr(i + 1, end - i - 1));
      i = end;
    } else {
      plain += path[i];
    }
  }
  return plain.substr(plain.starts_with('.') ? 1 : 0);
}

u32 Paths::add(std::string_view path) {
  // The nodes on the way, each with the place where the rest of the path starts.
  std::vector<std::pair<u32, u64>> above{{root, 0}};
  while (!path.empty() && above.back().second <= path.size()) {
    const u64 end = std::min(path.find('.', above.back().second), path.size());
    const auto [entry, is_new] = nodes_.emplace(path.substr(0, end), edges_.size());
    if (is_new) {
      edges_.emplace_back();
      for (const auto& [node, start] : above) {
        const std::string_view name = path.substr(start, end - start);
        edges_[node].insert(lower_bound(edges_[node], name), {std::string(name), entry->second});
      }
    }
    above.emplace_back(entry->second, end + 1);
  }
  return above.back().first;
}

}  // namespace lexrow::json
