sources = files('batches_test.cpp', 'writers_test.cpp')
