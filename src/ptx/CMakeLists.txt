heddle_layer(heddle_ptx
  SOURCES constants.cpp declarations.cpp lexer.cpp module.cpp parser.cpp scope.cpp statements.cpp type.cpp
  PUBLIC heddle_support)
