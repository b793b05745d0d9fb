// The operations on columns, on the CPU.
#include "columns/job.hpp"
#include "cpu/look_up.hpp"
#include "cpu/primitives.hpp"

void lexrow::jobs::ColumnJob::run(const cpu::HostWorkspace& workspace) const {
  columns::run_job(cpu::Primitives{workspace}, *this);
}
