lexrow_add_test(words arguments_test.cpp outputs_test.cpp strings_test.cpp word_test.cpp words_test.cpp)
target_include_directories(test_words PRIVATE ${PROJECT_SOURCE_DIR}/tools)
