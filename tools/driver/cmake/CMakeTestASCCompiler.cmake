# CMake needs this file. A trial compilation would only add seconds to each first configuration.
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
