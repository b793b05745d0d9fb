# A user's project, which check.sh builds outside the checkout. It fetches lexrow if LEXROW_URL is
# set, and finds an installed one otherwise.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

if(LEXROW_URL)
  include(FetchContent)
  FetchContent_Declare(lexrow GIT_REPOSITORY ${LEXROW_URL} GIT_TAG ${LEXROW_COMMIT})
  FetchContent_MakeAvailable(lexrow)
else()
  find_package(lexrow 0.1 REQUIRED)  # What a program written for the first release asks for.
endif()

add_subdirectory(examples)

# The program's `main` lies in the shared object, and all of lexrow with it.
add_library(shared SHARED examples/ptr_array.cpp)
target_link_libraries(shared PRIVATE lexrow::lexrow)
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)  # Its runtime is linked into the program alone.
  target_link_options(shared PRIVATE LINKER:--no-undefined)
endif()
file(TOUCH ${PROJECT_BINARY_DIR}/empty.cpp)
add_executable(through_shared ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(through_shared PRIVATE shared)
