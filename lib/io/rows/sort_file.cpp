#include <lexrow/io/rows.hpp>

#include "base/failure.hpp"
#include "csv/reader.hpp"
#include "io/rows/npy_header.hpp"
#include "io/rows/request.hpp"

namespace lexrow::io {
namespace {

/// Tells the format by the content.
void sort_input(const rows::Request& request) {
  using namespace rows;
  request.phase("read");
  const std::string_view start = request.input.peek(npy_magic.size());
  if (start.size() < 2 || !npy_magic.starts_with(start)) return sort_text_rows(request);
  if (request.options.table != TableFormat{}) {
    reject(request.input.name() + " is a .npy file, so the options for text tables do not apply");
  }
  sort_npy_rows(request);
}

}  // namespace

void sort_rows(Context& context, const std::string& input, const std::string& output,
               const RowFileOptions& options) {
  allocating([&] {
    if (!csv::can_separate(options.table.separator.value_or(','))) {
      reject("`separator` must not be a part of a number, a quote or a line end");
    }
    if (const char mark = options.table.decimal_mark.value_or('.'); mark != '.' && mark != ',') {
      reject("`decimal_mark` must be '.' or ','");
    }
    Environment environment = environment_of(context);
    if (options.buffer_size > 0) environment.memory = options.buffer_size;
    Input source(input, Decompress::by_content, environment);
    Output target(output, environment, {.inputs = std::vector{input}});
    sort_input({options, context, environment, source, target});
    target.commit();
  });
}

}  // namespace lexrow::io
