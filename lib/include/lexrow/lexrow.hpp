// The whole public interface of lexrow. The namespace `detail` is not part of it.
#pragma once

#include <lexrow/array.hpp>
#include <lexrow/columns.hpp>
#include <lexrow/context.hpp>
#include <lexrow/error.hpp>
#include <lexrow/index.hpp>
#include <lexrow/kmers.hpp>
#include <lexrow/lines.hpp>
#include <lexrow/rows.hpp>
#include <lexrow/system.hpp>
#include <lexrow/words.hpp>
