target_sources(lexrow PRIVATE
  context.cpp
  cost_model.cpp
  execute.cpp)

add_subdirectory(fleet)
