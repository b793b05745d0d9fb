// The operations on columns, on the CPU.
#include "columns/groups.hpp"
#include "columns/members.hpp"
#include "columns/merge.hpp"
#include "columns/order.hpp"
#include "columns/prefixes.hpp"
#include "columns/search.hpp"
#include "cpu/look_up.hpp"
#include "cpu/primitives.hpp"

namespace lexrow {

void jobs::OrderJob::run(const cpu::HostWorkspace& workspace) const {
  columns::order_table(cpu::Primitives{workspace}, *this);
}

void jobs::RankJob::run(const cpu::HostWorkspace& workspace) const {
  columns::rank_table(cpu::Primitives{workspace}, *this);
}

void jobs::DistinctJob::run(const cpu::HostWorkspace& workspace) const {
  columns::list_distinct(cpu::Primitives{workspace}, *this);
}

void jobs::GroupJob::run(const cpu::HostWorkspace& workspace) const {
  columns::group_table(cpu::Primitives{workspace}, *this);
}

void jobs::SortedJob::run(const cpu::HostWorkspace& workspace) const {
  columns::check_order(cpu::Primitives{workspace}, *this);
}

void jobs::MemberJob::run(const cpu::HostWorkspace& workspace) const {
  columns::find_members(cpu::Primitives{workspace}, *this);
}

void jobs::PrefixJob::run(const cpu::HostWorkspace& workspace) const {
  columns::find_prefixes(cpu::Primitives{workspace}, *this);
}

void jobs::MergeJob::run(const cpu::HostWorkspace& workspace) const {
  columns::merge_tables(cpu::Primitives{workspace}, *this);
}

void jobs::SearchJob::run(const cpu::HostWorkspace& workspace) const {
  columns::search_table(cpu::Primitives{workspace}, *this);
}

}  // namespace lexrow
