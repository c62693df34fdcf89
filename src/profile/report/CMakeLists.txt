heddle_layer(heddle_profile_report AS_ONE_FILE
  SOURCES estimate.cpp findings.cpp html_report.cpp json.cpp json_report.cpp perfetto_trace.cpp profile.cpp
    schedule.cpp summary.cpp text.cpp
  PUBLIC heddle_profile_trace PRIVATE nlohmann_json::nlohmann_json)

# The page, with its style and scripts inside it, becomes a string in the program.
foreach(part page.html style.css elements.js source.js lanes.js roofline.js timeline.js report.js)
  file(READ page/${part} ${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
string(CONFIGURE "${page.html}" page @ONLY)
file(CONFIGURE OUTPUT generated/page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
target_include_directories(heddle_profile_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
