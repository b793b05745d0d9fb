#include "cpu/rows/full_sort.hpp"
#include "cpu/rows/presorted.hpp"
#include "cpu/rows/top.hpp"
#include "jobs/row_job.hpp"

void lexrow::jobs::RowJob::run(const cpu::HostWorkspace& workspace) const {
  if (cpu::rows::suits_filtering(*this)) return cpu::rows::filter_and_sort(*this, workspace);
  if (cpu::rows::write_if_presorted(*this, workspace)) return;
  cpu::rows::sort_whole_rows(*this, workspace);
}
