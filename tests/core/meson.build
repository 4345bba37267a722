sources = files('characters_test.cpp', 'memory_test.cpp', 'number_test.cpp', 'time_test.cpp')
