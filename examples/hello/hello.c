// The smallest thing worth packaging. docs/recipes.md writes its recipe.
#include <stdio.h>

int main(void) {
#ifdef LOUD
    puts("HELLO, WORLD");
#else
    puts("Hello, world");
#endif
    return 0;
}
