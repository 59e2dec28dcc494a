file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
add_library(CudaTidyAnalysis OBJECT ${Sources})
target_link_libraries(CudaTidyAnalysis PUBLIC CudaTidyOptions)
target_precompile_headers(CudaTidyAnalysis PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang/AST/AST.h>
  <clang/AST/Attr.h>
  <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/Analysis/CFG.h>
  <clang/Lex/Lexer.h>
  <clang/Lex/Preprocessor.h>)
