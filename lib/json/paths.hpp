#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/basics.hpp"

namespace lexrow::json {

/// "a.0.b" for "a[0].b" and for ".a.0.b". The path of the whole value, ".", becomes empty.
std::string plain_path(std::string_view path);

/// Paths through objects and arrays, as a tree with a node for each of their prefixes. A member's
/// name may hold dots itself, so an edge leads from each node to every one below it.
class Paths {
 public:
  static constexpr u32 root = 0;

  struct Edge {
    std::string name;  ///< Of a member, or the digits of an index.
    u32 node;
  };

  /// Returns the node of a plain path.
  u32 add(std::string_view path);

  [[nodiscard]] u64 size() const { return edges_.size(); }
  [[nodiscard]] const std::vector<Edge>& edges(u32 node) const { return edges_[node]; }

 private:
  std::vector<std::vector<Edge>> edges_{1};  // Of each node, by the length of the name, then by it.
  std::map<std::string, u32, std::less<>> nodes_;
};

/// The first edge whose name does not come before this one.
inline auto lower_bound(const std::vector<Paths::Edge>& edges, std::string_view name) {
  return std::partition_point(edges.begin(), edges.end(), [&](const Paths::Edge& edge) {
    return edge.name.size() != name.size() ? edge.name.size() < name.size() : edge.name < name;
  });
}

}  // namespace lexrow::json
