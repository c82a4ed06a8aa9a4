/* Succeeds if the library of the first argument has the function of the second. */

#include <dlfcn.h>

int main(int count, char** arguments) {
  void* library = count == 3 ? dlopen(arguments[1], RTLD_NOW) : 0;
  return library && dlsym(library, arguments[2]) ? 0 : 1;
}
