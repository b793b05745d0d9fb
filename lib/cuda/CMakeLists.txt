if(NOT LEXROW_CUDA)
  target_sources(lexrow PRIVATE not_built.cpp)
  return()
endif()

target_sources(lexrow PRIVATE
  device_engine.cpp
  devices.cpp
  offsets.cu
  staging.cpp
  workspace.cpp
  host/host_engine.cpp
  host/link.cpp
  kmers/accumulator.cpp
  kmers/extract.cu
  kmers/table.cu
  rows/segments.cu
  rows/sort_rows.cpp
  rows/width8.cu
  rows/width16.cu
  rows/width32.cu
  rows/width64.cu
  words/alphabet.cu
  words/dictionary.cu
  words/few_pairs.cu
  words/first_sort.cu
  words/groups.cu
  words/large_ties.cu
  words/outputs.cu
  words/pair_sort.cu
  words/small_ties.cu
  words/sort_words.cpp
  words/survey.cu)
target_link_libraries(lexrow PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
