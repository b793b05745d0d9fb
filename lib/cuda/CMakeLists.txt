if(NOT LEXROW_CUDA)
  target_sources(lexrow PRIVATE not_built.cpp)
  set_source_files_properties(not_built.cpp TARGET_DIRECTORY lexrow
    PROPERTIES COMPILE_DEFINITIONS LEXROW_NO_CUDA_REASON="${LEXROW_NO_CUDA_REASON}")
  return()
endif()

target_sources(lexrow PRIVATE
  columns.cu
  device_engine.cpp
  device_memory.cpp
  devices.cpp
  gather.cu
  offsets.cu
  staging.cpp
  workspace.cpp
  host/host_engine.cpp
  host/link.cpp
  kmers/extract.cu
  kmers/table.cu
  kmers/table_builder.cpp
  rows/full_sort.cpp
  rows/merge_runs.cu
  rows/msd_rows.cu
  rows/radix_rows.cu
  rows/segments.cu
  rows/select/gather_ranks.cu
  rows/select/long_rows.cu
  rows/select/plan.cpp
  rows/select/short_rows.cu
  rows/sort_rows.cpp
  rows/width8.cu
  rows/width16.cu
  rows/width32.cu
  rows/width64.cu
  sort/msd_sort.cu
  sort/plan.cpp
  words/alphabet.cu
  words/argsort.cpp
  words/dictionary.cu
  words/few_pairs.cu
  words/msd_radix.cu
  words/outputs.cu
  words/presorted.cu
  words/prefix_doubling.cu
  words/ranks.cu
  words/short_words.cu
  words/small_keys.cu
  words/small_ties.cu
  words/sort_words.cpp
  words/survey.cu
  words/ties.cu
  words/word_leaves.cu)
target_link_libraries(lexrow PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
