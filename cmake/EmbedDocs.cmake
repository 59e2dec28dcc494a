# Writes each page in DOCS to OUTPUT as PAGE("name", "text").
file(GLOB Pages ${DOCS}/cuda-*.md)
set(Content "")
foreach(Page IN LISTS Pages)
  get_filename_component(Name ${Page} NAME_WLE)
  file(READ ${Page} Text)
  string(APPEND Content "PAGE(\"${Name}\", R\"cuda_tidy_page(${Text})cuda_tidy_page\")\n")
endforeach()
file(WRITE ${OUTPUT} "${Content}")
