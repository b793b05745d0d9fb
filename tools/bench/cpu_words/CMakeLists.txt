lexrow_add_benchmark(cpu_words main.cpp peers.cpp)
