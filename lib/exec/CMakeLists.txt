target_sources(lexrow PRIVATE
  context.cpp
  cost_model.cpp
  execute.cpp
  gpu_start.cpp)

add_subdirectory(fleet)
