/* C++ symbols as their authors wrote them. A symbol that is not mangled stays as it is. */
#ifndef CURE_READ_DEMANGLE_H
#define CURE_READ_DEMANGLE_H

/* Returns a new string such as "at::fill<float>", or NULL for NULL. */
char *demangle_name(const char *symbol);

/* Returns a new string: "fill" for the symbol of ns::fill<float>, and for the compiler's spelling
 * "void ns::fill(T *) [with T = float]". */
char *demangle_bare_name(const char *function);

/* Returns a new vector of a function's parameter types, or NULL if the symbol lacks them. */
char **demangle_parameters(const char *symbol);

#endif
