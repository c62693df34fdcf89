add_subdirectory(trace)
add_subdirectory(collect)
add_subdirectory(report)
