lexrow_add_test(faults
  calls.cpp
  concurrent_test.cpp
  failing_new.cpp
  failing_system.cpp
  faults_test.cpp
  injection.cpp
  kmer_calls.cpp
  lines_test.cpp
  row_calls.cpp
  table_calls.cpp
  word_calls.cpp)
if(TARGET lexrow_io)
  target_sources(test_faults PRIVATE files_test.cpp kmer_files_test.cpp)
  target_link_libraries(test_faults PRIVATE lexrow::io)
endif()
target_compile_options(test_faults PRIVATE -Og)  # The time is spent in the library.
set_source_files_properties(failing_new.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Never inlined.

# The linker sends the calls of these functions to their namesakes in failing_*.cpp.
set(start_thread _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE)
set(wrapped ${start_thread} fallocate fsync mkostemp mmap open pread pwrite read write)
if(LEXROW_CUDA)
  target_sources(test_faults PRIVATE failing_cuda.cpp)
  list(APPEND wrapped cudaEventCreateWithFlags cudaMalloc cudaMallocHost cudaStreamCreateWithFlags)
endif()
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(test_faults PRIVATE ${wrapped})
target_compile_definitions(test_faults PRIVATE LEXROW_START_THREAD="${start_thread}")
